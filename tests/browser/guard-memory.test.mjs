// The guard and the made-up ids go wherever mocked data does: past a reload, past Turn off, and to other tabs.
/* global mock */
import assert from "node:assert/strict";
import { test } from "node:test";
import { apps, HANDLE } from "../support/app.mjs";
import { keepMemories, sendJson, until } from "../support/index.mjs";
import { armedApp, asking, mocked, post } from "./armed.mjs";

const open = apps();
const armed = (t, more) => armedApp(open, t, more);
const turnOff = (page) => Promise.all([page.waitForEvent("load"), page.evaluate(() => mock.turnOff())]);
const isShared = (page) => until(() => page.evaluate(() => localStorage.getItem("maple-mock-ids")));

/** How an app keeps a draft, and gets it back. */
const STORES = {
  localStorage: ["localStorage.draft = text", "localStorage.draft"],
  sessionStorage: ["sessionStorage.setItem('draft', text)", "sessionStorage.draft"],
  "a cookie": ["document.cookie = 'draft=' + text", "document.cookie.match(/draft=([^;]*)/)?.[1]"],
  IndexedDB: ["await done((await drafts()).put(text, 1))", "await done((await drafts()).get(1))"],
};

/** A page that saves its draft as it starts, and has `keep()` to make the list its draft. */
const draftPage = ([put, get]) => `<script type="module">
  const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const opening = Object.assign(indexedDB.open("app"), { onupgradeneeded: () => opening.result.createObjectStore("drafts") });
  const opened = done(opening);
  const drafts = async () => (await opened).transaction("drafts", "readwrite").objectStore("drafts");
  globalThis.keep = async () => { const text = await (await fetch("/api/members")).text(); ${put}; };
  const body = ${get};
  if (body) fetch("/api/members", { method: "PUT", body }).catch(() => {});
</script>`;

for (const [name, store] of Object.entries(STORES)) {
  test(`a draft of mocked data in ${name} is asked about after a reload, and after Turn off`, async (t) => {
    const app = await armed(t, { html: draftPage(store) });
    await app.page.evaluate("keep()");
    await app.page.reload();
    await app.press("Block");
    await turnOff(app.page);
    await app.question.getByText("may have stored mocked data").waitFor();
    await app.press("Block");
    assert.deepEqual(app.writes(), []);
    // What the reviewer does is theirs again.
    await app.page.mouse.click(600, 500);
    assert.equal((await app.call("/api/teams", post())).status, 200);
  });
}

for (const name of ["localStorage", "IndexedDB"]) {
  test(`a draft in ${name} is asked about in a new tab, and guards a tab that was open`, async (t) => {
    const app = await armed(t, { html: draftPage(STORES[name]) });
    const earlier = await app.tab("/");
    assert.equal((await earlier.call("/api/teams", post())).status, 200);
    await app.page.evaluate("keep()");
    const later = await app.tab("/");
    await asking(later.page).question.getByText("mocked data from another tab").waitFor();
    await until(() => earlier.page.evaluate(`${HANDLE}.snapshot().guarding`));
    assert.deepEqual(app.writes(), ["POST /api/teams"]);
  });
}

test("Turn off leaves no guard, and nothing of it in storage, if the app stored nothing", async (t) => {
  const app = await armed(t, { calls: mocked("many") });
  await isShared(app.page);
  await turnOff(app.page);
  assert.equal((await app.call("/api/teams", post())).status, 200);
  assert.deepEqual(await app.page.evaluate(() => Object.keys(localStorage)), []);
});

test("clearing storage, a broadcast and Back do not lose the guard or the reviewer's word", async (t) => {
  const app = await armed(t);
  const totals = app.call("/api/totals", post());
  await app.press("This only reads");
  await totals;
  await app.page.evaluate(() => {
    new BroadcastChannel("app").postMessage([]);
    localStorage.clear();
    sessionStorage.clear();
  });
  await app.page.goto("about:blank");
  await app.page.goBack();
  for (const { page } of [app, await app.tab("/")]) {
    const { guarding, standing } = await page.evaluate(`${HANDLE}.snapshot()`);
    assert.deepEqual([guarding, standing.map(({ name }) => name)], [true, ["rest:POST /api/totals"]]);
  }
});

test("after Turn off, a beacon that is refused at load has a way out", async (t) => {
  const app = await armed(t, { html: '<script>navigator.sendBeacon("/api/seen", String(Math.random()))</script>' });
  await app.page.evaluate("localStorage.theme = 'dark'");
  await turnOff(app.page);
  const alert = app.page.getByRole("alert").filter({ hasText: "POST /api/seen was not sent" });
  await Promise.all([app.page.waitForEvent("load"), alert.getByRole("button", { name: "Turn off" }).click()]);
  await until(() => app.writes().length === 2);
  assert.deepEqual((await app.snapshot()).problems, []);
});

test("a made-up row opens, and cannot be written, after a reload, in a new tab and from a copied link", async (t) => {
  const app = await armed(t, { calls: mocked("many", { count: 1000 }) });
  await app.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  const { id } = (await app.call("/api/members")).body.find((row) => row.id > 3 && row.name.startsWith("Team 2"));
  await isShared(app.page);
  const newTab = await app.tab(`/members/${id}`);
  await app.visit(undefined, `/members/${id}`);
  await app.page.keyboard.press("m");
  await app.page.getByRole("button", { name: "Copy link" }).click();
  await app.page.getByText("Link copied.").waitFor();
  const colleague = await app.tab(await app.page.evaluate(() => navigator.clipboard.readText()), true);

  for (const { page, call } of [app, newTab, colleague]) {
    assert.equal(await call(`/api/members/${id}/notes`, post()), "TypeError");
    assert.deepEqual((await call(`/api/members/${id}`)).body, { id, name: "Team 2", owner: { id: 2 } });
    await page.getByRole("status").getByText(`${id} is a made-up copy of 2.`).waitFor({ state: "attached" });
  }
  assert.deepEqual(app.writes(), []);
});

test("polling a changing feed under many keeps memory and storage within their limits", async (t) => {
  let polls = 0;
  const api = (_, response) =>
    sendJson(response, [{ id: `00000000-0000-4000-8000-${String(++polls).padStart(11, "a")}f` }]);
  const init = keepMemories;
  const app = await open(t, { api, init, calls: mocked("many", { count: 10_000 }) });
  const last = await app.page.evaluate(async () => {
    let rows;
    for (let poll = 0; poll < 60; poll++) rows = await (await fetch("/api/members")).json();
    return rows.at(-1).id;
  });
  assert.ok((await app.page.evaluate("memories[0].buffer.byteLength")) < 32e6);
  await app.page.reload();
  assert.ok((await app.page.evaluate(() => JSON.stringify([{ ...localStorage }, { ...sessionStorage }]).length)) < 1e6);
  assert.equal(await app.call(`/api/members/${last}`, { method: "DELETE" }), "TypeError");
});

test("with storage blocked, a recipe that is too long for the address is put in force in place", async (t) => {
  const init = () => Object.defineProperty(globalThis, "sessionStorage", { get: () => JSON.parse("blocked") });
  const app = await open(t, { init });
  const calls = Array.from({ length: 60 }, (_, at) => ({
    key: `rest:DELETE /api/${"x".repeat(at + 1)}`,
    state: "error",
  }));
  await app.page.evaluate((calls) => mock.apply({ version: 2, calls }), calls);
  await app.page.getByRole("alert").getByText("the page was not reloaded").waitFor();
  assert.equal((await app.call("/api/x", { method: "DELETE" })).status, 500);
  assert.deepEqual(app.reached(), []);
});
