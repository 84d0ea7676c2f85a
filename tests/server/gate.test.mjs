// What `maple gate` prints, and which review it judges. tests/hosts has it on GitHub.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { it } from "node:test";
import { fileStore } from "../../pkg/local.js";
import { mockLink } from "../support/link.mjs";
import { BARE_ENV, comment, git, PAGE, repository } from "./review.mjs";
import { maple, RECIPE, scratch } from "./support.mjs";

/** A repository with one open comment, on feat/x. */
async function reviewed(more, files) {
  const cwd = repository(files);
  const { id } = await fileStore({ cwd }).append(comment("No *empty* state & no #1", more));
  return { cwd, id, run: (line, options) => maple(line.split(" "), { cwd, env: BARE_ENV, ...options }) };
}

it("prints plain text, and a link that opens the mock", async () => {
  const { id, run } = await reviewed({ context: { url: `${PAGE}?tab=2&sort=new`, mock: RECIPE } });
  const { code, stdout } = await run("gate");
  assert.equal(code, 3);
  assert.ok(stdout.includes("  | No *empty* state & no #1\n"), stdout);
  assert.equal(/http\S+/.exec(stdout)[0], mockLink(PAGE, RECIPE).replace("?", "?tab=2&sort=new&"));
  await run(`comments resolve ${id}`);
  assert.match((await run("gate --require-approval")).stdout, /"maple comments approve" does/);
});

for (const [what, steps, line, doubt] of [
  ["a detached HEAD", ["switch --detach"], "gate", "no branch is checked out here"],
  ["a mistyped branch", [], "gate --branch feat/y", "there is no branch feat/y"],
  ["a branch that shares the folder", [], "gate --branch feat-x", "there is no branch feat-x"],
  ["a renamed branch", ["branch --move new"], "gate", "new was renamed from feat/x"],
  ["a renamed branch, by name", ["branch --move a", "branch --move b"], "gate --branch b", "b was renamed from feat/x"],
  ["a replaced branch", ["switch --create new", "branch -D feat/x"], "gate", "new has no comments, but feat/x is not"],
]) {
  it(`is not clear on ${what} while comments are open, and names their review`, async () => {
    const { cwd, id, run } = await reviewed();
    for (const step of steps) git(cwd, ...step.split(" "));
    const { code, stdout, stderr } = await run(line);
    assert.deepEqual([code, stdout], [1, ""]);
    assert.match(stderr, new RegExp(`^error: ${doubt}.*these reviews have open comments: feat/x\\.`));
    assert.equal((await run("gate --branch feat/x")).code, 3);
    await run(`comments resolve ${id} --branch feat/x`);
    assert.equal((await run(line)).code, 0);
  });
}

it("is clear on another branch, whatever is open elsewhere", async () => {
  const { cwd, run } = await reviewed();
  git(cwd, "switch", "--create", "other");
  assert.match((await run("gate")).stdout, /^clear: No comments \(other,/);
  git(cwd, "branch", "-D", "feat/x");
  assert.match((await run("gate --branch other")).stdout, /^clear: No comments/);
});

it("is neutral on a mistyped branch in a store that cannot list its reviews", async () => {
  const store = "export const store = { list: async () => ({ comments: [] }), append() {}, setStatus() {} };";
  const { run } = await reviewed({}, { "review.mjs": store });
  assert.match((await run("gate --store review.mjs")).stdout, /^clear/);
  assert.match((await run("gate --store review.mjs --branch feat/y")).stdout, /^neutral: No visual review/);
});

it("finds the main checkout with git 2.30", { skip: process.platform === "win32" }, async () => {
  const real = execFileSync("sh", ["-c", "command -v git"]).toString().trim();
  // That version prints back an option of rev-parse that it does not know.
  const bin = scratch({
    git: `#!/bin/sh\ncase "$2" in --path-format=*) echo "$2"; shift 2; set -- rev-parse "$@";; esac\nexec "${real}" "$@"\n`,
  });
  chmodSync(join(bin, "git"), 0o755);
  const env = { ...BARE_ENV, PATH: bin + delimiter + BARE_ENV.PATH };
  const { cwd: main, run } = await reviewed();
  const [inner, worktree] = [join(main, "apps/shop"), join(scratch(), "tree")];
  mkdirSync(inner, { recursive: true });
  git(main, "worktree", "add", "--force", worktree, "feat/x");
  for (const cwd of [main, inner, worktree]) {
    assert.equal((await run("comments approve", { cwd, env })).code, 0);
    assert.equal((await run("gate", { cwd, env })).code, 3);
    assert.equal(existsSync(join(cwd, ".maple")), cwd === main);
    assert.doesNotMatch(readdirSync(cwd).join(), /path-format/);
  }
});
