// What `npm pack` makes, installed outside the checkout, works with no configuration for wasm.
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, describe, it } from "node:test";
import * as esbuild from "esbuild";
import { JSDOM, VirtualConsole } from "jsdom";
import * as vite from "vite";
import { fromRoot, launchChromium } from "../support/index.mjs";
import { runWebpack } from "./bundlers.mjs";
import * as consumer from "./consumer.mjs";
import { sample, valueIn } from "./samples.mjs";

const app = consumer.copyApp("app");
await consumer.installTarball(app);
const browser = await launchChromium();
after(() => browser.close());

const alias = valueIn(sample("README.md", "const alias"), "alias");

const withEsbuild = (options) => (outdir, guarded) =>
  esbuild.build({
    absWorkingDir: app,
    entryPoints: ["main.js"],
    bundle: true,
    minify: true,
    outdir,
    alias: guarded ? alias : {},
    ...options,
  });

const BUNDLERS = {
  "Vite's build": (outDir, guarded) =>
    vite.build({ root: app, logLevel: "error", build: { outDir }, resolve: guarded ? { alias } : {} }),
  webpack: (path, guarded) => runWebpack(app, path, { resolve: guarded ? { alias } : {} }),
  "esbuild, ESM in chunks": withEsbuild({ format: "esm", splitting: true }),
  "esbuild, IIFE": withEsbuild({ format: "iife" }),
  "esbuild, CommonJS": withEsbuild({ format: "cjs" }),
  "esbuild, ES2020": withEsbuild({ format: "esm", target: "es2020" }),
};

for (const [index, [name, build]] of Object.entries(BUNDLERS).entries()) {
  describe(name, () => {
    async function built(test, guarded) {
      const folder = join(app, `dist-${index}-${guarded}`);
      // Vite writes a page of its own over this one.
      cpSync(join(app, "index.html"), join(folder, "index.html"));
      await build(folder, guarded);
      const server = await consumer.serveFiles(folder, join(app, "public"));
      test.after(() => server.close());
      return { folder, origin: server.origin };
    }

    it("mocks", async (test) => consumer.assertMocks(browser, (await built(test, false)).origin));

    it("leaves no trace in a production build", async (test) => {
      const { folder, origin } = await built(test, true);
      consumer.assertNoTrace(folder);
      assert.equal((await consumer.openLinked(browser, origin)).listed, "3 listed");
    });
  });
}

describe("elsewhere", () => {
  it("mocks under Vite's dev server, which moves dependencies", async (test) => {
    const server = await vite.createServer({ root: app, logLevel: "error", server: { host: "127.0.0.1", port: 0 } });
    test.after(() => server.close());
    await server.listen();
    await consumer.assertMocks(browser, server.resolvedUrls.local[0]);
  });

  it("mocks from one script tag", async (test) => {
    const tags = '<script src="/node_modules/@maple-kit/mock/pkg/script.js"></script><script src="/items.js"></script>';
    writeFileSync(join(app, "plain.html"), `<!doctype html><body>${tags}`);
    const server = await consumer.serveFiles(join(app, "public"), app);
    test.after(() => server.close());
    await consumer.assertMocks(browser, `${server.origin}/plain.html`);
  });

  const inNode = (source) => consumer.run(app, process.execPath, ["--input-type=module", "--eval", source]);

  it("does nothing when Node imports /install", async () => {
    const output = await inNode(`
      const [before, keys] = [fetch, Reflect.ownKeys(globalThis)];
      globalThis.WebAssembly = new Proxy({}, { get: () => console.log("compiled") });
      console.warn = console.error = console.log;
      await import("@maple-kit/mock/install");
      console.log(fetch === before, Reflect.ownKeys(globalThis).filter((key) => !keys.includes(key)));`);
    assert.equal(output, "true []\n");
  });

  it("reshapes in Node", async () => {
    const output = await inNode(
      `import { reshape } from "@maple-kit/mock"; console.log(reshape('[{"id":1},{"id":2}]', "one").body)`,
    );
    assert.equal(output, '[{"id":1}]\n');
  });

  it("does not throw under jsdom, which has no TextEncoder and no import.meta", async () => {
    const outfile = join(app, "jsdom.cjs");
    const stdin = { contents: 'import "@maple-kit/mock/install"; globalThis.reached = true;', resolveDir: app };
    const { warnings } = await esbuild.build({ stdin, bundle: true, format: "cjs", outfile });
    assert.deepEqual(warnings, []);
    const virtualConsole = new VirtualConsole();
    const { window } = new JSDOM("", { url: "http://127.0.0.1/", runScripts: "outside-only", virtualConsole });
    assert.equal(window.TextEncoder, undefined);
    window.eval(readFileSync(outfile, "utf8"));
    assert.equal(window.reached, true);
    window.close();
  });

  const check = (tool, ...args) => consumer.run(app, fromRoot("tests/node_modules/.bin", tool), args);
  const tarball = readdirSync(app).find((file) => file.endsWith(".tgz"));
  it("passes publint", () => check("publint", "run", tarball, "--strict"));
  // An alias leads to the entries under /off, and no source file imports them.
  const { exports } = JSON.parse(readFileSync(fromRoot("package.json")));
  const untyped = Object.keys(exports).filter((path) => /^\.\/(script|off)/.test(path));
  it("has types that resolve, for every entry that is a module", () =>
    check("attw", tarball, "--profile", "esm-only", "--no-definitely-typed", "--exclude-entrypoints", ...untyped));

  it("type-checks as a bundler resolves it", () =>
    consumer.typeCheck(app, "--module", "esnext", "--moduleResolution", "bundler"));
  it("type-checks as Node resolves it", () => consumer.typeCheck(app, "--module", "nodenext"));
});
