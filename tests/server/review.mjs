// What the tests of comments share.
import { execFileSync } from "node:child_process";
import { RECIPE, scratch } from "./support.mjs";

export const PAGE = "http://127.0.0.1/orders";
export const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==",
  "base64",
);
const author = { id: "design", name: "Design", provenance: "server" };
const at = "2026-03-01T09:00:00.000Z";

export const comment = (body, more) => ({
  branch: "feat/x",
  body,
  createdAt: at,
  author,
  anchor: {},
  context: {
    url: PAGE,
    viewportWidth: 1280,
    viewportHeight: 720,
    devicePixelRatio: 2,
    colorScheme: "dark",
    mock: RECIPE,
  },
  ...more,
});

export const approval = (commit, more) => ({ branch: "feat/x", commit, author, at, ...more });

export const listed = async (store, branch = "feat/x") => (await store.list({ branch })).comments;
export const bodies = async (...args) => (await listed(...args)).map(({ body }) => body);

/** An environment in which `maple` finds no workflow, token or git settings of the machine's. */
export const BARE_ENV = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null" };

export const git = (cwd, ...args) => execFileSync("git", args, { cwd, env: BARE_ENV, stdio: "pipe" }).toString().trim();

/** A repository with one commit, on feat/x. */
export function repository(files) {
  const cwd = scratch(files);
  git(cwd, "init", "--initial-branch=feat/x");
  git(cwd, "config", "user.name", "Design");
  git(cwd, "config", "user.email", "design@example.com");
  git(cwd, "commit", "--allow-empty", "--message=Start");
  return cwd;
}
