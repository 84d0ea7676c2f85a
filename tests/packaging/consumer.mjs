// An app outside the checkout that depends on the package as a user's would.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { after } from "node:test";
import { promisify } from "node:util";
import { fromRoot, mockLink, send, serve } from "../support/index.mjs";

/** Runs a program in `cwd` and gives its output. */
export async function run(cwd, program, args, env = {}) {
  const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 2 ** 26 };
  const { stdout } = await promisify(execFile)(program, args, options).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

/** A copy of the app in tests/packaging/`name`, removed when the tests end. */
export function copyApp(name) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "maple-consumer-")));
  after(() => rmSync(folder, { recursive: true }));
  cpSync(fromRoot("tests/packaging", name), folder, { recursive: true });
  return folder;
}

/** Packs pkg/ as it is; the test of a git install is the one that runs `prepare`. */
export async function installTarball(folder) {
  const [{ filename }] = JSON.parse(
    await run(fromRoot(), "npm", ["pack", "--ignore-scripts", "--json", "--pack-destination", folder]),
  );
  await run(folder, "npm", ["install", "--ignore-scripts", `./${filename}`]);
}

const TYPES = {
  ".html": "text/html",
  ".css": "text/css",
  ".txt": "text/plain",
  ".js": "text/javascript",
  ".json": "application/json",
};

/** Serves the files in `folders`; the first that has one wins. */
export const serveFiles = (...folders) =>
  serve(({ path }, response) => {
    const file = folders.map((folder) => join(folder, path === "/" ? "index.html" : path)).find(existsSync);
    if (file) send(response, TYPES[extname(file)], readFileSync(file));
    else response.writeHead(404).end();
  });

/** Opens the app under a link that cuts its list to one, and gives the page with what it listed. */
export async function openLinked(browser, origin) {
  const page = await browser.newPage();
  page.setDefaultTimeout(15_000);
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("response", (response) => response.status() >= 400 && problems.push(response.url()));
  await page.goto(mockLink(origin, [{ key: "rest:GET /api/items.json", state: "one" }]));
  return { page, problems, listed: await page.locator("body > h1").textContent() };
}

/** The app's first call is mocked, and the box, which is loaded on demand, opens. */
export async function assertMocks(browser, origin) {
  const { page, problems, listed } = await openLinked(browser, origin);
  assert.equal(listed, "1 listed");
  await page.keyboard.press("m");
  await page.getByRole("dialog", { name: "Maple Mock" }).waitFor();
  assert.deepEqual(problems, []);
  await page.close();
}

function assertNoScript(folder, pattern) {
  const scripts = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".js"));
  assert.notDeepEqual(scripts, []);
  const traced = scripts.filter((file) => pattern.test(readFileSync(join(folder, file), "utf8")));
  assert.deepEqual(traced, []);
}

/** Neither our names nor a use of WebAssembly is in any script under `folder`. */
export const assertNoTrace = (folder) => assertNoScript(folder, /maple[- ](mock|kit)|WebAssembly\.Module/i);

/** For a server's build, which names the files that it was made from. */
export const assertNoWasm = (folder) => assertNoScript(folder, /WebAssembly\.Module/);

export const typeCheck = (folder, ...flags) =>
  run(folder, fromRoot("node_modules/.bin/tsc"), ["--strict", "--noEmit", "--target", "es2020", ...flags, "typed.ts"]);
