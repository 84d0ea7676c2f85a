// What a page and its server tell each other: the cookie, the flags header and the server's own calls.
/* global mock */
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { requestRecipe } from "../../pkg/server.js";
import { HANDLE } from "../support/app.mjs";
import { bundle, launchChromium, mockLink, sendHtml, sendJson, sendScript, serve } from "../support/index.mjs";

const script = await bundle(`import "@maple-kit/mock/install"; globalThis.mock = ${HANDLE};`);
const ORDERS = "rest:GET /orders";
const FLAGGED = { version: 2, calls: [], flags: { sale: true } };
const EMPTY = { version: 2, calls: [{ key: ORDERS, state: "empty" }] };

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

function recipeOf({ headers }) {
  const value = /maple-mock=([^;]+)/.exec(headers.cookie ?? "")?.[1];
  return value ? JSON.parse(Buffer.from(value, "base64url")) : null;
}

/** What a server that fetched the orders under a recipe says of it. */
function account(recipe) {
  const report = (recipe?.calls ?? []).map((entry) => ({
    ...entry,
    hits: 1,
    effect: "changed",
    source: "live",
    note: "3 to 0 items",
  }));
  const calls = [{ key: ORDERS, origin: "https://orders.example", hits: 1, status: 200 }];
  const session = { recipe: recipe && JSON.stringify(recipe), calls, report, guarding: report.length > 0 };
  const json = JSON.stringify({ session, flags: ["sale"] });
  return `<template data-maple-server="${json.replaceAll('"', "&quot;")}"></template>`;
}

/** A site whose server reads only the cookie. It fetches for /orders, and for /deaf without reading it. */
async function site(t, identity) {
  const server = await serve((request, response) => {
    const recipe = recipeOf(request);
    if (request.path === "/app.js") return sendScript(response, script);
    if (request.path === "/api/recipe") return sendJson(response, recipe);
    if (request.path === "/api/part") return sendHtml(response, account(EMPTY));
    if (request.path === "/api/flagged") return response.writeHead(204, { "x-maple-flags": "a%2Cb,%E0,sale" }).end();
    if (request.path.startsWith("/api/maple/mock/recipes/"))
      return sendJson(response, { ...FLAGGED, as: { role: "guest" } });
    const fetched = { "/orders": account(recipe), "/deaf": account(null) }[request.path] ?? "";
    const rendered = `<script>globalThis.rendered = ${JSON.stringify(recipe)}; mock.configure(${JSON.stringify({ identity })})</script>`;
    return sendHtml(response, `<script src="/app.js"></script>${rendered}${fetched}`);
  });
  const context = await browser.newContext();
  context.setDefaultTimeout(15_000);
  t.after(() => context.close().then(server.close));
  const tab = async (path, recipe) => {
    const page = await context.newPage();
    await page.goto(recipe ? mockLink(server.origin + path, recipe) : server.origin + path, { waitUntil: "commit" });
    await page.waitForFunction(() => "rendered" in globalThis && document.readyState === "complete");
    return page;
  };
  const loads = (path) => server.requests.filter((request) => request.path === path).map(recipeOf);
  return { context, server, tab, loads };
}

const reloaded = (page, ...action) => Promise.all([page.waitForEvent("load"), page.evaluate(...action)]);
const sent = (page) => page.evaluate(() => fetch("/api/recipe").then((response) => response.json()));
const snapshot = (page) => page.evaluate(() => mock.snapshot());

test("Apply writes the server's layers before it reloads, and Turn off clears them", async (t) => {
  const { context, tab } = await site(t);
  const page = await tab("/");
  const layers = { ...FLAGGED, as: { role: "guest" }, route: "/" };
  await reloaded(page, (recipe) => mock.apply(recipe), { ...layers, calls: EMPTY.calls, request: "on sale" });
  assert.deepEqual(await page.evaluate("rendered"), layers);
  assert.deepEqual((await snapshot(page)).problems, []);
  const { name, path, sameSite, expires } = (await context.cookies()).find(({ value }) => value.startsWith("ey"));
  assert.deepEqual([name, path, sameSite, expires], ["maple-mock", "/", "Lax", -1]);
  await reloaded(page, (recipe) => mock.apply(recipe), EMPTY);
  assert.equal(await page.evaluate("rendered"), null);
  await reloaded(page, (recipe) => mock.apply(recipe), FLAGGED);
  await reloaded(page, () => mock.turnOff());
  assert.deepEqual([await page.evaluate("rendered"), await context.cookies()], [null, []]);
});

test("a link sets the cookie; one that is too large, or cannot be read, clears it", async (t) => {
  const { context, server, tab } = await site(t);
  const page = await tab("/", FLAGGED);
  assert.deepEqual(await sent(page), FLAGGED);
  await page.goto(mockLink(server.origin, { ...FLAGGED, flags: { text: "x".repeat(3100) } }));
  assert.equal(await sent(page), null);
  assert.match((await snapshot(page)).layers.notes.join(), /4096 bytes/);
  await page.goto(mockLink(server.origin, FLAGGED));
  await page.goto(`${server.origin}/?maple-mock=broken`);
  assert.deepEqual(await context.cookies(), []);
});

test("each tab's requests and loads carry its own mock", async (t) => {
  const { tab } = await site(t);
  const other = { ...FLAGGED, flags: { sale: false } };
  const tabs = [
    [await tab("/"), null],
    [await tab("/", FLAGGED), FLAGGED],
    [await tab("/", other), other],
  ];
  for (const [page, recipe] of [...tabs, ...tabs.toReversed()]) assert.deepEqual(await sent(page), recipe);
  for (const [page, recipe] of tabs.toReversed()) {
    await reloaded(page, () => location.assign("/next"));
    assert.deepEqual([await page.evaluate("rendered"), (await snapshot(page)).problems], [recipe, []]);
  }
});

test("a tab that is never idle, and so not listening for the others, still sends none of their mocks", async (t) => {
  const { tab, context } = await site(t);
  await context.addInitScript(() => (globalThis.requestIdleCallback = () => 0));
  const plain = await tab("/");
  assert.equal(await sent(plain), null);
  const mocked = await tab("/", FLAGGED);
  assert.deepEqual([await sent(mocked), await sent(plain)], [FLAGGED, null]);
});

test("a new tab that was rendered under another's mock says so, and holds its writes", async (t) => {
  const { tab } = await site(t);
  const first = await tab("/orders");
  await reloaded(first, (recipe) => mock.apply(recipe), EMPTY);
  const page = await tab("/orders");
  assert.deepEqual(await page.evaluate("rendered"), EMPTY);
  await page.getByRole("alert").filter({ hasText: "Another tab's mock" }).getByText("Dismiss").click();
  await page.getByRole("status").filter({ hasText: "GET /orders" }).waitFor();
  await page.evaluate(() => void fetch("/api/save", { method: "PUT" }));
  await page.getByRole("button", { name: "Block" }).waitFor();
  await page.reload();
  const { problems, guarding } = await snapshot(page);
  assert.deepEqual([await page.evaluate("rendered"), problems, guarding], [null, [], false]);
});

test("another tab's flags are no cause for an alert, unless a server says that it read them", async (t) => {
  const { tab } = await site(t);
  await tab("/", FLAGGED);
  const plain = await tab("/");
  await sent(plain);
  assert.deepEqual([await plain.evaluate("rendered"), (await snapshot(plain)).problems], [FLAGGED, []]);
  await tab("/", FLAGGED);
  await (await tab("/orders")).getByRole("status").filter({ hasText: "1 flag set" }).waitFor();
});

test("the server's calls are listed, and only those go in the cookie", async (t) => {
  const { tab, loads } = await site(t);
  const page = await tab("/orders");
  assert.deepEqual(
    (await snapshot(page)).calls.map(({ key, server }) => [key, server]),
    [[ORDERS, true]],
  );
  assert.deepEqual(await page.evaluate(() => mock.flags()), [
    { key: "sale", type: null, source: "server", server: true, used: true, answered: false },
  ]);
  await reloaded(page, (calls) => mock.apply({ version: 2, calls }), [
    { key: "rest:GET /own", state: "one" },
    ...EMPTY.calls,
  ]);
  await page.waitForFunction(() => mock.report()[1].hits > 0);
  const { report, guarding, layers } = await snapshot(page);
  assert.deepEqual(
    report.map(({ effect, note }) => [effect, note]),
    [
      ["none", ""],
      ["changed", "3 to 0 items"],
    ],
  );
  assert.deepEqual([guarding, layers.notes], [true, []]);
  assert.deepEqual(loads("/orders"), [null, EMPTY]);
});

test("a body state in the cookie holds writes on a page whose server says nothing", async (t) => {
  const { server, tab } = await site(t);
  const page = await tab("/orders");
  await reloaded(page, (recipe) => mock.apply(recipe), EMPTY);
  await page.goto(server.origin);
  await page.evaluate(() => void fetch("/api/save", { method: "PUT" }));
  await page.getByRole("button", { name: "Block" }).waitFor();
  assert.equal(
    server.requests.some(({ method }) => method === "PUT"),
    false,
  );
});

test("markup that comes later arms the guard before the next write", async (t) => {
  const { server, tab } = await site(t);
  const page = await tab("/");
  await page.evaluate((recipe) => mock.apply(recipe, { reload: false }), FLAGGED);
  assert.equal((await snapshot(page)).guarding, false);
  await page.evaluate(async () => {
    const part = await fetch("/api/part").then((response) => response.text());
    document.body.insertAdjacentHTML("beforeend", part);
    void fetch("/api/save", { method: "PUT" });
  });
  await page.getByRole("button", { name: "Block" }).waitFor();
  assert.equal(
    server.requests.some(({ method }) => method === "PUT"),
    false,
  );
});

test("a link that the server did not read reloads the page, once", async (t) => {
  const { tab, loads } = await site(t);
  const page = await tab("/orders", EMPTY);
  await page.waitForFunction(() => globalThis.rendered);
  assert.deepEqual(loads("/orders"), [null, EMPTY]);
  const deaf = await tab("/deaf", EMPTY);
  await deaf.waitForFunction(
    () =>
      performance.getEntriesByType("navigation")[0].type === "reload" &&
      globalThis.mock?.snapshot().layers.notes.length,
  );
  assert.match((await snapshot(deaf)).layers.notes[0], /rendered this page without the mock/);
  await sent(deaf);
  assert.equal(loads("/deaf").length, 2);
});

test("a short link reloads a page whose identity the server renders", async (t) => {
  const { tab, loads } = await site(t, { server: { current: { role: "owner" } } });
  const page = await tab(`/?maple-mock-id=${"a".repeat(32)}`);
  await page.waitForFunction(() => globalThis.rendered);
  assert.deepEqual(loads("/"), [null, { ...FLAGGED, as: { role: "guest" } }]);
});

for (const recipe of [undefined, FLAGGED]) {
  for (const over of ["fetch", "XHR"]) {
    test(`x-maple-flags is read over ${over}, with ${recipe ? "a" : "no"} mock on`, async (t) => {
      const page = await (await site(t)).tab("/", recipe);
      await page.evaluate((over) => {
        if (over === "fetch") return fetch("/api/flagged");
        const xhr = new XMLHttpRequest();
        xhr.open("GET", "/api/flagged");
        return new Promise((resolve) => ((xhr.onloadend = resolve), xhr.send()));
      }, over);
      const flags = () => page.evaluate(() => mock.flags().map(({ key, server, used }) => [key, server, used]));
      assert.deepEqual(await flags(), [
        ["a,b", true, true],
        ["sale", true, true],
      ]);
      assert.deepEqual((await snapshot(page)).layers.unanswered, []);
      await page.evaluate(() => history.pushState(null, "", "/other"));
      assert.deepEqual((await flags())[0], ["a,b", true, false]);
    });
  }
}

test("onApply and onTurnOff finish before the reload, and a failure does not stop it", async (t) => {
  const page = await (await site(t)).tab("/");
  const warnings = [];
  page.on("console", (message) => message.type() === "warning" && warnings.push(message.text()));
  await page.evaluate(() => {
    const onApply = async (recipe) => {
      await new Promise((resolve) => setTimeout(resolve, 50));
      sessionStorage.clear();
      localStorage.cleared = JSON.stringify(recipe);
    };
    mock.configure({ onApply });
  });
  await reloaded(page, (recipe) => mock.apply(recipe), FLAGGED);
  assert.deepEqual(await page.evaluate(() => [JSON.parse(localStorage.cleared), mock.current()]), [FLAGGED, FLAGGED]);
  await page.evaluate(() => mock.configure({ onTurnOff: () => Promise.reject(new Error("locked")) }));
  await reloaded(page, () => mock.turnOff());
  assert.equal(await page.evaluate(() => mock.current()), undefined);
  assert.deepEqual(warnings, ["[maple-mock] onTurnOff failed: locked"]);
});

test("an app on another port is not given the flags, and has no alert about them", async (t) => {
  const { context, tab } = await site(t);
  const other = await serve((request, response) =>
    request.path === "/app.js"
      ? sendScript(response, script)
      : sendHtml(
          response,
          `<script src="/app.js"></script><p>${JSON.stringify(requestRecipe(request, { preview: true }) ?? null)}`,
        ),
  );
  t.after(other.close);
  const flagged = await tab("/", FLAGGED);
  const page = await context.newPage();
  await page.goto(other.origin);
  await page.evaluate(() => fetch("/api/any"));
  assert.deepEqual([await page.locator("p").innerText(), (await snapshot(page)).problems], ["null", []]);

  // Each can have flags of its own.
  const own = { ...FLAGGED, flags: { beta: true } };
  await reloaded(page, (recipe) => mock.apply(recipe), own);
  assert.deepEqual(await sent(flagged), FLAGGED);
  assert.match(await page.evaluate(() => fetch("/api/any").then((answer) => answer.text())), /"beta":true/);
});
