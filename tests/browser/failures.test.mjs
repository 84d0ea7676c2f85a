// Our failure is not the page's: WebAssembly refused, missing, or trapping in the middle of a request.
/* global memories, held */
import assert from "node:assert/strict";
import { test } from "node:test";
import { apps } from "../support/app.mjs";
import { bundle, keepMemories } from "../support/index.mjs";

const open = apps();
const rows = [1, 2, 3].map((id) => ({ id }));
const api = { "/api/rows": rows, "/api/big": Array(4000).fill({ text: "x".repeat(1000) }) };
const empty = [{ key: "rest:GET /api/rows", state: "empty" }];

const xhr = (method, url) =>
  new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open(method, url);
    request.onload = request.onerror = ({ type }) => resolve(type);
    request.send();
  });

for (const [cause, setup, fix] of [
  ["refused by a CSP", { headers: { "content-security-policy": "script-src 'self'" } }, /'wasm-unsafe-eval'/],
  ["missing", { init: () => delete globalThis.WebAssembly }, /no WebAssembly/],
]) {
  test(`with wasm ${cause} and no recipe, the page works as if we were absent`, async (t) => {
    const app = await open(t, { api, ...setup });
    assert.deepEqual((await app.call("/api/rows")).body, rows);
    assert.equal((await app.call("/api/rows", { method: "POST" })).status, 200);
    assert.equal(await app.page.getByRole("alert").count(), 0);
    assert.match(app.warnings.join(), fix);
    assert.deepEqual(app.errors, []);
  });

  test(`with wasm ${cause} and a link, an alert names the fix and writes are rejected`, async (t) => {
    const html = '<form method="post"><button>Save</button></form>';
    const app = await open(t, { api, ...setup, html, calls: empty, at: "/a?x=1#top" });
    assert.match(await app.page.getByRole("alert").innerText(), fix);
    assert.deepEqual((await app.call("/api/rows")).body, rows);
    assert.equal(await app.call("/api/rows", { method: "delete" }), "TypeError");
    assert.equal(await app.page.evaluate(`(${xhr})("PUT", "/api/rows")`), "error");
    assert.equal(await app.page.evaluate(() => navigator.sendBeacon("/api/rows")), false);
    await app.page.getByRole("button", { name: "Save" }).click();
    assert.deepEqual(app.reached(), ["GET /api/rows"]);

    await Promise.all([app.page.waitForEvent("load"), app.page.getByRole("button", { name: "Turn off" }).click()]);
    assert.equal(app.page.url(), `${app.server.origin}/a?x=1#top`);
    assert.equal((await app.call("/api/rows", { method: "POST" })).status, 200);
  });
}

test("the one keyword is all that the strictest policy needs", async (t) => {
  const policy =
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'; require-trusted-types-for 'script'";
  const init = () =>
    addEventListener("securitypolicyviolation", (event) => reportError(new Error(event.violatedDirective)));
  const app = await open(t, { api, calls: empty, init, headers: { "content-security-policy": policy } });
  assert.deepEqual((await app.call("/api/rows")).body, []);
  await app.page.keyboard.press("m");
  await app.page.getByRole("dialog", { name: "Maple Mock" }).waitFor();
  assert.deepEqual(app.errors, []);
});

/** Takes all the memory that the page module has left, so that an allocation traps. */
const exhaust = (app) => app.page.evaluate(() => void memories[0].grow(65536 - memories[0].buffer.byteLength / 65536));

test("after a trap, the answer is real, held requests are rejected, and none is sent twice", async (t) => {
  const calls = [...empty, { key: "rest:GET /api/big", state: "one" }, { key: "rest:GET /api/slow", state: "loading" }];
  const app = await open(t, { api, calls, init: keepMemories });
  await app.call("/api/rows");
  await app.page.evaluate(`void (globalThis.held = Promise.all([
    fetch("/api/slow").catch((error) => error.name),
    (${xhr})("GET", "/api/slow"),
    fetch("/api/save", { method: "POST" }).catch((error) => error.name),
  ]))`);
  await exhaust(app);
  assert.equal((await app.call("/api/big")).body.length, 4000);
  assert.deepEqual(await app.page.evaluate(() => held), ["TypeError", "error", "TypeError"]);
  assert.deepEqual(app.reached(), ["GET /api/rows", "GET /api/big"]);

  const { guarding, problems } = await app.snapshot();
  assert.deepEqual([guarding, problems.length], [true, 1]);
  assert.equal((await app.call("/api/big")).body.length, 1);
  assert.deepEqual(app.errors, []);
});

test("a patched constructor makes what the original does, for a subclass too", async (t) => {
  const script = await bundle(`import "../pkg/install.js";
    import { host } from "../pkg/page/runtime.js";
    globalThis.Patched = host.trampoline(0xffff, URL);`);
  const { page } = await open(t, { script });
  const seen = await page.evaluate(() => {
    class Own extends globalThis.Patched {}
    const [plain, own] = [new globalThis.Patched("https://a.test/x"), new Own("https://a.test/y")];
    return [plain.constructor === URL, plain.pathname, own instanceof Own, own.pathname, globalThis.Patched.name];
  });
  assert.deepEqual(seen, [true, "/x", true, "/y", "URL"]);
});

for (const isAsync of [true, false]) {
  test(`a trap while reshaping gives an XMLHttpRequest (async: ${isAsync}) the real answer`, async (t) => {
    const app = await open(t, { api, calls: [{ key: "rest:GET /api/big", state: "one" }], init: keepMemories });
    await exhaust(app);
    const length = (isAsync) =>
      new Promise((resolve) => {
        const request = new XMLHttpRequest();
        request.open("GET", "/api/big", isAsync);
        request.onloadend = () => resolve([request.status, JSON.parse(request.responseText).length]);
        request.send();
      });
    assert.deepEqual(await app.page.evaluate(length, isAsync), [200, 4000]);
    await app.page.getByRole("alert").getByText("went through unchanged").waitFor();
  });
}

test("if the overlay stalls, an alert says that a mock is on and a waiting write fails", async (t) => {
  const late = {
    name: "late",
    setup: (build) => build.onResolve({ filter: /\/overlay\.js$/ }, () => ({ path: "/stalled.js", external: true })),
  };
  const script = await bundle('import "../pkg/install.js"', { plugins: [late], supported: { "dynamic-import": true } });
  const app = await open(t, { api: { ...api, "/stalled.js": () => {} }, calls: empty, script });
  await app.call("/api/rows");
  assert.equal(await app.call("/api/save", { method: "POST" }), "TypeError");
  assert.match(await app.page.getByRole("alert").innerText(), /A mock is on.*did not arrive within 5 s/);
  assert.deepEqual(app.reached(), ["GET /api/rows"]);
});

test("a request through a fetch that was saved before the install is noticed and named", async (t) => {
  const init = () => (globalThis.saved = fetch.bind(globalThis));
  const app = await open(t, { api, calls: empty, init });
  await Promise.all([app.call("/api/rows"), app.call("/api/other"), app.page.evaluate(`(${xhr})("GET", "/api/rows")`)]);
  await app.page.evaluate("saved('/api/rows/7').then((answer) => answer.text())");
  await app.page.getByRole("alert").getByText("A request to /api/rows/:id went around the mock").waitFor();
  assert.equal((await app.snapshot()).problems.length, 1);
});

test("a trap while deciding on a write does not send it", async (t) => {
  const app = await open(t, { api, calls: empty, init: keepMemories });
  await exhaust(app);
  const write = () => fetch("/api/save", { method: "POST", body: "x".repeat(8e6) }).catch((error) => error.name);
  assert.equal(await app.page.evaluate(write), "TypeError");
  assert.deepEqual(app.reached(), []);
});
