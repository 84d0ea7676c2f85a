// Next evaluates a page's imports on the server too, while it prerenders.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, it } from "node:test";
import { fromRoot, launchChromium } from "../../support/index.mjs";
import { assertMocks, assertNoTrace, copyApp, installTarball, openLinked, run, serveFiles } from "../consumer.mjs";

const app = copyApp("next");
cpSync(fromRoot("tests/packaging/app/public"), join(app, "public"), { recursive: true });
await installTarball(app);
const [browser, server] = [await launchChromium(), await serveFiles(join(app, "out"))];
after(() => Promise.all([browser.close(), server.close()]));

const build = (PREVIEW) => run(app, "node_modules/.bin/next", ["build"], { NEXT_TELEMETRY_DISABLED: "1", PREVIEW });

it("prerenders a page that imports /install, and mocks it in the browser", async () => {
  await build("1");
  assert.match(readFileSync(join(app, "out/index.html"), "utf8"), /Not loaded yet/);
  await assertMocks(browser, server.origin);
});

it("leaves no trace in a production build", async () => {
  await build("");
  assertNoTrace(join(app, "out"));
  assert.equal((await openLinked(browser, server.origin)).listed, "3 listed");
});
