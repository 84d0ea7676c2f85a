// `maple comments`, `maple gate` and `maple connectors`. tests/hosts has the first two on GitHub.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { it } from "node:test";
import * as connectors from "../../pkg/connectors.js";
import * as local from "../../pkg/local.js";
import * as testing from "../../pkg/testing.js";
import { mockLink } from "../support/link.mjs";
import { fromRoot } from "../support/paths.mjs";
import { BARE_ENV, comment, git, PAGE, repository } from "./review.mjs";
import { maple, RECIPE } from "./support.mjs";

function project(files) {
  const cwd = repository(files);
  const run = (line) => maple(line.split(" "), { cwd, env: BARE_ENV });
  async function json(line) {
    const { code, stdout, stderr } = await run(`${line} --json`);
    return { code, ...JSON.parse(stdout || assert.fail(stderr)) };
  }
  return { cwd, run, json, store: local.fileStore({ cwd }) };
}

it("lists, resolves, approves and withdraws, and the gate follows", async () => {
  const { cwd, run, json, store } = project();
  const gate = async () => Object.values(await json("gate --require-approval")).slice(0, 3);
  const { id } = await store.append(comment("No empty state"));
  assert.deepEqual((await json("comments")).comments[0].mock, { recipe: RECIPE, replay: mockLink(PAGE, RECIPE) });
  assert.deepEqual(await gate(), [3, "blocked", "comments-open"]);
  const { resolution } = await json(`comments resolve ${id} --sha HEAD --note Added`);
  assert.deepEqual([resolution.sha, resolution.note], [git(cwd, "rev-parse", "HEAD"), "Added"]);
  assert.deepEqual((await json("comments list --status open,orphaned")).comments, []);
  const approved = await json("comments approve");
  assert.deepEqual([approved.author.name, await gate()], ["Design", [0, "clear", "all-resolved"]]);
  await run(`comments withdraw ${approved.id}`);
  assert.deepEqual(await gate(), [3, "blocked", "awaiting-approval"]);
  await run("comments approve");
  git(cwd, "commit", "--allow-empty", "--message=Later");
  assert.deepEqual(await gate(), [3, "blocked", "awaiting-approval"]);
  git(cwd, "switch", "--create", "other");
  assert.equal((await json(`comments reopen ${id} --branch feat/x`)).status, "open");
});

it("prints a comment as text that no terminal or runner acts on", async () => {
  const { run, store } = project();
  const body = "a\x1b[2J\n::error::b ##[error]c\n\x9b2J";
  await store.append(comment(body));
  const { stdout } = await run("comments --json");
  assert.equal(JSON.parse(stdout).comments[0].body, body);
  assert.doesNotMatch(stdout, /##\[|\x9b/);
  assert.match((await run("comments")).stdout, /\n {2}\| a \[2J\n {2}\| ::error::b ## \[error\]c\n/);
  assert.match((await run("comments --markdown")).stdout, /^### Visual review[^`]*\[Replay\][^`]*$/);
});

it("takes a host's own connectors from a module", async () => {
  const { run } = project({
    "review.mjs": `export const store = { name: "own", list: async () => ({ comments: [] }), append() {} };
      export const gate = { publish: ({ verdict }) => console.error("published", verdict.reason) };`,
  });
  const { code, stderr } = await run("gate --store review.mjs --publish --strict");
  assert.deepEqual([code, stderr], [4, "published status-untracked\n"]);
  assert.match((await run("comments resolve a --store review.mjs")).stderr, /cannot resolve: it has no setStatus/);
});

it("publishes nothing when the store cannot be read, since a neutral check lets a merge through", async () => {
  const { run } = project({
    "review.mjs": `export const store = { name: "own", append() {}, setStatus() {}, list() { throw new Error("down ##[x]"); } };
      export const gate = { publish: ({ verdict }) => console.error("gate told", verdict.conclusion) };`,
  });
  const { code, stdout, stderr } = await run("gate --store review.mjs --publish --json");
  assert.deepEqual([code, JSON.parse(stdout).reason], [1, "unreadable"]);
  assert.match(stderr, /^error: .*down ## \[x\].*\nwarning: the store could not be read, so nothing was published\n$/);
});

it("fails by naming the cause", async () => {
  const { run } = project({ ".maple/bad/comments.json": "{" });
  for (const [line, code, message] of [
    ["comments resolve nope", 1, /no comment has the id nope/],
    ["comments approve --sha nope", 1, /git has no commit nope/],
    ["comments --store github", 1, /--repo OWNER\/NAME/],
    ["gate --branch bad", 1, /comments\.json cannot be read/],
    ["gate --publish", 1, /no gate to publish to/],
    ["gate --block-on closed", 2, /possible values: open, resolved/],
  ]) {
    const ended = await run(line);
    assert.equal(ended.code, code, line);
    assert.match(ended.stderr, message);
  }
});

it("prints the matrix that the connectors and the docs have", async () => {
  const makers = { ...connectors, ...local, ...testing };
  const options = { owner: "a", repo: "b", token: "c", bucket: "d", accessKeyId: "e", secretAccessKey: "f" };
  const loopback = { baseUrl: "http://127.0.0.1:1", endpoint: "http://127.0.0.1:1", embed: () => [] };
  const printed = JSON.parse((await maple(["connectors", "--json"])).stdout).connectors;
  for (const { name, kind, methods } of printed) {
    const has = connectors.capabilitiesOf(kind, makers[name]({ ...options, ...loopback }));
    assert.deepEqual(
      Object.keys(has).filter((method) => has[method]),
      methods,
      name,
    );
  }
  const exported = Object.keys(makers).filter((name) =>
    /^(?!create|decide)[a-z0-9]+(Store|Media|Gate|Classifier)$/.test(name),
  );
  assert.deepEqual(printed.map(({ name }) => name).sort(), exported.sort());
  const docs = readFileSync(fromRoot("docs/connectors.md"), "utf8");
  for (const table of (await maple(["connectors"])).stdout.split("\n\n")) assert.ok(docs.includes(table), table);
});
