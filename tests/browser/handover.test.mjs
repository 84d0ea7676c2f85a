// An app whose bundler splits the package: the mock module arrives some time after the install.
/* global xhr, answers */
import assert from "node:assert/strict";
import { before, test } from "node:test";
import { build } from "esbuild";
import { apps, HANDLE } from "../support/app.mjs";
import { fromRoot } from "../support/paths.mjs";
import { sendJson, sendScript } from "../support/server.mjs";

const open = apps();
const rows = [{ id: 1 }, { id: 2 }];
const calls = [
  { key: "rest:GET /api/rows", state: "empty" },
  { key: "rest:POST /api/save", state: "error" },
];

let chunks;
before(async () => {
  const options = { bundle: true, splitting: true, format: "esm", outdir: "/chunks", write: false };
  const { outputFiles } = await build({ ...options, entryPoints: [fromRoot("pkg/install.js")] });
  chunks = new Map(outputFiles.map(({ path, text }) => [path, text]));
});

/** Opens the app. The mock module is served once `arrive(status)` is called. */
async function split(t, options) {
  let arrive;
  const arrived = new Promise((resolve) => (arrive = resolve));
  async function api(request, response) {
    if (!chunks.has(request.path)) return sendJson(response, request.method === "GET" ? rows : { ok: true });
    const status = request.path.startsWith("/chunks/mock-") ? await arrived : 200;
    return status === 200 ? sendScript(response, chunks.get(request.path)) : response.writeHead(status).end();
  }
  const app = await open(t, { api, script: ";", ...options });
  await app.page.evaluate(async () => {
    await import("/chunks/install.js");
    globalThis.xhr = (method, url, async = true) => {
      const request = Object.assign(new XMLHttpRequest(), { events: [] });
      for (const name of ["load", "error", "abort"]) request.addEventListener(name, () => request.events.push(name));
      request.ended = new Promise((resolve) => (request.onloadend = resolve));
      request.open(method, url, async);
      request.send();
      return request;
    };
  });
  const reached = () => app.reached().filter((line) => line.includes("/api/"));
  return { ...app, reached, arrive };
}

test("with no mock on, the mock module is never downloaded", async (t) => {
  const app = await split(t);
  assert.deepEqual((await app.call("/api/rows")).body, rows);
  await app.page.keyboard.press("m");
  await app.page.getByRole("button", { name: /api\/rows/ }).waitFor();
  assert.ok(!app.server.requests.some(({ path }) => path.startsWith("/chunks/mock-")));
});

test("requests wait for the mock module, as they were when they were made", async (t) => {
  const app = await split(t, { calls });
  await app.page.evaluate(() => {
    const init = { method: "PUT", headers: { "x-step": "first" }, body: new URLSearchParams("a=1") };
    const request = xhr("GET", "/api/rows");
    globalThis.answers = Promise.all([
      fetch("/api/rows").then((response) => response.json()),
      request.ended.then(() => JSON.parse(request.responseText)),
      fetch("/api/save", { method: "POST" }).then((response) => response.status),
      fetch("/api/other", init).then((response) => response.status),
    ]);
    init.headers["x-step"] = "second";
    init.body.set("a", "2");
  });
  assert.deepEqual(app.reached(), []);
  app.arrive(200);
  assert.deepEqual(await app.page.evaluate(() => answers), [[], [], 500, 200]);
  const other = app.server.requests.find(({ path }) => path === "/api/other");
  assert.deepEqual([other.headers["x-step"], String(other.body)], ["first", "a=1"]);
  assert.deepEqual([app.errors, app.warnings], [[], []]);
});

test("a request that is aborted or opened again while it waits is not answered", async (t) => {
  const app = await split(t, { calls });
  await app.page.evaluate(() => {
    const [controller, aborted, reopened] = [new AbortController(), xhr("GET", "/api/rows"), xhr("PUT", "/api/first")];
    const fetched = fetch("/api/rows", { signal: controller.signal }).catch((error) => error.name);
    controller.abort();
    aborted.abort();
    reopened.open("GET", "/api/second");
    reopened.send();
    let again;
    try {
      reopened.send();
    } catch (error) {
      again = error.name;
    }
    const ends = [aborted, reopened].map((request) => request.ended.then(() => request.events));
    globalThis.answers = Promise.all([fetched, ...ends, again]);
  });
  app.arrive(200);
  assert.deepEqual(await app.page.evaluate(() => answers), ["AbortError", ["abort"], ["load"], "InvalidStateError"]);
  assert.ok(!app.reached().includes("PUT /api/first"));
});

test("what cannot wait is stopped if the recipe fails it, and the reviewer is told", async (t) => {
  const app = await split(t, { calls });
  const answers = await app.page.evaluate(() => {
    const sync = (method, url) => {
      try {
        return xhr(method, url, false).status;
      } catch (error) {
        return error.name;
      }
    };
    return [
      sync("GET", "/api/rows"),
      sync("POST", "/api/save"),
      navigator.sendBeacon("/api/save"),
      sync("PUT", "/api/b"),
    ];
  });
  assert.deepEqual(answers, [200, "NetworkError", false, 200]);
  assert.deepEqual(app.reached(), ["GET /api/rows", "PUT /api/b"]);
  app.arrive(200);
  assert.deepEqual((await app.call("/api/rows")).body, []);
  assert.deepEqual((await app.snapshot()).problems, [
    "GET /api/rows has its real answer: the mock had not loaded.",
    "POST /api/save was not sent: the mock had not loaded.",
  ]);
});

test("if the mock module cannot be loaded, reads are real and a failed write is still not sent", async (t) => {
  const app = await split(t, { calls });
  const answers = Promise.all([app.call("/api/rows"), app.call("/api/save", { method: "POST" })]);
  app.arrive(404);
  assert.deepEqual(await answers, [{ status: 200, body: rows }, "TypeError"]);
  assert.deepEqual(app.reached(), ["GET /api/rows"]);
  await app.page.getByRole("alert").getByText("could not be loaded, so the data is real").waitFor();
});

test("a recipe is applied and turned off without a reload, and the calls stay listed", async (t) => {
  const app = await split(t);
  app.arrive(200);
  await app.call("/api/rows");
  const apply = (calls) =>
    app.page.evaluate(`${HANDLE}.apply(${JSON.stringify({ version: 2, calls })}, { reload: false })`);
  await apply([calls[1]]);
  assert.equal((await app.call("/api/save", { method: "POST" })).status, 500);
  assert.match(app.page.url(), /maple-mock=/);
  const hits = async () => (await app.snapshot()).calls.map(({ key, hits }) => [key, hits]);
  assert.deepEqual(await hits(), [
    ["rest:GET /api/rows", 1],
    ["rest:POST /api/save", 1],
  ]);
  assert.deepEqual(JSON.parse(await app.page.evaluate(`${HANDLE}.recorded("rest:GET /api/rows")`)), rows);

  await apply([{ key: "rest:GET /api/rows", state: "forbidden" }, calls[1]]);
  assert.deepEqual(
    (await app.report()).map(({ hits }) => hits),
    [0, 1],
  );
  await app.page.evaluate(`${HANDLE}.turnOff({ reload: false })`);
  assert.equal((await app.call("/api/save", { method: "POST" })).status, 200);
  assert.doesNotMatch(app.page.url(), /maple-mock/);
  assert.equal(await app.page.evaluate(() => typeof xhr), "function");
});
