// The example in www/next, built as a preview and for production.
import assert from "node:assert/strict";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, it } from "node:test";
import { fromRoot, launchChromium, mockLink } from "../support/index.mjs";
import { addPackage, execute, freePorts, scratch, start, traces } from "./support.mjs";

const cwd = scratch();
const MANY = [{ key: "rest:GET /api/orders", state: "many" }];
const FROM_SCHEMA = "refunded_in_part";
const NEXT = "node_modules/next/dist/bin/next";

async function succeed(program, args, env) {
  const { code, stdout, stderr } = await execute(program, args, { cwd, env: { ...process.env, ...env } });
  assert.equal(code, 0, stdout + stderr);
}

cpSync(fromRoot("www/next"), cwd, { recursive: true, filter: (path) => !/(node_modules|\.next)$/.test(path) });
// The example finds the package two folders up, which its copy cannot.
const manifest = JSON.parse(readFileSync(join(cwd, "package.json")));
delete manifest.dependencies["@maple-kit/mock"];
writeFileSync(join(cwd, "package.json"), JSON.stringify({ ...manifest, name: "app", description: "" }));
await succeed("npm", ["install", "--ignore-scripts", "--no-audit"]);
addPackage(cwd);
const browser = await launchChromium();
after(() => browser.close());

async function deploy(t, PREVIEW) {
  const env = { ...process.env, NEXT_TELEMETRY_DISABLED: "1", PREVIEW };
  rmSync(join(cwd, ".next"), { recursive: true, force: true });
  await succeed(process.execPath, [NEXT, "build"], env);
  const [port] = await freePorts(1);
  const origin = `http://127.0.0.1:${port}`;
  t.after(
    await start(process.execPath, [NEXT, "start", "-H", "127.0.0.1", "-p", port], { cwd, env }, () => fetch(origin)),
  );
  return origin;
}

async function listed(url) {
  const page = await browser.newPage();
  await page.goto(url);
  return page.locator("main > h1").textContent();
}

it("opens a short link on a preview, within the schema that only the server has", async (t) => {
  const origin = await deploy(t, "1");
  const body = JSON.stringify({ version: 2, calls: MANY });
  const { id } = await (await fetch(`${origin}/api/maple/mock/recipes`, { method: "POST", body })).json();
  assert.equal(await listed(`${origin}/?maple-mock-id=${id}`), "Orders: 25");
  const scripts = traces(join(cwd, ".next/static"), FROM_SCHEMA);
  assert.notDeepEqual(scripts, []);
  assert.ok(scripts.every((file) => !readFileSync(join(cwd, ".next/static", file)).includes(FROM_SCHEMA)));
});

it("leaves no trace in a production build, on the server either", async (t) => {
  const origin = await deploy(t, "");
  // The cache holds the type check's list of files, and is not deployed.
  assert.deepEqual(
    traces(join(cwd, ".next"), FROM_SCHEMA, (file) => file.startsWith("cache")),
    [],
  );
  assert.equal(await listed(mockLink(origin, MANY)), "Orders: 3");
  assert.equal((await fetch(`${origin}/api/maple/mock/calls`)).status, 404);
});
