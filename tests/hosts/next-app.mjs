// A copy of the example in www/next, with its packages, and a way to build and start it.
import assert from "node:assert/strict";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fromRoot } from "../support/index.mjs";
import { addPackage, execute, freePorts, scratch, start } from "./support.mjs";

export const cwd = scratch();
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
await install();

/** Installs the app's packages, with these in place of its own. */
export async function install(...packages) {
  await succeed("npm", ["install", "--ignore-scripts", "--no-audit", ...packages]);
  addPackage(cwd);
}

/** Builds and starts the app with these variables. Gives its origin, and a function that ends it. */
export async function deploy(variables) {
  const env = { ...process.env, NEXT_TELEMETRY_DISABLED: "1", ...variables };
  rmSync(join(cwd, ".next"), { recursive: true, force: true });
  await succeed(process.execPath, [NEXT, "build"], env);
  const [port] = await freePorts(1);
  const origin = `http://127.0.0.1:${port}`;
  const args = [NEXT, "start", "-H", "127.0.0.1", "-p", port];
  return { origin, stop: await start(process.execPath, args, { cwd, env }, () => fetch(`${origin}/none`)) };
}
