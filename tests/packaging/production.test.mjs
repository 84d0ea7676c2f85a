// Each documented way to keep the mock out of production, on an app that imports every browser entry.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, describe, it } from "node:test";
import * as esbuild from "esbuild";
import { app, execute } from "../server/support.mjs";
import { fromRoot, launchChromium, mockLink } from "../support/index.mjs";
import { pluginOf, runWebpack, viteConfig, VITES } from "./bundlers.mjs";
import { assertNoTrace, assertNoWasm, serveFiles } from "./consumer.mjs";
import { sample, valueIn } from "./samples.mjs";

const libraries = ["react", "react-dom", "@openfeature", "@launchdarkly", "msw"];
const root = app(
  {
    "work.html":
      '<script type="module">new Worker(new URL("./worker.js", import.meta.url), { type: "module" })</script>',
    "worker.js": 'import { reshape } from "@maple-kit/mock"; postMessage(reshape("[1]", "empty"));',
    "server.js": 'export * from "@maple-kit/mock/server"; export * from "@maple-kit/mock/openfeature";',
  },
  libraries.map((name) => `tests/node_modules/${name}`),
);
cpSync(fromRoot("tests/packaging/entries"), root, { recursive: true });
const mapleMock = await pluginOf(root);
const browser = await launchChromium();
after(() => browser.close());

const SAMPLE = sample("README.md", "const alias");
const alias = valueIn(SAMPLE, "alias", { PREVIEW: "0" });
const RECIPE = { version: 2, calls: [{ key: "rest:GET /api/items.json", state: "one" }], flags: { sale: false } };
const ALWAYS = { layout: "grid", link: "https://app.test/" };

/** Builds the app, and opens it under a mock link. */
async function open(t, build) {
  const folder = join(root, `dist-${t.name.replace(/\W/g, "")}`);
  // Vite writes a page of its own over this one.
  cpSync(join(root, "index.html"), join(folder, "index.html"));
  await build(folder);
  const server = await serveFiles(folder, fromRoot("tests/packaging/app/public"));
  const page = await browser.newPage();
  t.after(() => Promise.all([page.close(), server.close()]));
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => ["warning", "error"].includes(message.type()) && problems.push(message.text()));
  await page.goto(mockLink(server.origin, RECIPE));
  return { folder, page, problems };
}

const withEsbuild = (alias) => (outdir) =>
  esbuild.build({ absWorkingDir: root, entryPoints: ["main.js"], bundle: true, minify: true, outdir, alias });

it("has an app that shows the mock, where there is one", async (t) => {
  const { page } = await open(t, withEsbuild(valueIn(SAMPLE, "alias", { PREVIEW: "1" })));
  const got = JSON.parse(await page.locator("h1", { hasText: '"hook":true' }).textContent());
  assert.deepEqual(got, { ...ALWAYS, installed: true, items: 1, sale: false, reshaped: "[1]", hook: true });
});

describe("a production build has no trace, and the app has its real data and flags", () => {
  const builds = {
    "esbuild, with the alias": withEsbuild(alias),
    "webpack, with the alias": (path) =>
      runWebpack(root, path, { resolve: { alias }, optimization: { minimize: false } }),
  };
  for (const [name, vite] of Object.entries(VITES)) {
    const rollupOptions = { input: [join(root, "index.html"), join(root, "work.html")] };
    const withVite = (settings) => (outDir) =>
      vite.build(viteConfig(root, { ...settings, build: { outDir, rollupOptions, minify: true } }));
    builds[`${name}, with the alias`] = withVite({ resolve: { alias } });
    builds[`${name}, with the plugin`] = withVite({ plugins: [mapleMock()] });
  }
  for (const [name, build] of Object.entries(builds)) {
    it(name, async (t) => {
      const { folder, page, problems } = await open(t, build);
      const got = JSON.parse(await page.locator("h1", { hasText: "hook" }).textContent());
      assert.deepEqual(got, { ...ALWAYS, installed: false, items: 3, sale: true, reshaped: "[1,2]", hook: false });
      assert.deepEqual(problems, []);
      // Unminified, webpack names each module in a comment.
      (name.startsWith("webpack") ? assertNoWasm : assertNoTrace)(folder);
    });
  }
});

it("turns the server's helpers off in the plugin's build for a server", async () => {
  const outDir = join(root, "dist-server");
  const build = { outDir, ssr: "server.js", minify: true };
  await VITES["Vite 8"].build(viteConfig(root, { plugins: [mapleMock()], build }));
  assertNoTrace(outDir);
  const server = await import(join(outDir, "server.js"));
  const [request, on] = [new Request(mockLink("https://app.test/", RECIPE)), { preview: true }];
  assert.equal(server.requestRecipe(request, on), undefined);
  assert.equal(await server.requestRecipe(() => request, on).then(String), "undefined");
  assert.equal(server.withMockFetch(fetch, on), fetch);
  assert.equal(server.withFlagUse(String, on), String);
  assert.equal(server.displayedIdentity(request, ALWAYS, on), ALWAYS);
});

it("does not take the mock from a preview's webpack cache", async () => {
  for (const PREVIEW of ["1", "0"]) {
    const [mocks, alias] = valueIn(SAMPLE, "[mocks, alias]", { PREVIEW });
    const cache = { type: "filesystem", cacheDirectory: join(root, "cache"), version: String(mocks) };
    const settings = { entry: "./mock.js", cache, resolve: { alias }, optimization: { minimize: false } };
    await runWebpack(root, join(root, `dist-cached-${PREVIEW}`), settings);
  }
  assert.throws(() => assertNoWasm(join(root, "dist-cached-1")), /main\.js/);
  assertNoWasm(join(root, "dist-cached-0"));
});

it("still takes an alias of /install alone", async () => {
  const stdin = { contents: 'import "@maple-kit/mock/install";', resolveDir: root };
  const alias = { "@maple-kit/mock/install": "@maple-kit/mock/off" };
  const { outputFiles, warnings } = await esbuild.build({
    absWorkingDir: root,
    stdin,
    alias,
    bundle: true,
    format: "esm",
    write: false,
  });
  assert.deepEqual([outputFiles[0].text, warnings], ["", []]);
});

it("keeps the mock for PREVIEW=1 and for a dev server, and for nothing else", () => {
  const keeps = (env) => Object.keys(valueIn(SAMPLE, "alias", env)).length === 0;
  assert.deepEqual([{ PREVIEW: "1" }, { NODE_ENV: "development" }].map(keeps), [true, true]);
  assert.deepEqual(
    [undefined, "", "0", "false", "no"].filter((PREVIEW) => keeps({ PREVIEW })),
    [],
  );
  // The set-up page has it alone, and in Next's config.
  assert.equal(readFileSync(fromRoot("docs/setup.md"), "utf8").split(SAMPLE).length - 1, 2);
});

// Most bundlers apply the main entry's alias to every subpath, so even a server's entries need a twin.
it("has a twin of each entry, with the same names", async () => {
  const { exports } = JSON.parse(readFileSync(fromRoot("package.json")));
  const entries = Object.keys(exports).filter((path) => !/^\.\/(off|package\.json)/.test(path));
  const source = `for (const entry of ${JSON.stringify(entries.map((path) => path.slice(1)))}) {
    const names = async (prefix) => String(Object.keys(await import(prefix + entry)));
    const [real, twin] = [await names("@maple-kit/mock"), await names("@maple-kit/mock/off")];
    if (real !== twin) console.log(entry, real, twin);
  }`;
  const { code, stdout, stderr } = await execute(process.execPath, ["--input-type=module", "-e", source], {
    cwd: root,
  });
  assert.deepEqual([code, stdout], [0, ""], stderr);
});
