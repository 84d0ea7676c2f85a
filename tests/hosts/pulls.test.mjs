// Finding the pull request, the check run, and the commands on GitHub, against the stand-in for it.
import assert from "node:assert/strict";
import { it } from "node:test";
import { Miniflare } from "miniflare";
import {
  AmbiguousPullError,
  createPullCache,
  decideGate,
  githubGate,
  githubStore,
  mirrord,
} from "../../pkg/connectors.js";
import { createRoute } from "../../pkg/route.js";
import { memoryMedia } from "../../pkg/testing.js";
import { approval, BARE_ENV, bodies, comment, PAGE, PNG } from "../server/review.mjs";
import { bundle } from "../support/bundle.mjs";
import { fakeGitHub } from "./fake-github.mjs";
import { maple, scratch } from "./support.mjs";

const SHA = "1".repeat(40);
const { matches } = mirrord();
const found = async (access, name, more) => Number((await githubStore({ ...access, ...more }).head(name))?.[0] ?? 0);

it("tries the five ways in order", async (t) => {
  const github = await fakeGitHub(t);
  github.open("old", { isOpen: false, commits: ["merged"] });
  github.open("stated");
  github.open("feat/ENG-12-totals", { commits: ["own", "stacked"] });
  github.open("feat/ENG-123 & more", { commits: ["stacked"] });
  github.open("twice", { isOpen: false });
  github.open("twice");
  github.pageSize = 2;
  for (const [name, pull, number] of [
    ["twice", { pullRequest: "4", branch: "stated", commit: "own" }, 4],
    ["twice", { pullRequest: 1, branch: "stated", commit: "own" }, 2],
    ["twice", { pullRequest: 99, branch: "old", commit: "own" }, 3],
    ["twice", { pullRequest: "", commit: "stacked", matches: () => true }, 6],
    ["none", { commit: "merged" }, 1],
    ["old", { commit: "merged", openOnly: true }, 0],
    ["old", {}, 1],
    ["feat/ENG-123 & more", {}, 4],
    ["eng-12", { matches }, 3],
    ["eng-1", { matches }, 0],
  ]) {
    assert.equal(await found(github.access(), name, { pull }), number, JSON.stringify([name, pull]));
  }
  await assert.rejects(found(github.access(), "feat", { pull: { matches } }), AmbiguousPullError);
});

it("lists nothing without a pull request, and tells a reviewer why a comment has no home", async (t) => {
  const github = await fakeGitHub(t);
  const [store, media] = [githubStore(github.access()), memoryMedia()];
  assert.deepEqual(await bodies(store), []);
  t.mock.method(media, "remove");
  const route = createRoute({ store, media, logger: { warn() {} }, mock: { preview: true } });
  const body = JSON.stringify({
    key: "draft-one",
    body: "a",
    url: PAGE,
    screenshot: `data:image/png;base64,${PNG.toString("base64")}`,
  });
  const response = await route(new Request("http://127.0.0.1/api/maple/mock/comments", { method: "POST", body }));
  assert.deepEqual([response.status, media.remove.mock.callCount()], [409, 1]);
  assert.match((await response.json()).error, /no pull request yet/);
});

it("remembers a hit for five minutes and a miss or a refusal for 15 seconds, per token, and never the head", async (t) => {
  const github = await fakeGitHub(t);
  let now = Date.now();
  t.mock.method(Date, "now", () => now);
  const cache = createPullCache();
  async function after(seconds, token) {
    now += seconds * 1000;
    github.log.length = 0;
    const head = await found(github.access(token), "feat/x", { cache }).catch(({ reason }) => reason);
    return [head, github.log.filter(({ name }) => name === "get /pulls").length];
  }
  assert.deepEqual(await after(0), [0, 1]);
  github.open("feat/x");
  assert.deepEqual(
    [await after(14), await after(1)],
    [
      [0, 0],
      [1, 1],
    ],
  );
  github.pulls[0].sha = "7".repeat(40);
  assert.deepEqual(
    [await after(299), await after(1)],
    [
      [7, 0],
      [7, 1],
    ],
  );
  for (const [seconds, asked] of [
    [0, 1],
    [14, 0],
    [1, 1],
  ])
    assert.deepEqual(await after(seconds, "revoked"), ["refused", asked]);
  assert.doesNotMatch(JSON.stringify([...cache]), /revoked|member/);
});

it("publishes blocked as a run in progress, completes it, and reads each verdict back", async (t) => {
  const github = await fakeGitHub(t);
  const [gate, target] = [githubGate(github.access()), { branch: "feat/x", sha: SHA }];
  assert.equal(await gate.read(target), undefined);
  const blocked = decideGate([comment("One")]);
  for (const [verdict, runs] of [
    [blocked, ["in_progress"]],
    [blocked, ["in_progress"]],
    [decideGate([]), ["success"]],
    [blocked, ["success", "in_progress"]],
    [decideGate(undefined), ["success", "neutral"]],
  ]) {
    await gate.publish({ ...target, verdict, reviewUrl: PAGE });
    assert.deepEqual(
      github.runs.map(({ status, conclusion }) => conclusion ?? status),
      runs,
    );
    assert.deepEqual(await gate.read(target), verdict);
  }
  assert.deepEqual([github.runs[0].name, github.runs[0].details_url], ["maple/visual-review", PAGE]);
});

it("gates a workflow's pull request from the command line", async (t) => {
  const github = await fakeGitHub(t);
  github.open("feat/x");
  await githubStore(github.access()).append(comment("One"));
  const env = {
    ...BARE_ENV,
    GITHUB_API_URL: github.access().baseUrl,
    GITHUB_REPOSITORY: "acme/shop",
    GITHUB_TOKEN: "maple[bot]",
    GITHUB_ACTOR: "design",
    GITHUB_HEAD_REF: "a-forks-branch",
    GITHUB_REF: "refs/pull/1/merge",
  };
  const run = (line, more) => maple(line.split(" "), { cwd: scratch(), env: { ...env, ...more } });
  async function gate(line = "", more = {}) {
    const { code, stdout } = await run(`gate --json --require-approval${line}`, more);
    return [code, JSON.parse(stdout).reason];
  }
  assert.deepEqual(await gate(" --publish"), [3, "comments-open"]);
  await run("comments resolve gh_1_1");
  assert.deepEqual(await gate(), [3, "awaiting-approval"]);
  assert.equal((await run("comments approve")).stdout, `gha_1_1  design approved ${SHA}\n`);
  assert.deepEqual([await gate(" --publish"), github.runs[0].conclusion], [[0, "all-resolved"], "success"]);
  assert.deepEqual(await gate(" --branch other --strict"), [4, "no-review"]);
  assert.deepEqual(await gate("", { GITHUB_TOKEN: "revoked" }), [1, "unreadable"]);
});

it("judges the event's own pull request, for a fork and in a merge queue", async (t) => {
  const github = await fakeGitHub(t);
  github.open("patch-1", { isOpen: false });
  github.open("fork:patch-1");
  const store = githubStore({ ...github.access(), pull: { pullRequest: 2 } });
  await store.append(comment("One"));
  const [head, group] = ["2", "a"].map((digit) => digit.repeat(40));
  const queue = `refs/heads/gh-readonly-queue/release/1/pr-2-${SHA}`;
  function run(line, event, more) {
    const env = { ...BARE_ENV, GITHUB_API_URL: github.access().baseUrl, GITHUB_REPOSITORY: "acme/shop", ...more };
    Object.assign(env, { GITHUB_TOKEN: "maple[bot]", GITHUB_EVENT_PATH: "event.json" });
    return maple(line.split(" "), { cwd: scratch({ "event.json": JSON.stringify(event) }), env });
  }
  async function gate(...args) {
    github.runs.length = 0;
    const { code } = await run("gate --publish --require-approval", ...args);
    return [code, ...github.runs.map(({ head_sha: sha, conclusion, status }) => `${conclusion ?? status} on ${sha}`)];
  }
  const target = { GITHUB_REF: "refs/heads/main", GITHUB_HEAD_REF: "patch-1" };
  const queued = { merge_group: { head_ref: queue, head_sha: group } };
  assert.deepEqual(await gate({ pull_request: { number: 2 } }, target), [3, `in_progress on ${head}`]);
  assert.deepEqual(await gate({ issue: { number: 2, pull_request: {} } }), [3, `in_progress on ${head}`]);
  assert.deepEqual(await gate({ pull_request: { number: 9 } }, target), [1]);
  assert.deepEqual(await gate(queued), [3, `in_progress on ${group}`]);
  await store.setStatus("gh_2_1", "resolved");
  await store.approve(approval(head));
  assert.deepEqual(await gate(queued), [0, `success on ${group}`]);
  assert.deepEqual(await gate({}, { GITHUB_REF: queue, GITHUB_SHA: group }), [0, `success on ${group}`]);
  const unnamed = await run("gate --store file", queued);
  assert.deepEqual([unnamed.code, /Give --branch/.test(unnamed.stderr)], [1, true]);
  const mistyped = await run("gate --branch pacth-1", {});
  assert.match(mistyped.stdout, /^neutral/);
  assert.match(mistyped.stderr, /has no review\. These have one: fork:patch-1\n/);
});

it("runs in workerd, with a store made for each request", async (t) => {
  const github = await fakeGitHub(t);
  github.open("feat/x");
  const script = await bundle(
    `import { createPullCache, githubGate, githubStore } from "@maple-kit/mock/connectors";
    import { createRoute } from "@maple-kit/mock/route";
    const access = { ...${JSON.stringify(github.access())}, cache: createPullCache() };
    const route = () => createRoute({ store: githubStore(access), gate: githubGate(access), branch: "feat/x", mock: { preview: true } });
    export default { fetch: (request) => route()(request) };`,
    { format: "esm" },
  );
  const modules = [{ type: "ESModule", path: "worker.mjs", contents: script }];
  const worker = new Miniflare({ host: "127.0.0.1", port: 0, cf: false, compatibilityDate: "2025-06-01", modules });
  t.after(() => worker.dispose());
  const url = `${(await worker.ready).origin}/api/maple/mock/comments`;
  await Promise.all(
    ["a", "b", "c"].map((body) =>
      fetch(url, { method: "POST", body: JSON.stringify({ key: "draft-one", body, url: PAGE }) }),
    ),
  );
  assert.deepEqual((await bodies(githubStore(github.access()))).sort(), ["a", "b", "c"]);
  assert.equal(github.runs.at(-1).status, "in_progress");
});
