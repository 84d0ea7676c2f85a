// `/playwright`: a recipe on a page, and the sweep in shards.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { applyRecipe, sweepTests } from "../../pkg/playwright.js";
import {
  bundle,
  findQuickChromium,
  fromRoot,
  launchChromium,
  mockLink,
  OFFLINE_FLAGS,
  sendJson,
  sendScript,
} from "../support/index.mjs";
import { folder, found, node, readReport, site, TEAMS, teamsPage } from "./support.mjs";

const browser = await launchChromium();
after(() => browser.close());

const recipe = (state, more) => ({ version: 3, calls: [{ key: "rest:GET /api/teams", state, ...more }] });
const own = await bundle('import { installMock } from "@maple-kit/mock"; installMock({ writes: "send" });');

for (const [name, head] of [
  ["with no Maple Mock", ""],
  ["with its own", '<script src="/own.js"></script>'],
]) {
  test(`applyRecipe on an app ${name}`, async (t) => {
    const server = await site(t, { "/": head + teamsPage(), "/own.js": (_, response) => sendScript(response, own) });
    const page = await browser.newPage({ bypassCSP: true });
    t.after(() => page.close());
    const shown = () => page.evaluate("shown");

    await applyRecipe(page, recipe("many", { count: 4 }), { writes: undefined });
    await page.goto(server.origin);
    assert.equal((await shown()).split(",").length, 4);
    const report = await page.evaluate('globalThis[Symbol.for("@maple-kit/mock.installed")].report()');
    assert.equal(report[0].hits, 1);
    const written = await page.evaluate(() => fetch("/api/teams", { method: "PUT" }).catch((error) => error.name));
    assert.deepEqual([written, server.requests.some(({ method }) => method === "PUT")], ["TypeError", false]);
    await page.keyboard.press("m");
    await page.evaluate("new Promise((idle) => requestIdleCallback(idle, { timeout: 1000 }))");
    assert.equal(await page.locator("maple-mock").count(), 0);

    await applyRecipe(page, mockLink(server.origin, recipe("empty").calls), { overlay: true });
    assert.equal(await shown(), "No teams");
    await page.getByRole("button", { name: "Turn off" }).waitFor();

    await applyRecipe(page, null, { overlay: true });
    assert.equal(await shown(), "Billing, Search, Mobile");
    await page.keyboard.press("m");
    await page.getByRole("button", { name: "Close" }).click();
    assert.equal(await page.getByRole("button", { name: "Open Maple Mock" }).count(), 0);
  });
}

test("a wrong recipe or option is refused by name", async () => {
  await assert.rejects(applyRecipe({}, recipe("emtpy")), { name: "InvalidRecipeError" });
  assert.throws(() => sweepTests({}, { urls: ["/"], states: ["emtpy"] }), /no state "emtpy"/);
  assert.throws(() => sweepTests({}, { url: "/" }), /the option "url"/);
});

test("two shards each sweep their share, and their reports merge into one sheet", async (t) => {
  const server = await site(t, {
    "/sound": teamsPage(),
    "/api/teams": ({ headers }, response) => sendJson(response, TEAMS, headers.cookie?.includes("id=7") ? 200 : 401),
    "/broken": teamsPage('shown.then((text) => text === "No teams" && main.remove().title);'),
  });
  const use = {
    baseURL: server.origin,
    storageState: { cookies: [{ name: "id", value: "7", domain: "127.0.0.1", path: "/" }] },
    launchOptions: { executablePath: findQuickChromium(), args: OFFLINE_FLAGS },
  };
  const config = { testDir: fromRoot("tests/sweep"), testMatch: "*.spec.mjs", outputDir: "results", use };
  const cwd = folder({ "playwright.config.mjs": `export default ${JSON.stringify(config)};` });
  mkdirSync(join(cwd, "node_modules/@maple-kit"), { recursive: true });
  symlinkSync(fromRoot(), join(cwd, "node_modules/@maple-kit/mock"));
  const playwright = (args, env) =>
    node([fromRoot("tests/node_modules/@playwright/test/cli.js"), ...args], { cwd, env });
  const shard = (number) =>
    playwright(["test", `--shard=${number}/2`, "--reporter=blob,line"], {
      PLAYWRIGHT_BLOB_OUTPUT_FILE: join(cwd, `blobs/${number}.zip`),
    });

  const [sound, broken] = [await shard(1), await shard(2)];
  assert.deepEqual([sound.code, broken.code], [0, 1], sound.stdout + sound.stderr);
  assert.match(sound.stdout, /1 passed/);
  assert.match(broken.stdout, /\/broken at 1280x800 · GET \/api\/teams · empty\s+crash: TypeError/);

  const merged = await playwright(["merge-reports", "--reporter=@maple-kit/mock/playwright", "blobs"]);
  const out = join(cwd, "maple-sweep");
  assert.match(merged.stderr, /1 finding in 4 runs/);
  const report = readReport(out);
  assert.deepEqual(found(report), ["rest:GET /api/teams empty crash"]);
  for (const { screenshot } of [...report.runs, ...report.pages]) assert.ok(existsSync(join(out, screenshot)));
});
