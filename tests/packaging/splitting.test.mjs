// A library in a shared chunk saves `fetch` as it loads. In each documented set-up, what it saves is the mock's.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { app, execute } from "../server/support.mjs";
import { fromRoot, launchChromium } from "../support/index.mjs";
import { addressOf, pluginOf, runWebpack, viteConfig, VITES } from "./bundlers.mjs";
import { assertMocks, openLinked, serveFiles } from "./consumer.mjs";
import { sample, valueIn } from "./samples.mjs";

const INSTALL = 'import "@maple-kit/mock/install";';
const CSP = `<meta http-equiv="Content-Security-Policy" content="script-src 'self' 'wasm-unsafe-eval'">`;
const tag = (src) => `<script type="module" src="${src}"></script>`;
const page = (...tags) => `<!doctype html><html><head>${CSP}${tags.join("")}</head><body></body></html>`;

/** Two pages that share the library, and load it on demand too. `first` opens each one's entry. */
function splitApp(first, files) {
  const main = `${first} import { list, more } from "saver"; list(); if (location.hash) import("./later.js").then(more);`;
  return app(
    {
      "node_modules/saver/package.json": '{ "name": "saver", "type": "module", "main": "index.js" }',
      "node_modules/saver/index.js": `const saved = fetch;
        export const more = () => import("./more.js");
        let isListed = false;
        export async function list() {
          if (isListed) return;
          isListed = true;
          const { items } = await (await saved(new URL("/api/items.json", location))).json();
          document.body.append(Object.assign(document.createElement("h1"), { textContent: items.length + " listed" }));
        }`,
      "node_modules/saver/more.js": "export default 1;",
      "index.html": page(tag("/main.js")),
      "admin/index.html": page(tag("/admin.js")),
      "main.js": main,
      "admin.js": `${main} document.title = "Admin";`,
      "later.js": 'import { list } from "saver"; list();',
      ...files,
    },
    ["tests/node_modules/esbuild"],
  );
}

const browser = await launchChromium();
after(() => browser.close());

async function served(t, ...folders) {
  const server = await serveFiles(...folders, fromRoot("tests/packaging/app/public"));
  t.after(() => server.close());
  return server.origin;
}

async function assertListsOne(url) {
  const { page, listed, problems } = await openLinked(browser, url);
  await page.close();
  assert.deepEqual([listed, problems], ["1 listed", []]);
}

const vendor = (id) => (id.includes("node_modules") ? "vendor" : undefined);
const groups = [{ name: "vendor", test: /node_modules|vite\//, priority: 1000 }];
const EVERYWHERE = {
  "a vendor chunk": { manualChunks: vendor },
  "one chunk for everything": { manualChunks: () => "all" },
};
const ROLLUP = {
  ...EVERYWHERE,
  "lists of packages": { manualChunks: { vendor: ["saver", "@maple-kit/mock"] } },
};
const ROLLDOWN = {
  ...EVERYWHERE,
  "no rule": {},
  advancedChunks: { advancedChunks: { groups, minShareCount: 2 } },
  "codeSplitting with limits": { codeSplitting: { groups, maxSize: 10_000, maxModuleSize: 10_000, minSize: 10 } },
  "a strict order": { codeSplitting: { groups }, strictExecutionOrder: true },
};

for (const [name, vite] of Object.entries(VITES)) {
  const build = (root, output, settings, input = ["later.js", "index.html", "admin/index.html"]) => {
    const rollupOptions = { input: input.map((file) => join(root, file)), output };
    return vite.build(viteConfig(root, { ...settings, build: { outDir: join(root, "dist", "shop"), rollupOptions } }));
  };
  /** Builds for /shop/, whose later.js is an entry that no page loads. */
  async function assertPagesMock(t, root, output, settings) {
    await build(root, output, { base: "/shop/", ...settings });
    const origin = await served(t, join(root, "dist"));
    await assertListsOne(`${origin}/shop/index.html`);
    await assertListsOne(`${origin}/shop/admin/index.html`);
  }

  describe(`${name}, with the plugin`, async () => {
    const root = splitApp("", {
      "maple.config.js": 'import { restCodec } from "@maple-kit/mock"; export default { codecs: [restCodec()] };',
    });
    const mapleMock = await pluginOf(root);
    const plugins = () => [mapleMock({ preview: true })];

    for (const [rule, output] of Object.entries(name === "Vite 8" ? ROLLDOWN : ROLLUP)) {
      it(rule, (t) => assertPagesMock(t, root, output, { plugins: plugins() }));
    }

    it("leaves the app's chunks as they are, and the box for later", async (t) => {
      const output =
        name === "Vite 8"
          ? { manualChunks: (id) => (id.includes("saver") ? "client" : undefined) }
          : { manualChunks: { client: ["saver"] } };
      const chunks = (await build(root, output, { base: "/shop/", plugins: plugins() })).output;
      const holder = (file) => chunks.find(({ moduleIds }) => moduleIds?.some((id) => id.endsWith(file))).name;
      assert.deepEqual(["saver/index.js", "installation.js", "pkg/wasm/overlay.js"].map(holder), [
        "client",
        "maple-mock",
        "overlay",
      ]);
      await assertMocks(browser, `${await served(t, join(root, "dist"))}/shop/index.html`);
    });

    it("a relative base, and a script that Vite does not bundle", async (t) => {
      const files = {
        "admin/index.html": page(tag("/own.js")),
        "public/own.js": readFileSync(join(root, "node_modules/saver/index.js")) + "list();",
      };
      const other = splitApp("", files);
      await assertPagesMock(t, other, { manualChunks: vendor }, { base: "./", plugins: plugins() });
    });

    it("a build in one piece", async (t) => {
      await build(root, { inlineDynamicImports: true }, { base: "/shop/", plugins: plugins() }, ["index.html"]);
      await assertListsOne(`${await served(t, join(root, "dist"))}/shop/index.html`);
    });

    it("no HTML page, as under a framework", async (t) => {
      const other = splitApp(INSTALL, { "index.html": page(tag("/shop/main.js")) });
      const output = { manualChunks: vendor, entryFileNames: "[name].js" };
      await build(other, output, { base: "/shop/", plugins: plugins() }, ["main.js", "admin.js"]);
      await assertListsOne(await served(t, join(other, "dist"), other));
    });

    it("the dev server, under a base", async (t) => {
      const settings = { base: "/shop/", plugins: plugins(), optimizeDeps: { include: ["@maple-kit/mock"] } };
      const api = { name: "api", configureServer: ({ middlewares }) => void middlewares.use("/api/items.json", items) };
      settings.plugins.push(api);
      const url = await addressOf(t, vite.createServer(viteConfig(root, settings)));
      await assertListsOne(`${url}admin/`);
    });
  });

  describe(`${name}, without the plugin`, () => {
    const root = splitApp(INSTALL);
    if (name === "Vite 8") {
      it("groups, in a strict order", (t) => assertPagesMock(t, root, ROLLDOWN["a strict order"]));
      it("manualChunks, in a strict order", (t) =>
        assertPagesMock(t, root, { manualChunks: vendor, strictExecutionOrder: true }));
    } else {
      const manualChunks = valueIn(sample("docs/setup.md", "function manualChunks"), "manualChunks");
      it("the documented manualChunks", (t) => assertPagesMock(t, root, { manualChunks }));
    }
  });
}

function items(_, response) {
  response.setHeader("content-type", "application/json");
  response.end(readFileSync(fromRoot("tests/packaging/app/public/api/items.json")));
}

describe("esbuild's chunks", () => {
  const root = splitApp("", {
    "mock.js": INSTALL,
    "build.js": sample("docs/setup.md", "splitting: true"),
    "index.html": page(tag("/mock.js"), tag("/main.js")),
    "script.html": page('<script src="/script.js"></script>', tag("/main.js")),
  });
  before(async () => assert.equal((await execute(process.execPath, ["build.js"], { cwd: root })).stderr, ""));

  it("after an entry of the mock's own", async (t) => assertMocks(browser, await served(t, join(root, "dist"), root)));
  it("after the script tag", async (t) => assertListsOne(`${await served(t, join(root, "dist"), root)}/script.html`));
});

it("webpack's chunks", async (t) => {
  const root = splitApp(INSTALL);
  const dist = join(root, "dist");
  const cacheGroups = { saver: { test: /saver/, name: "saver", enforce: true } };
  const optimization = { minimize: false, splitChunks: { chunks: "initial", cacheGroups } };
  await runWebpack(root, dist, { entry: { main: "./main.js" }, optimization });
  // The library's chunk is loaded first, and a chunk that is loaded early waits until it is asked for.
  const others = readdirSync(dist).filter((file) => /^\d+\.js$/.test(file));
  const tags = ["saver.js", ...others, "main.js"].map((file) => `<script defer src="/${file}"></script>`);
  writeFileSync(join(dist, "index.html"), page(...tags));
  await assertMocks(browser, await served(t, dist));
});
