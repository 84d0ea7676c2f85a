// npm builds the package itself from a git URL. This installs the last commit, not the working tree.
import { join } from "node:path";
import { it } from "node:test";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { fromRoot, launchChromium } from "../../support/index.mjs";
import { assertMocks, copyApp, run, serveFiles, typeCheck } from "../consumer.mjs";

const app = copyApp("app");

it("installs from git as a working, typed package", async (test) => {
  const commit = (await run(fromRoot(), "git", ["rev-parse", "HEAD"])).trim();
  // The wasm modules there are used only if the clone has the very files that they were built from.
  const env = { CARGO_TARGET_DIR: fromRoot("target") };
  await run(app, "npm", ["install", `git+${pathToFileURL(fromRoot())}#${commit}`], env);
  await typeCheck(app, "--module", "nodenext");

  await build({ absWorkingDir: app, entryPoints: ["main.js"], bundle: true, outdir: "dist" });
  const [browser, server] = [await launchChromium(), await serveFiles(join(app, "dist"), join(app, "public"), app)];
  test.after(() => Promise.all([browser.close(), server.close()]));
  await assertMocks(browser, server.origin);
});
