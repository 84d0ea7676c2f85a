// The overlay as a guest in someone else's page, and its model with nothing drawn.
/* global memories */
import assert from "node:assert/strict";
import { test } from "node:test";
import { bundle, keepMemories } from "../support/index.mjs";
import {
  banner,
  box,
  button,
  callButton,
  hasFocus,
  openBox,
  pick,
  reloading,
  shown,
  TICKETS,
  useDesk,
} from "./desk.mjs";

const visit = useDesk();
const recipe = [{ key: TICKETS, state: "empty" }];
const CLIENT = 'import { createMockClient } from "@maple-kit/mock/client"; globalThis.client = createMockClient();';

test("the page's layout, body and focus stay as they were", async (t) => {
  const page = await visit(t, "/tickets");
  await shown(page, "137 tickets");
  await shown(page, "New per day");
  const measure = () =>
    page.evaluate(() => [
      document.body.outerHTML,
      document.documentElement.scrollHeight,
      document.body.getBoundingClientRect().toJSON(),
    ]);
  const before = await measure();
  await openBox(page);
  await callButton(page, "GET /api/tickets").click();
  assert.deepEqual(await measure(), before);
  assert.equal(await page.locator("maple-mock").locator("[style], style").count(), 0);

  const mocked = await visit(t, "/tickets", { recipe });
  await banner(mocked).waitFor();
  assert.ok(await hasFocus(mocked.locator("body")));
});

test("what is typed and clicked in the box does not reach the page's listeners", async (t) => {
  const page = await visit(t, "/tickets");
  await openBox(page);
  await page.evaluate(() => {
    globalThis.heard = [];
    const hear = (event) => globalThis.heard.push(event.type);
    for (const type of ["keydown", "keypress", "keyup"]) document.addEventListener(type, hear, true);
    for (const type of ["keydown", "input", "click", "pointerdown", "focusin"]) document.addEventListener(type, hear);
  });
  await page.keyboard.type("get tickets");
  await pick(page, "GET /api/tickets", "long");
  assert.deepEqual(await page.evaluate(() => globalThis.heard), []);
});

test("a menu closes on a press elsewhere, and stays open while calls arrive", async (t) => {
  const page = await visit(t, "/tickets");
  await openBox(page);
  await callButton(page, "GET /api/tickets").click();
  await page.keyboard.press("ArrowDown");
  await page.evaluate(() => fetch("/api/teams"));
  await callButton(page, "GET /api/teams").waitFor();
  assert.ok(await hasFocus(page.getByRole("menuitemradio", { name: "empty" })));
  await page.locator("h1").click();
  assert.equal(await page.getByRole("menu").count(), 0);
});

test("it is put back when the app removes it", async (t) => {
  const page = await visit(t, "/tickets", { recipe });
  await banner(page).waitFor();
  await page.evaluate(() => document.querySelector("maple-mock").remove());
  await button(page, "Edit").click();
  await box(page).waitFor();
});

test("it stays usable over modal dialogs, and Escape leaves them open", async (t) => {
  const page = await visit(t, "/tickets", { recipe });
  await banner(page).waitFor();
  await page.evaluate(() => {
    const dialog = (parent) => parent.appendChild(document.createElement("dialog"));
    const component = document.body.appendChild(document.createElement("div")).attachShadow({ mode: "open" });
    // Opened against their order in the document.
    globalThis.dialogs = [dialog(document.body), dialog(document.body)].reverse().concat(dialog(component));
  });
  async function useBox(parent) {
    await button(page, "Edit").click();
    await page.keyboard.type("stats");
    assert.equal(await box(page).getByRole("textbox").inputValue(), "stats");
    await page.keyboard.press("Escape");
    assert.equal(
      await page.locator("maple-mock").evaluate((host) => globalThis.dialogs.indexOf(host.parentNode)),
      parent,
    );
  }
  for (const index of [0, 1, 2]) {
    await page.evaluate((index) => globalThis.dialogs[index].showModal(), index);
    await useBox(index);
  }
  for (const index of [2, 1, 0]) {
    await page.evaluate((index) => globalThis.dialogs[index][index === 1 ? "remove" : "close"](), index);
    await useBox(index - 1);
  }
});

test("markup in a key stays text", async (t) => {
  const markup = "<img src=x><b>bold</b>";
  const page = await visit(t, "/tickets", {
    recipe: [{ key: `trpc:${markup}`, state: "error", query: { q: markup } }],
  });
  await button(page, "Edit").click();
  await shown(banner(page), markup);
  await shown(box(page), markup);
  assert.equal(await page.locator("maple-mock").locator("img, b").count(), 0);
});

test("createMockClient drives the mock with nothing drawn", async (t) => {
  const page = await visit(t, "/tickets");
  await shown(page, "137 tickets");
  await page.evaluate(await bundle(CLIENT));
  const seen = await page.evaluate(async (key) => {
    const { client } = globalThis;
    const refusal = (action) => {
      try {
        action();
      } catch (error) {
        return error.message;
      }
    };
    const early = refusal(() => client.open());
    client.start()();
    const stopped = client.getState();
    client.start();
    const stable = client.getState() === client.getState();
    const listed = new Promise((resolve) =>
      client.subscribe(() => client.getState().rows.some((row) => row.name === "/api/teams") && resolve()),
    );
    await fetch("/api/teams");
    await listed;
    client.pick(key, "many");
    client.modify(client.getState().rows.find((row) => row.key === key).id, "count", 12);
    return { early, stopped, stable, wrong: refusal(() => client.pick(key, "lots")) };
  }, TICKETS);
  assert.match(seen.early, /call start\(\)/);
  assert.match(seen.wrong, /^pick needs null or one of empty, error/);
  assert.deepEqual([seen.stopped, seen.stable], [undefined, true]);
  assert.equal(await page.locator("maple-mock").count(), 0);

  await reloading(page, () => page.evaluate(() => globalThis.client.apply()));
  await shown(banner(page), "many");
  await page.locator("tbody tr").nth(11).waitFor();
  assert.equal(await page.locator("tbody tr").count(), 12);
});

/** Takes the memory that the newest module has left, and types more than that into the box. */
async function trapOverlay(page) {
  await button(page, "Edit").click();
  await box(page)
    .getByRole("textbox")
    .evaluate((field) => {
      memories.at(-1).grow(65536 - memories.at(-1).buffer.byteLength / 65536);
      field.value = "x".repeat(4_000_000);
      field.dispatchEvent(new InputEvent("input", { composed: true }));
    });
  await box(page).waitFor({ state: "detached" });
}

test("after a trap a fresh overlay has the banner, and one that keeps trapping gives way to an alert", async (t) => {
  const page = await visit(t, "/tickets", { recipe, init: keepMemories });
  await shown(page, "No tickets here");
  await trapOverlay(page);
  await shown(banner(page), "GET /api/tickets");
  assert.equal(await page.locator("maple-mock").count(), 1);

  await page.evaluate(() => (performance.now = () => 0));
  await trapOverlay(page);
  await trapOverlay(page);
  await shown(page.getByRole("alert"), "This page may show mocked data");
  const save = () => fetch("/api/tickets", { method: "POST" }).catch((error) => error.name);
  assert.equal(await page.evaluate(save), "TypeError");
  assert.equal(await page.locator("maple-mock").count(), 0);
  await reloading(page, () => button(page, "Turn off").click());
  await shown(page, "137 tickets");
});

test("after a trap createMockClient has a fresh model, and tells its listeners", async (t) => {
  const page = await visit(t, "/tickets", { init: keepMemories });
  await shown(page, "137 tickets");
  await page.evaluate(await bundle(CLIENT));
  const filters = await page.evaluate(async () => {
    const { client } = globalThis;
    client.start();
    memories.at(-1).grow(65536 - memories.at(-1).buffer.byteLength / 65536);
    client.setFilter("x".repeat(4_000_000));
    await new Promise((resolve) => client.subscribe(resolve));
    const fresh = client.getState().filter;
    client.setFilter("stats");
    return [fresh, client.getState().filter];
  });
  assert.deepEqual(filters, ["", "stats"]);
});
