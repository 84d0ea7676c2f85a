// The next.config.js of docs/setup.md, under each of Next's bundlers. A production build follows a preview's and finds
// its cache, as on a build server.
import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { fromRoot, launchChromium } from "../../support/index.mjs";
import {
  assertMocks,
  assertNoTrace,
  assertNoWasm,
  copyApp,
  installTarball,
  openLinked,
  run,
  serveFiles,
} from "../consumer.mjs";
import { sample } from "../samples.mjs";

const app = copyApp("next");
cpSync(fromRoot("tests/packaging/app/public"), join(app, "public"), { recursive: true });
const config = sample("docs/setup.md", "turbopack").replace("export default {", '$& output: "export",');
writeFileSync(join(app, "next.config.js"), config);
await installTarball(app);
const [browser, server] = [await launchChromium(), await serveFiles(join(app, "out"))];
after(() => Promise.all([browser.close(), server.close()]));

for (const [name, flags, other] of [
  ["Next 16, with Turbopack", []],
  ["Next 16, with webpack", ["--webpack"]],
  ["Next 15, with webpack", [], "next@15.5.31"],
]) {
  describe(name, () => {
    before(() => other && run(app, "npm", ["install", "--ignore-scripts", "--no-audit", other]));
    const build = (PREVIEW) =>
      run(app, "node_modules/.bin/next", ["build", ...flags], { NEXT_TELEMETRY_DISABLED: "1", PREVIEW });

    it("prerenders a page that imports /install, and mocks it in the browser", async () => {
      await build("1");
      assert.match(readFileSync(join(app, "out/index.html"), "utf8"), /Not loaded yet/);
      await assertMocks(browser, server.origin);
    });

    it("leaves no trace in a production build, on the server either", async () => {
      await build("0");
      assertNoTrace(join(app, "out"));
      assertNoWasm(join(app, ".next/server"));
      const { listed, problems } = await openLinked(browser, server.origin);
      assert.deepEqual([listed, problems], ["3 listed", []]);
    });
  });
}
