// The store wrapper, the contract, and the file and memory connectors.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { capabilitiesOf, createCommentStore, keepsApprovals, MapleStoreError, mirrord } from "../../pkg/connectors.js";
import { fileMedia, fileStore } from "../../pkg/local.js";
import { memoryMedia, memoryStore, runStoreContract } from "../../pkg/testing.js";
import { fromRoot } from "../support/paths.mjs";
import { approval, bodies, comment, git, listed, PNG, repository } from "./review.mjs";
import { execute, scratch } from "./support.mjs";

function bare(more) {
  const { list, append } = memoryStore();
  return { name: "bare", list, append, ...more };
}

describe("createCommentStore", () => {
  const OPTIONAL = ["appendMany", "setStatus", "head", "watch", "approvals", "approve", "unapprove"];

  it("refuses at once what is no store", () => {
    assert.throws(() => createCommentStore(bare({ append: undefined })), /no append method/);
    assert.throws(() => createCommentStore(bare({ approve() {} })), /both approvals and approve/);
    assert.throws(
      () => capabilitiesOf("shop", bare()),
      /one of store, media, observability, identity, gate, classifier/,
    );
  });

  it("has all nine methods, and never passes a missing one off as an empty answer", async () => {
    const store = createCommentStore(bare());
    const lacks = Object.fromEntries(OPTIONAL.map((method) => [method, false]));
    assert.deepEqual([store.capabilities, keepsApprovals(store)], [{ list: true, append: true, ...lacks }, false]);
    const answers = await Promise.all(OPTIONAL.slice(1).map((method) => store[method]("x")));
    assert.deepEqual(answers, [null, undefined, undefined, undefined, null, false]);
    const stored = await store.appendMany([comment("a"), comment("b")]);
    assert.deepEqual([await listed(store), await bodies(store)], [stored, ["a", "b"]]);
    const full = createCommentStore(memoryStore());
    assert.equal(await full.unapprove((await full.approve(approval("abc"))).id), true);
  });

  it("retries every method but watch, on its connector, and remembers no head", async () => {
    const tried = async (method) => {
      const connector = bare({ calls: 0, approvals() {}, approve() {} });
      connector[method] = function () {
        if (++this.calls < 3) throw new Error("busy");
        return this.calls;
      };
      const store = createCommentStore(connector);
      await store[method]().then(store[method], () => {});
      return connector.calls;
    };
    assert.deepEqual(await Promise.all(["list", "append", ...OPTIONAL].map(tried)), [4, 4, 4, 4, 4, 1, 4, 4, 4]);
  });

  it("times out every method but watch, and names the failure", async () => {
    const watch = (_, signal) => setTimeout(60, { comments: [] }, { signal });
    const store = createCommentStore(bare({ list: () => new Promise(() => {}), watch }), { timeoutMs: 5 });
    const error = await store.list({ branch: "a" }).catch((thrown) => thrown);
    assert.ok(error instanceof MapleStoreError && error instanceof Error);
    assert.equal(error.message, "list failed 3 times in the bare connector: it gave no answer in 5 ms");
    assert.deepEqual([error.connector, error.operation, error.cause.name], ["bare", "list", "TimeoutError"]);
    assert.deepEqual(await store.watch({ branch: "a" }), { comments: [] });
    await assert.rejects(store.watch({ branch: "a" }, AbortSignal.abort()), { name: "AbortError" });
  });

  it("never retries a RangeError", async () => {
    const error = await createCommentStore(bare())
      .list({ branch: "a", limit: -1 })
      .catch((thrown) => thrown);
    assert.deepEqual([error.attempts, error.reason, error.cause instanceof RangeError], [1, "argument", true]);
  });
});

describe("runStoreContract", () => {
  const contract = (make, more) => runStoreContract({ name: "trial", create: () => ({ connector: make() }), ...more });

  it("passes the built-in stores, and one with only the required methods", async () => {
    assert.equal((await contract(memoryStore)).length, 13);
    assert.equal((await contract(() => fileStore({ root: scratch(), branch: "one" }))).length, 12);
    assert.equal((await contract(bare)).length, 7);
  });

  it("names the promise that a store breaks", async () => {
    const less = (query, name) => ({ ...query, [name]: undefined });
    for (const [promise, broken] of [
      ["with its mock", (real) => ({ append: (sent) => real.append(less(sent, "context")) })],
      [
        "keeps branches apart",
        (real) => ({ list: (query) => real.list({ ...query, branch: query.branch.replace(/b$/, "a") }) }),
      ],
      ["statuses asked for", (real) => ({ list: (query) => real.list(less(query, "statuses")) })],
      ["across pages", (real) => ({ list: async (query) => less(await real.list(query), "cursor") })],
      ["RangeError", (real) => ({ list: (query) => real.list(query).catch(() => ({ comments: [] })) })],
      ["many in order", (real) => ({ appendMany: (many) => real.appendMany(many.toReversed()) })],
      ["sets a status", (real) => ({ setStatus: (id) => real.setStatus(id, "resolved") })],
      ["newest first", (real) => ({ approvals: async (branch) => (await real.approvals(branch)).reverse() })],
      ["withdraws one", () => ({ unapprove: async () => {} })],
    ]) {
      const make = (real = memoryStore()) => ({ ...real, ...broken(real) });
      await assert.rejects(contract(make), new RegExp(`^Error: trial broke[^]*\\n- It .*${promise}`));
    }
  });

  it("waits for a store that lags only when told to, and cleans up after each promise", async () => {
    function lagging() {
      const real = bare();
      let isStale = false;
      const list = (query) => (isStale ? ((isStale = false), { comments: [] }) : real.list(query));
      return { ...real, list, append: (sent) => ((isStale = true), real.append(sent)) };
    }
    await assert.rejects(contract(lagging), /broke/);
    let cleaned = 0;
    const create = () => ({ connector: lagging(), cleanup: () => cleaned++ });
    await runStoreContract({ name: "lagging", create, eventualConsistencyMs: 30_000 });
    assert.equal(cleaned, 13);
  });
});

describe("fileStore", () => {
  it("follows the branch without a restart, in the main checkout, unseen by git", async () => {
    const cwd = repository();
    const store = fileStore({ cwd });
    git(cwd, "tag", "feat/x");
    const { id } = await store.append(comment("One"));
    git(cwd, "switch", "--create", "feat-x");
    assert.deepEqual([await store.branch(), await bodies(store, "feat-x")], ["feat-x", []]);
    git(cwd, "switch", "--create", "other");
    await store.append(comment("Two", { branch: "other" }));
    await assert.rejects(store.setStatus(id, "resolved"), { reason: "not-found" });
    const worktree = join(scratch(), "tree");
    git(cwd, "worktree", "add", worktree, "feat-x");
    assert.deepEqual(await bodies(fileStore({ cwd: worktree })), ["One"]);
    git(cwd, "switch", "--detach");
    await fileStore({ cwd, url: "http://localhost:3000/a" }).append(comment("Three"));
    assert.deepEqual(fs.readdirSync(join(cwd, ".maple")), [".gitignore", "feat-x", "localhost-3000", "other"]);
    assert.deepEqual(
      [fs.readdirSync(join(cwd, ".maple/feat-x")), git(cwd, "status", "--short")],
      [["comments.json"], ""],
    );
  });

  it("reads a file as editors save it, and refuses one that it cannot parse", async () => {
    const root = scratch();
    const [store, path] = [fileStore({ root, branch: "b" }), join(root, ".maple/b/comments.json")];
    await store.append(comment("Café"));
    const text = fs.readFileSync(path, "utf8");
    for (const saved of [`\ufeff${text.replaceAll("\n", "\r\n")}`, Buffer.from(`\ufeff${text}`, "utf16le")]) {
      fs.writeFileSync(path, saved);
      assert.deepEqual(await bodies(store), ["Café"]);
    }
    for (const saved of [
      text.slice(0, -9),
      "",
      "[]",
      text.replace('"version": 1', '"version": 2'),
      Buffer.from(text, "latin1"),
    ]) {
      fs.writeFileSync(path, saved);
      await assert.rejects(store.append(comment("Two")), /comments\.json cannot be read, and is left as it is/);
      assert.deepEqual(fs.readFileSync(path), Buffer.from(saved));
    }
  });

  it("loses nothing of four processes that write at once, beside a dead one's lock", async () => {
    const root = scratch({ ".maple/b/1000-dead.lock": "" });
    const writer = `import { fileStore } from "${pathToFileURL(fromRoot("pkg/local.js"))}";
      const store = fileStore({ root: process.argv[1], branch: "b" });
      await Promise.all(Array.from({ length: 20 }, async (_, at) => {
        const { id } = await store.append({ ...${JSON.stringify(comment())}, body: process.pid + " " + at });
        await store.setStatus(id, "resolved");
      }));`;
    const ended = await Promise.all(
      [1, 2, 3, 4].map(() => execute(process.execPath, ["--input-type=module", "-e", writer, root])),
    );
    for (const { code, stderr } of ended) assert.equal(code, 0, stderr);
    const resolved = (await listed(fileStore({ root, branch: "b" }))).filter(({ status }) => status === "resolved");
    assert.deepEqual(
      ["id", "body"].map((field) => new Set(resolved.map((held) => held[field])).size),
      [80, 80],
    );
    assert.deepEqual(fs.readdirSync(join(root, ".maple/b")), ["comments.json"]);
  });
});

it("keeps and removes a blob in files or memory, and reads no other file", async () => {
  const root = scratch({ "secret.png": "x" });
  for (const media of [fileMedia({ root, branch: "b" }), memoryMedia()]) {
    const blob = await media.putBlob({ data: PNG, contentType: "image/png", filename: "../a.png" });
    assert.equal(await media.getUrl(blob), `data:image/png;base64,${PNG.toString("base64")}`);
    await assert.rejects(media.getUrl({ ...blob, key: "../../../secret.png" }), RangeError);
    await media.remove(blob);
    await assert.rejects(media.getUrl(blob), /no (file|blob)/);
  }
});

it("takes a mirrord session from the environment, then the header, then the baggage", () => {
  const baggage = "team=web, mirrord-session = eng%2F3;ttl=1";
  const identify = (env, headers) => mirrord({ env }).identify({ headers, url: "/" });
  assert.deepEqual(identify({ MAPLE_PREVIEW_KEY: "eng-1\n" }, { "mirrord-key": "eng-2" }), {
    key: "eng-1",
    source: "env",
  });
  assert.deepEqual(identify({ MAPLE_PREVIEW_KEY: "" }, { "Mirrord-Key": "eng-2", baggage }), {
    key: "eng-2",
    source: "header",
  });
  assert.deepEqual(identify({}, new Headers({ baggage })), { key: "eng/3", source: "baggage" });
  assert.equal(identify({}, { baggage: "x-mirrord-session=1" }), null);
});
