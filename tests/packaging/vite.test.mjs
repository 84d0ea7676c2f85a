// What the plugin does in each version of Vite: whom its route answers, and the project's config file.
import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { after, describe, it } from "node:test";
import { app } from "../server/support.mjs";
import { launchChromium } from "../support/index.mjs";
import { addressOf, pluginOf, viteConfig, VITES } from "./bundlers.mjs";
import { assertNoTrace } from "./consumer.mjs";
import { sample } from "./samples.mjs";

const FILES = {
  "index.html": '<!doctype html><html><head><script type="module" src="/main.js"></script></head><body></body></html>',
  "main.js": `Promise.all(["a", "b", "internal/c"].map((path) => fetch("/" + path + ".json"))).then(() => {
    const calls = globalThis[Symbol.for("@maple-kit/mock.installed")].calls();
    document.body.textContent = "Listed " + calls.map(({ key }) => key.at(-6)).sort().join("") + ".";
  });`,
  "public/a.json": "[]",
  "public/b.json": "[]",
  "public/internal/c.json": "[]",
};

const browser = await launchChromium();
after(() => browser.close());

/** An app with these files too, and its config. */
async function project(files, options, settings) {
  const root = app({ ...FILES, ...files });
  return viteConfig(root, { ...settings, plugins: [(await pluginOf(root))({ preview: true, ...options })] });
}

async function open(t, url) {
  const page = await browser.newPage();
  t.after(() => page.close());
  await page.goto(url);
  return page;
}

/** The calls that the mock lists, which are those that it was not told to ignore. */
const listed = (page) => page.getByText("Listed").textContent();

/** The status of a request to the server at `url` that names another host. */
async function statusAs(host, url) {
  const [response] = await once(get(url, { headers: { host, accept: "text/html" }, agent: false }), "response");
  return response.resume().statusCode;
}

for (const [name, vite] of Object.entries(VITES)) {
  const dev = (t, config) => addressOf(t, vite.createServer(config));
  async function preview(t, config) {
    await vite.build(config);
    return addressOf(t, vite.preview(config));
  }

  describe(name, () => {
    for (const [command, start] of Object.entries({ server: dev, preview })) {
      it(`${command}: the route answers the hosts that the pages answer`, async (t) => {
        for (const [allowedHosts, expected] of [
          [undefined, [200, 403, 403]],
          [[".team.test"], [200, 200, 403]],
          [true, [200, 200, 200]],
        ]) {
          const config = await project(
            { "dist/index.html": "" },
            { basePath: "/_review" },
            { [command]: { allowedHosts } },
          );
          const url = await addressOf(t, command === "server" ? vite.createServer(config) : vite.preview(config));
          for (const path of ["", "_review/mock/comments"]) {
            const statuses = ["localhost", "app.team.test", "other.test"].map((host) => statusAs(host, url + path));
            assert.deepEqual(await Promise.all(statuses), expected, `/${path} with ${allowedHosts}`);
          }
        }
      });

      it(`${command}: the documented maple.config.js reaches the page, over the JSON`, async (t) => {
        const files = {
          "maple.config.js": sample("docs/hosts.md", "// maple.config.js"),
          "maple.config.json": '{"ignore":"/a"}',
        };
        assert.equal(await listed(await open(t, await start(t, await project(files)))), "Listed ab.");
      });
    }

    it("reloads the page when a config file is made or edited", async (t) => {
      const config = await project();
      const page = await open(t, await dev(t, config));
      assert.equal(await listed(page), "Listed abc.");
      writeFileSync(join(config.root, "maple.config.json"), '\uFEFF{ "shortcut": "j" }');
      await page.waitForEvent("load");
      await opensWith(page, "j");
      writeFileSync(join(config.root, "maple.config.json"), '{ "shortcut": "k" }');
      await page.waitForEvent("load");
      await opensWith(page, "k");
    });
  });
}

async function opensWith(page, key) {
  await listed(page);
  await page.keyboard.press(key);
  await page.getByRole("dialog", { name: "Maple Mock" }).waitFor();
}

describe("the config file", () => {
  const vite = VITES["Vite 8"];

  it("gives way to the plugin's install, option by option", async (t) => {
    const files = { "maple.config.js": 'export default { ignore: /a\\.json/, shortcut: "k" };' };
    const config = await project(files, { install: { ignore: "/b" } });
    const page = await open(t, await addressOf(t, vite.createServer(config)));
    assert.equal(await listed(page), "Listed ac.");
    await opensWith(page, "k");
  });

  it("may have comments", async (t) => {
    const config = await project({ "maple.config.json": '// Ours\n{ "shortcut": "k" /* not m */ }' });
    await opensWith(await open(t, await addressOf(t, vite.createServer(config))), "k");
  });

  for (const text of ['{ "reads": [ }', "", "[]", "null"]) {
    it(`is named in the error for ${JSON.stringify(text)}`, async () => {
      const config = await project({ "maple.config.json": text });
      const error = /cannot read .*maple\.config\.json: /;
      await assert.rejects(vite.createServer(config), error);
      await assert.rejects(vite.build(config), error);
    });
  }

  it("is not read for production", async () => {
    const files = {
      "main.js": "alert(1)",
      "maple.config.json": "{",
      "maple.config.js": "export default { 'maple-mock'",
    };
    const config = await project(files, { preview: false });
    await vite.build(config);
    assertNoTrace(join(config.root, "dist"));
  });
});
