// The optional peers never stop an install. An entry that needs a later one says so.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { findChromium } from "../support/index.mjs";
import { copyApp, installTarball, run, serveFiles } from "./consumer.mjs";

async function appWith(...peers) {
  const app = copyApp("app");
  await run(app, "npm", ["install", "--ignore-scripts", "--save-exact", ...peers]);
  await installTarball(app);
  return app;
}

const old = await appWith("react@17.0.2", "msw@1.3.5", "playwright-core@1.55.0");
const evaluate = (source) => run(old, "node", ["--input-type=module", "--eval", source]);

it("installs beside a release candidate of React", async () => {
  const app = await appWith("react@19.0.0-rc.1");
  assert.match(await run(app, "npm", ["ls", "react"]), /@maple-kit\/mock[^]*react@19\.0\.0-rc\.1/);
});

it("says that useMock needs React 18", async () => {
  const source = `import { useMock } from "@maple-kit/mock/react"; useMock();`;
  await assert.rejects(evaluate(source), /Error: useMock needs React 18 or later, and this is 17\.0\.2/);
});

it("says that mockHandlers needs MSW 2", async () => {
  const source = `import { mockHandlers } from "@maple-kit/mock/msw"; mockHandlers({ version: 1, calls: [] });`;
  await assert.rejects(evaluate(source), /Error: mockHandlers needs MSW 2 or later/);
});

it("says that applyRecipe needs Playwright 1.59", async () => {
  const source = `import { chromium } from "playwright-core";
    import { applyRecipe } from "@maple-kit/mock/playwright";
    const browser = await chromium.launch({ executablePath: ${JSON.stringify(findChromium())} });
    await applyRecipe(await browser.newPage(), null).finally(() => browser.close());`;
  await assert.rejects(evaluate(source), /Error: applyRecipe needs Playwright 1\.59 or later, which/);
});

it("sweeps with that Playwright", async (test) => {
  const page = `<h1>Rows</h1><script type="module">
    const rows = await (await fetch("/rows.json")).json();
    document.body.append(rows[0].name);
  </script>`;
  writeFileSync(join(old, "rows.html"), page);
  writeFileSync(join(old, "rows.json"), JSON.stringify([{ id: 1, name: "Birch" }]));
  const server = await serveFiles(old);
  test.after(() => server.close());
  const maple = join(old, "node_modules/@maple-kit/mock/pkg/maple.js");
  const args = [maple, "mock", "sweep", `${server.origin}/rows.html`, "--states", "empty", "--browser", findChromium()];
  await assert.rejects(run(old, "node", args), /Cannot read properties of undefined/);
});
