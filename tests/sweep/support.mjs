// Runs the command on pages that a test writes.
import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { fromRoot, sendHtml, sendJson, serve } from "../support/index.mjs";
import { offlineChromium } from "./chromium.mjs";

const scratch = mkdtempSync(join(tmpdir(), "maple-sweep-"));
after(() => rmSync(scratch, { recursive: true, force: true }));
export const CHROMIUM = offlineChromium(scratch);

/** A new folder, with these files in it. */
export function folder(files = {}) {
  const path = mkdtempSync(join(scratch, "case-"));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(path, name), content);
  return path;
}

/** Runs a Node program to its end. It gets SIGTERM if the signal `stop` aborts. */
export const node = (args, { env, stop, ...options } = {}) =>
  new Promise((resolve) => {
    const given = { env: { ...process.env, CHROMIUM, ...env }, ...options };
    const child = execFile(process.execPath, args, given, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
    stop?.addEventListener("abort", () => child.kill());
  });

export const readReport = (out) => JSON.parse(readFileSync(join(out, "report.json"), "utf8"));

/** `maple mock sweep`, in a folder that holds `files`. The report goes to `out` there. */
export async function sweep(args, { files, cwd = folder(files), env, stop } = {}) {
  const ended = await node([fromRoot("pkg/maple.js"), "mock", "sweep", ...args, "--out", "out"], { cwd, env, stop });
  const out = join(cwd, "out");
  return { ...ended, cwd, out, report: ended.code < 2 && !stop ? readReport(out) : undefined };
}

/** Each kind that a report found, as "key state kind". */
export const found = ({ runs }) =>
  [...new Set(runs.flatMap((run) => run.findings.map(({ kind }) => `${run.key} ${run.state} ${kind}`)))].sort();

export const TEAMS = { items: ["Billing", "Search", "Mobile"].map((name, at) => ({ id: at + 1, name, seats: 4 })) };

/** Serves `pages` by path, each HTML or a handler, and `TEAMS` at every other. No page has Maple Mock, or allows it. */
export async function site(t, pages) {
  const server = await serve((request, response) => {
    const page = pages[request.path];
    if (typeof page === "function") return page(request, response);
    const headers = { "content-security-policy": "script-src 'self' 'unsafe-inline'" };
    return page ? sendHtml(response, page, 200, headers) : sendJson(response, TEAMS);
  });
  t.after(server.close);
  return server;
}

/** A page that shows `/api/teams` in `<main>`, and handles every state of it. `more` is its other script. */
export const teamsPage = (more = "") => `<h1>Teams</h1><main style="overflow-wrap: anywhere">Loading</main><script>
  const main = document.querySelector("main");
  const get = (url, init) => fetch(url, init).then((answer) => (answer.ok ? answer.json() : Promise.reject(new Error("refused"))));
  const shown = get("/api/teams").then(
    ({ items }) => (main.textContent = items.map((team) => team.name).join(", ") || "No teams"),
    () => (main.textContent = "Teams could not be loaded"),
  );
  ${more}
</script>`;
