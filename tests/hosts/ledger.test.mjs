// githubStore's ledger, against the stand-in for GitHub.
import assert from "node:assert/strict";
import { it } from "node:test";
import { setTimeout } from "node:timers/promises";
import { createCommentStore, exportMarkdown, githubStore } from "../../pkg/connectors.js";
import { runStoreContract } from "../../pkg/testing.js";
import { approval, bodies, comment, listed } from "../server/review.mjs";
import { mockLink } from "../support/link.mjs";
import { fakeGitHub } from "./fake-github.mjs";

async function review(t) {
  const github = await fakeGitHub(t);
  github.open("feat/x");
  const as = (token, process, more) => githubStore({ ...github.access(token, process), ...more });
  const writes = () =>
    github.log
      .splice(0)
      .map(({ method }) => method)
      .filter((method) => method !== "GET");
  return { github, as, store: as(), writes };
}

/** Runs `meanwhile` to its end just before or after the next request of a method. */
function interrupt(github, when, method, meanwhile) {
  github[when] = async (request) => {
    if (request.method !== method) return;
    github[when] = undefined;
    await meanwhile();
  };
}

const statuses = async (store) => (await listed(store)).map(({ status }) => status);

it("keeps the store contract", async (t) => {
  const github = await fakeGitHub(t);
  function create({ branches }) {
    for (const branch of branches) github.open(branch);
    return { connector: githubStore(github.access()) };
  }
  assert.equal((await runStoreContract({ name: "github", create })).length, 13);
});

it("reposts news under the thread, and edits the rest in place", async (t) => {
  const { github, store, writes } = await review(t);
  const { id, context } = await store.append(comment("One"));
  github.say(1, "member", "Looks fine");
  assert.deepEqual(
    [id, (await store.append(comment("Two"))).id, writes()],
    ["gh_1_1", "gh_1_2", ["POST", "POST", "DELETE"]],
  );
  assert.deepEqual([(await store.approve(approval("abc"))).id, writes()], ["gha_1_1", ["POST", "DELETE"]]);
  await store.setStatus(id, "resolved");
  await store.unapprove("gha_1_1");
  assert.deepEqual(writes(), ["PATCH", "PATCH"]);
  assert.equal(github.comments.length, 2);
  assert.ok(github.comments[1].body.includes(`[Replay](${mockLink(context.url, context.mock)})`));
});

for (const [name, act, expected] of [
  ["append", (store) => store.append(comment("Two")), [["open", "open"], 1]],
  ["approve", (store) => store.approve(approval("def")), [["open"], 2]],
  ["setStatus", (store) => store.setStatus("gh_1_1", "resolved"), [["resolved"], 1]],
  ["unapprove", (store) => store.unapprove("gha_1_1"), [["open"], 0]],
]) {
  it(`makes a retried ${name} once, whichever step fails and however`, async (t) => {
    const { github, store } = await review(t);
    await store.append(comment("One"));
    await store.approve(approval("abc"));
    const start = structuredClone(github.comments);
    github.log.length = 0;
    await act(store);
    const steps = github.log.length;
    for (let step = 1; step <= steps; step++) {
      for (const [when, failure] of [
        ["before", [502, {}]],
        ["after", [500, {}]],
        ["after", "drop"],
      ]) {
        Object.assign(github, { comments: structuredClone(start), log: [], before: undefined, after: undefined });
        github[when] = () => github.log.length === step && failure;
        await act(createCommentStore(store));
        const found = [await statuses(store), (await store.approvals("feat/x")).length];
        assert.deepEqual(found, expected, `${failure} ${when} step ${step}`);
        await store.append(comment("Later"));
        assert.equal(github.comments.length, 1);
      }
    }
  });
}

it("writes once when an attempt that timed out lands after its retry began", async (t) => {
  const { github, store } = await review(t);
  interrupt(github, "before", "POST", () => setTimeout(700));
  await createCommentStore(store, { timeoutMs: 300, attempts: 20 }).append(comment("One"));
  assert.deepEqual([await bodies(store), github.comments.length], [["One"], 1]);
});

it("keeps both of two appends that were built on the same ledger, each under the id it was told", async (t) => {
  const { github, as, store } = await review(t);
  for (const when of ["before", "after"]) {
    let theirs;
    interrupt(github, when, "POST", async () => (theirs = await as("private", 1).append(comment(`Theirs ${when}`))));
    const ours = await store.append(comment(`Ours ${when}`));
    assert.deepEqual(new Set((await listed(store)).slice(-2)), new Set([ours, theirs]));
    assert.equal(github.comments.length, 1);
  }
});

it("keeps a resolve and an append that cross, and two resolves that do", async (t) => {
  const { github, as, store } = await review(t);
  await store.appendMany(["a", "b", "c", "d"].map((body) => comment(body)));
  const resolve = (number, process) => as("member", process).setStatus(`gh_1_${number}`, "resolved");
  interrupt(github, "before", "POST", () => resolve(1, 1));
  await store.append(comment("e"));
  interrupt(github, "before", "PATCH", () => as("member", 1).append(comment("f")));
  await resolve(2, 0);
  let release;
  const both = new Promise((done) => (release = done));
  github.before = ({ method }) => method === "PATCH" && (interrupt(github, "before", "PATCH", release), both);
  await Promise.all([resolve(3, 0), resolve(4, 1)]);
  assert.deepEqual(
    [await statuses(store), github.comments.length],
    [[...Array(4).fill("resolved"), "open", "open"], 1],
  );
});

it("loses nothing of five processes that append at once to a thread of several pages", async (t) => {
  const { github, as, store } = await review(t);
  for (let at = 0; at < 5; at++) github.say(1, "stranger", "+1");
  let turn = 0;
  Object.assign(github, { pageSize: 3, before: () => setTimeout((turn++ * 7) % 11) });
  const writers = [0, 1, 2, 3, 4].map((process) => createCommentStore(as("member", process), { timeoutMs: 120_000 }));
  const stored = await Promise.all(
    writers.flatMap((writer, at) => ["a", "b"].map((body) => writer.append(comment(body + at)))),
  );
  assert.deepEqual(new Set(await listed(store)), new Set(stored));
  assert.equal(github.comments.length, 6);
});

it("finds a ledger that a deletion moves from the second page to the first", async (t) => {
  const { github, store } = await review(t);
  for (const body of ["a", "b"]) github.say(1, "member", body);
  await store.append(comment("One"));
  github.pageSize = 2;
  github.before = ({ query }) => void (query.page === "2" && github.comments.length === 3 && github.comments.shift());
  assert.deepEqual(await bodies(store), ["One"]);
});

it("takes no stranger's fence for the ledger, and leaves it alone", async (t) => {
  const { github, as, store } = await review(t);
  await as("private").append(comment("Real"));
  const forged = github.comments[0].body.replaceAll("Real", "Forged").replace('"revision":1', '"revision":99');
  github.say(1, "stranger", forged);
  github.say(1, "stranger", forged.replace('"version":1', '"version":2'));
  github.say(1, "maple[bot]", `Somebody wrote:\n${forged}`);
  github.say(1, "member", "```maple\nsolve(x^2 = 4);\n```");
  github.say(1, "member", exportMarkdown([{ id: "gh_1_1", ...comment("Pasted") }]));
  await as("maple[bot]").append(comment("By the app"));
  assert.deepEqual([await bodies(store), github.comments.length], [["Real", "By the app"], 6]);
  assert.deepEqual(await bodies(as("member", 0, { trust: ["collaborator"] })), []);
  await assert.rejects(as("stranger").append(comment("Unread")), /by stranger.*Add that account to trust/);
  assert.equal(github.comments.length, 6);
});

it("leaves a member's comment that holds a copy of the ledger", async (t) => {
  const { github, store } = await review(t);
  await store.append(comment("One"));
  const question = `Why is this still open?\n\n${github.comments[0].body}`;
  github.say(1, "member", question);
  await store.append(comment("Two"));
  assert.deepEqual([await bodies(store), github.comments.length], [["One", "Two"], 2]);
  assert.equal(github.comments[0].body, question);
});

it("reposts for a reviewer who may not edit or delete another's comment", async (t) => {
  const { as, store } = await review(t);
  await store.append(comment("One"));
  await as("collaborator").setStatus("gh_1_1", "resolved");
  assert.deepEqual(await statuses(store), ["resolved"]);
});

it("takes over another program's newest fence, with the fields and recipes that it cannot read", async (t) => {
  const { github, store } = await review(t);
  const theirs = { id: "gh_1_7", ...comment("Old", { pin: 1 }), context: { url: "/", mock: { version: 9 } } };
  const fence = (comments) =>
    `| a |\r\n\r\n\`\`\`maple\r\n${JSON.stringify({ version: 1, branch: "x", comments, extra: true }, null, 2)}\r\n\`\`\``;
  github.say(1, "member", fence([]));
  github.say(1, "member", fence([theirs]));
  assert.deepEqual(await listed(store), [{ ...theirs, status: "open", context: { url: "/" } }]);
  assert.equal((await store.append(comment("New"))).id, "gh_1_8");
  assert.equal(github.comments.length, 1);
  assert.match(github.comments[0].body, /"mock":\{"version":9\}.*"pin":1.*"extra":true/);
});

it("refuses to replace a ledger that is damaged or of a later version", async (t) => {
  const { github, store, writes } = await review(t);
  await store.append(comment("One"));
  const { body } = github.comments[0];
  for (const [from, to, error] of [
    ['"comments":', "", /left as it is: expected|left as it is: key/],
    ['"version":1', '"version":2', /Upgrade/],
  ]) {
    github.comments[0].body = body.replace(from, to);
    writes();
    await assert.rejects(createCommentStore(store).append(comment("Two")), error);
    assert.deepEqual(writes(), []);
  }
});

it("refuses a comment that would pass GitHub's size, with nothing lost", async (t) => {
  const { github, store, writes } = await review(t);
  const long = (at) => comment(`${at} ${"é".repeat(3_990)}`);
  await store.appendMany(Array.from({ length: 14 }, (_, at) => long(at)));
  const before = structuredClone(github.comments);
  writes();
  await assert.rejects(createCommentStore(store).appendMany([long(14), long(15)]), { reason: "full", attempts: 1 });
  assert.deepEqual([writes(), github.comments], [[], before]);
  assert.equal((await store.setStatus("gh_1_1", "resolved")).body, long(0).body);
});

it("waits out a short rate limit, and passes on a long one in GitHub's words", async (t) => {
  const { github, store } = await review(t);
  github.before = () => github.log.length === 1 && [403, { message: "Secondary rate limit" }, { "retry-after": "1" }];
  assert.deepEqual(await bodies(createCommentStore(store)), []);
  const headers = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(Math.ceil(Date.now() / 1000) + 600) };
  github.before = () => [403, { message: "API rate limit exceeded for user ID 1." }, headers];
  const error = await bodies(createCommentStore(store)).catch((thrown) => thrown);
  assert.match(error.message, /403 .*: API rate limit exceeded for user ID 1\.$/);
  assert.deepEqual([error.reason, error.attempts, error.retryAfterMs > 300_000], ["unavailable", 1, true]);
});
