// mapleMock() in real Vite, and with it shapes, short links and comments from end to end.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, it } from "node:test";
import { pathToFileURL } from "node:url";
import { build, createServer, preview } from "vite";
import { launchChromium, mockLink } from "../support/index.mjs";
import { BARE_ENV } from "./review.mjs";
import { app, maple, SHOP, traces } from "./support.mjs";

const KEY = "rest:GET /api/v1/orders";
const ORDERS = { items: [1, 2, 3].map((id) => ({ id, status: "open", country: "NO" })), total: 3, next: null };
const root = app({
  "index.html": '<!doctype html><html><head><script type="module" src="/main.js"></script></head><body></body></html>',
  "main.js": `const orders = await (await fetch("/api/v1/orders")).json();
    document.body.append(Object.assign(document.createElement("h1"), { textContent: orders.items.length + " orders" }));
    if (location.hash) await import("@maple-kit/mock/install");`,
  "api.yaml": readFileSync(SHOP),
});
const { mapleMock } = await import(pathToFileURL(join(root, "node_modules/@maple-kit/mock/pkg/vite.js")));
const browser = await launchChromium();
after(() => browser.close());

function config(options, { isBuilt = true, base } = {}) {
  const answer = (_, response) =>
    response
      .writeHead(isBuilt ? 200 : 404, { "content-type": "application/json" })
      .end(JSON.stringify(isBuilt ? ORDERS : {}));
  const mount = ({ middlewares }) => void middlewares.use("/api/v1/orders", answer);
  const api = { name: "api", configureServer: mount, configurePreviewServer: mount };
  const address = { host: "127.0.0.1", port: 0 };
  const plugins = [mapleMock({ schemas: ["api.yaml"], ...options }), api];
  return { root, base, configFile: false, logLevel: "silent", server: address, preview: address, plugins };
}

async function address(t, starting) {
  const server = await starting;
  t.after(() => server.close());
  return server.resolvedUrls.local[0];
}
const dev = (t, ...args) =>
  address(
    t,
    createServer(config(...args)).then((server) => server.listen()),
  );

/** Opens a link in a profile of its own. */
async function open(t, url) {
  const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] });
  t.after(() => context.close());
  const page = await context.newPage();
  await page.goto(url);
  return { page, listed: await page.locator("body > h1").textContent() };
}

it("mocks the first request in dev, within the schema, and shares it by a short link", async (t) => {
  const url = await dev(t);
  const { page, listed } = await open(t, mockLink(url, [{ key: KEY, state: "many" }]));
  assert.equal(listed, "12 orders");
  await page.keyboard.press("m");
  await page.getByRole("button", { name: "Copy link" }).click();
  let link = "";
  while (!link) link = await page.evaluate(() => navigator.clipboard.readText());
  assert.match(link, /\?maple-mock-id=[0-9a-f]{32}$/);
  const shared = await open(t, link);
  assert.deepEqual([shared.listed, shared.page.url().includes("maple-mock-id")], ["12 orders", false]);
});

it("keeps a comment in files with no set-up, and the command's link replays it", async (t) => {
  const { page } = await open(t, mockLink(await dev(t, { schemas: undefined }), [{ key: KEY, state: "empty" }]));
  await page.keyboard.press("m");
  await page.getByRole("button", { name: "Comment" }).click();
  await page.getByRole("textbox", { name: "Your comment" }).fill("Say that there are none");
  await page.getByRole("button", { name: "Send" }).click();
  await page.getByRole("button", { name: "Replay" }).waitFor();
  const [{ body, mock }] = JSON.parse(
    (await maple(["comments", "--json"], { cwd: root, env: BARE_ENV })).stdout,
  ).comments;
  assert.deepEqual([body, (await open(t, mock.replay)).listed], ["Say that there are none", "0 orders"]);
});

it("samples an endpoint that is not built yet, under a base and a base path", async (t) => {
  const url = await dev(t, { basePath: "/_review" }, { isBuilt: false, base: "/shop/" });
  assert.equal((await open(t, mockLink(url, [{ key: KEY, state: "one" }]))).listed, "1 orders");
});

it("reads a document again when it is edited", { timeout: 60_000 }, async (t) => {
  const write = (path) => writeFileSync(join(root, "edited.yaml"), `paths: { ${path}: { get: {} } }`);
  write("/before");
  const url = await dev(t, { schemas: ["edited.yaml"], mock: { plan: { rate: 1e9 } } });
  const path = async () => (await (await fetch(`${url}api/maple/mock/calls`)).json()).calls?.[0].path;
  assert.equal(await path(), "/before");
  while ((await path()) !== "/after") write("/after");
});

it("builds a preview that has no schema in it, and serves its route", async (t) => {
  await build(config({ preview: true }));
  assert.notDeepEqual(traces(join(root, "dist"), "au lait"), []);
  assert.deepEqual(
    traces(join(root, "dist"), "au lait").filter((file) => readFileSync(join(root, "dist", file)).includes("au lait")),
    [],
  );
  const url = await address(t, preview(config()));
  assert.equal((await open(t, mockLink(url, [{ key: KEY, state: "many" }]))).listed, "12 orders");
});

it("leaves no trace in a production build, though the app imports /install", async (t) => {
  await build(config());
  assert.deepEqual(traces(join(root, "dist"), "au lait"), []);
  const url = await address(t, preview(config()));
  assert.equal((await open(t, mockLink(url, [{ key: KEY, state: "many" }]))).listed, "3 orders");
  const headers = { accept: "application/json" };
  assert.equal((await fetch(`${url}api/maple/mock/calls`, { headers })).status, 404);
});

it("refuses install options that cannot be written into the page", () => {
  assert.throws(() => mapleMock({ install: { ignore: /x/ } }), /"ignore" is not/);
});
