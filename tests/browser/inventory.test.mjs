// What is recorded, what is stored, and when a recording may stand in.
/* global mock, memories */
import assert from "node:assert/strict";
import { test } from "node:test";
import { apps } from "../support/app.mjs";
import { keepMemories, send, sendJson } from "../support/index.mjs";

const open = apps();
const JWT = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl";
const rows = [1, 2, 3].map((id) => ({ id }));
const one = [{ key: "rest:GET /api/rows", state: "one" }];

/** All that the tab stores, once the page has been left. */
async function stored(app) {
  await app.visit();
  return app.page.evaluate(() => JSON.stringify({ ...sessionStorage, ...localStorage }) + document.cookie);
}

/** An app whose list has been recorded, and whose server then does as `outage.answer` says. */
async function recorded(t, read = (app) => app.call("/api/rows?page=1")) {
  const outage = {};
  const list = (request, response) => (outage.answer ?? ((_, response) => sendJson(response, rows)))(request, response);
  const app = await open(t, {
    api: { "/api/rows": list, "/api/private": (_, response) => sendJson(response, {}, 401) },
  });
  await read(app);
  outage.answer = (_, response) => send(response, "text/html", "<h1>Bad Gateway</h1>", 502);
  return { ...app, outage };
}

test("no secret is stored", async (t) => {
  const profile = {
    id: "usr_1",
    handle: "kept-handle",
    apiKey: "SECRET-1",
    nested: [{ refresh_token: "SECRET-2", nextPageToken: "kept-cursor", note: `Use ${JWT}` }],
    settings: [{ name: "DB_PASSWORD", value: "SECRET-3" }],
    download: "https://files.example/a?X-Amz-Signature=SECRET-4&v=kept-version",
  };
  const api = { "/api/profile": profile, "/api/notes": { text: "SECRET-5" }, "/api/token": { value: "SECRET-6" } };
  const app = await open(t, { api, at: "/account?code=SECRET-7" });
  await app.call("/api/profile?q=SECRET-8", { headers: { authorization: "Bearer SECRET-9" } });
  await app.call("/api/notes", { method: "POST", body: '{"text":"SECRET-10"}' });
  await app.call("/api/token");
  await app.call("/api/search", { method: "POST", body: '{"q":"SECRET-11"}' });
  await app.call(`/api/reset/${JWT}`);
  const kept = await stored(app);
  assert.doesNotMatch(kept, /SECRET|eyJ/);
  for (const value of ["usr_1", "kept-handle", "kept-cursor", "kept-version", "POST /api/notes"])
    assert.ok(kept.includes(value), value);
});

for (const [how, read] of Object.entries({
  "text()": async () => (await fetch("/api/rows?page=1")).text(),
  "arrayBuffer()": async () => new Uint8Array(await (await fetch("/api/rows?page=1")).arrayBuffer()).fill(0).length,
  "a clone": async () => (await fetch("/api/rows?page=1")).clone().json(),
  "a reader": async () => {
    const reader = (await fetch("/api/rows?page=1")).body.getReader();
    while (!(await reader.read()).done);
  },
  XMLHttpRequest: () => {
    const xhr = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    xhr.open("GET", "/api/rows?page=1");
    xhr.send();
    return new Promise((resolve) => (xhr.onload = () => resolve((xhr.response.length = 0))));
  },
})) {
  test(`what was read by ${how} stands in for a 5xx after the reload`, async (t) => {
    const app = await recorded(t, (app) => app.page.evaluate(read));
    await app.visit(one);
    assert.deepEqual(await app.call("/api/rows?page=1"), { status: 200, body: [{ id: 1 }] });
    assert.equal((await app.report())[0].source, "recording");
  });
}

test("a recording stands in only for the same read, after an outage", async (t) => {
  const app = await recorded(t);
  await app.visit(one);
  const status = (url, init) =>
    app.page.evaluate(([url, init]) => fetch(url, init).then(({ status }) => status), [url, init]);
  assert.equal(await status("/api/rows?page=2"), 502);
  assert.equal(await status("/api/rows?page=1", { headers: { authorization: "Bearer another" } }), 502);
  assert.match((await app.report())[0].note, /^the server answered 502/);
  app.outage.answer = (_, response) => sendJson(response, { message: "No" }, 404);
  assert.equal(await status("/api/rows?page=1"), 404);
  app.outage.answer = () => {};
  const aborted = () => fetch("/api/rows?page=1", { signal: AbortSignal.timeout(50) }).catch((error) => error.name);
  assert.equal(await app.page.evaluate(aborted), "TimeoutError");
  assert.equal((await app.snapshot()).guarding, false);

  app.outage.answer = (request) => request.socket.destroy();
  assert.equal(await status("/api/rows?page=1"), 200);
  assert.equal((await app.snapshot()).guarding, true);
  await app.page
    .getByRole("status")
    .getByText(/recording stood in/i)
    .waitFor();
});

for (const [what, args] of Object.entries({
  "a sign-in": ["/api/auth/sign-in", { method: "POST" }],
  "a sign-out": ["/logout"],
  "a real 401": ["/api/private"],
})) {
  test(`${what} clears the origin's bodies`, async (t) => {
    const app = await recorded(t);
    await app.call(...args);
    await app.visit(one);
    assert.equal(await app.page.evaluate(async () => (await fetch("/api/rows?page=1")).status), 502);
    assert.ok((await app.snapshot()).calls.some(({ key }) => key === one[0].key));
  });
}

for (const [what, leave] of Object.entries({
  "the app clearing its storage": async (app) => {
    await app.page.evaluate(() => sessionStorage.clear());
    await app.call("/api/other");
  },
  "a link to sign out": (app) =>
    Promise.all([app.page.waitForURL("**/logout"), app.page.evaluate(() => location.assign("/logout"))]),
})) {
  test(`${what} clears the bodies, and keeps the mock`, async (t) => {
    const app = await open(t, { api: { "/api/rows": [{ id: "private" }] }, calls: one });
    await app.call("/api/rows");
    await leave(app);
    assert.doesNotMatch(await stored(app), /private/);
    assert.deepEqual(await app.page.evaluate(() => mock.current().calls), one);
  });
}

test("a failure takes the shape of a recorded one", async (t) => {
  const refusal = (_, response) => sendJson(response, { error: { status: 404, message: "No such row" } }, 404);
  const app = await open(t, { api: { "/api/rows/9": refusal } });
  await app.call("/api/rows/9");
  await app.visit([{ key: "rest:GET /api/rows", state: "forbidden" }]);
  assert.deepEqual((await app.call("/api/rows")).body, { error: { status: 403, message: "Forbidden" } });
});

test("storage keeps to its budget, and gives way to the app", async (t) => {
  const app = await open(t, { api: (_, response) => sendJson(response, [{ text: "x".repeat(60_000) }]) });
  for (let index = 0; index < 30; index++) await app.call(`/api/list-${index}`);
  // This document has no mock in it, and so leaves the storage as it is.
  await app.page.goto(`${app.server.origin}/script.js`);
  const size = await app.page.evaluate(() => JSON.stringify({ ...sessionStorage }).length);
  await app.visit();
  assert.equal(await app.page.evaluate("(sessionStorage.app = 'y'.repeat(5_000_000)).length"), 5_000_000);
  await app.call("/api/list-0");
  await app.page.evaluate("new Promise((idle) => requestIdleCallback(idle, { timeout: 1500 }))");
  assert.equal(await app.page.evaluate("(sessionStorage.app = 'y'.repeat(5_200_000)).length"), 5_200_000);
  assert.ok(size > 800_000 && size < 1_010_000, `${size}`);
  const fits = await app.page.evaluate(() => {
    sessionStorage.setItem("app", "y".repeat(5_000_000));
    return sessionStorage.getItem("app").length;
  });
  assert.equal(fits, 5_000_000);
  assert.equal((await app.snapshot()).calls.length, 30);
});

test("blocked storage leaves everything working in memory", async (t) => {
  const init = () =>
    Object.defineProperty(globalThis, "sessionStorage", {
      get() {
        throw new DOMException("Denied", "SecurityError");
      },
    });
  const app = await open(t, { api: { "/api/rows": rows }, calls: one, init });
  assert.deepEqual((await app.call("/api/rows")).body, [{ id: 1 }]);
  await Promise.all([app.page.waitForEvent("load"), app.page.evaluate(() => mock.turnOff())]);
  assert.deepEqual((await app.call("/api/rows")).body, rows);
  assert.deepEqual(app.errors, []);
});

test("memory stays bounded after one 40 MB answer and 10,000 small ones", async (t) => {
  const init = keepMemories;
  const huge = JSON.stringify(Array(40_000).fill("x".repeat(1000)));
  const api = ({ path }, response) =>
    path === "/huge" ? send(response, "application/json", huge) : sendJson(response, [path, "x".repeat(20_000)]);
  const app = await open(t, { api, init });
  const devtools = await app.page.context().newCDPSession(app.page);
  async function retained() {
    // Only a snapshot counts the strings that the browser holds outside the JavaScript heap.
    const chunks = [];
    const add = ({ chunk }) => chunks.push(chunk);
    await devtools.on("HeapProfiler.addHeapSnapshotChunk", add).send("HeapProfiler.takeHeapSnapshot");
    devtools.off("HeapProfiler.addHeapSnapshotChunk", add);
    const { snapshot, nodes } = JSON.parse(chunks.join(""));
    const fields = snapshot.meta.node_fields;
    return nodes.reduce((sum, value, at) => (fields[at % fields.length] === "self_size" ? sum + value : sum), 0);
  }
  const before = await retained();
  await app.page.evaluate(async () => {
    await (await fetch("/huge")).json();
    for (let round = 0; round < 200; round++) {
      history.replaceState(null, "", `/page-${round}`);
      await Promise.all(Array.from({ length: 50 }, async (_, call) => (await fetch(`/call-${call}`)).json()));
    }
  });
  const [grown, wasm] = [
    (await retained()) - before,
    await app.page.evaluate(() => memories.map(({ buffer }) => buffer.byteLength)),
  ];
  t.diagnostic(`retained ${grown} bytes; wasm memory ${wasm} bytes`);
  assert.ok(grown > 5e6 && grown < 32e6, `${grown}`);
  assert.ok(wasm.length === 1 && wasm[0] < 16e6, `${wasm}`);
});

test("an answer past a limit goes through untouched, with a note", async (t) => {
  const [deep, huge] = ["[".repeat(129) + "]".repeat(129), `["${"x".repeat(2 ** 26)}"]`];
  const api = {
    "/api/deep": (_, response) => send(response, "application/json", deep),
    "/api/chunked": (_, response) => send(response, "application/json", huge),
    "/api/stated": (_, response) => send(response, "application/json", huge, 200, { "content-length": huge.length }),
    "/api/grows": [{ id: 1, text: "x".repeat(10_000) }],
  };
  const calls = Object.keys(api).map((path) => ({ key: `rest:GET ${path}`, state: "many", count: 10_000 }));
  const app = await open(t, { api, calls });
  const lengths = [];
  for (const path of Object.keys(api))
    lengths.push(await app.page.evaluate(async (path) => (await (await fetch(path)).text()).length, path));
  assert.deepEqual(lengths, [deep.length, huge.length, huge.length, JSON.stringify(api["/api/grows"]).length]);
  const report = await app.report();
  assert.ok(report.every(({ effect }) => effect === "unchanged"));
  assert.deepEqual(
    report.map(({ note }) => note.match(/128|64 MB/)?.[0]),
    ["128", "64 MB", "64 MB", "64 MB"],
  );
});
