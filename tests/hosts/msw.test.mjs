// Runs msw/handlers.spec.mjs in Vitest, once for each major version of MSW.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { it } from "node:test";
import { fromRoot } from "../support/paths.mjs";
import { app, execute, installed, SHOP } from "./support.mjs";

const files = {
  "handlers.spec.mjs": readFileSync(fromRoot("tests/hosts/msw/handlers.spec.mjs")),
  "shop.yaml": readFileSync(SHOP),
};
const shared = ["vitest", "@trpc", "graphql"].map((name) => `tests/hosts/node_modules/${name}`);

for (const [name, node, msw, environment] of [
  ["MSW 2", process.execPath, "tests/hosts/node_modules/msw", "node"],
  ["MSW 2, under jsdom", process.execPath, "tests/hosts/node_modules/msw", "jsdom"],
  ["MSW 3", installed("node-24/bin/node"), "tests/node_modules/msw", "node"],
]) {
  it(`passes its suite on ${name}`, async () => {
    const args = ["node_modules/vitest/vitest.mjs", "run", "--testTimeout=20000", `--environment=${environment}`];
    const { code, stdout, stderr } = await execute(node, args, { cwd: app(files, [...shared, msw]) });
    assert.equal(code, 0, stdout + stderr);
  });
}
