// The quicker ways through the box: Search all, the bracket keys, no reload, Paste, touch, and the chip.
import assert from "node:assert/strict";
import { test } from "node:test";
import { apps } from "../support/app.mjs";
import { until } from "../support/index.mjs";
import {
  assertAccessible,
  banner,
  box,
  button,
  callButton,
  CLIPBOARD,
  field,
  hasFocus,
  openBox,
  pick,
  reloading,
  ROUTE,
  routed,
  rowOf,
  shown,
  TICKETS,
  useDesk,
} from "./desk.mjs";

const [open, visit] = [apps(), useDesk()];

const get = { get: { responses: { 200: { content: { "application/json": { schema: { type: "array" } } } } } } };
const names = ["orders/{id}", ...[..."abcdefghijklmnopqrstuvwxyz"].map((letter) => `list-${letter}`)];
const document = { openapi: "3.1.0", paths: Object.fromEntries(names.map((name) => [`/api/${name}`, get])) };

test("Search all reaches other routes and the documents, and Escape comes back out in order", async (t) => {
  const api = routed({ mock: { schemas: [{ document }] } });
  const { page, call, reached } = await open(t, { api, options: ROUTE, at: "/before" });
  await call("/api/earlier");
  await page.evaluate(() => history.pushState(null, "", "/now"));
  await call("/api/orders/7");
  await openBox(page);
  await shown(rowOf(page, "/api/orders/:id"), "supplied shape");
  assert.ok(!reached().some((request) => request.includes("/mock/calls")));

  await button(page, "Search all").click();
  await shown(rowOf(page, "/api/earlier"), "another route");
  await shown(rowOf(page, "/api/list-a"), "OpenAPI");
  assert.equal(await callButton(page, "GET").count(), 20);
  await assertAccessible(page, "maple-mock");
  await button(page, "Show more").click();
  await callButton(page, "/api/list-z").waitFor();
  assert.equal(await callButton(page, "/api/orders/").count(), 1);

  await page.getByRole("textbox", { name: "Search all calls" }).fill("LIST-Y");
  await pick(page, "/api/list-y", "one");
  await callButton(page, "/api/list-y").click();
  await page.keyboard.press("Escape");
  await button(page, "Cancel").waitFor();
  await page.keyboard.press("Escape");
  assert.ok(await hasFocus(button(page, "Search all")));
  await shown(rowOf(page, "/api/list-y"), "added");
  assert.equal(await callButton(page, "GET").count(), 2);
  await page.keyboard.press("Escape");
  assert.equal(await box(page).count(), 0);
});

test("the brackets step the focused call, and one pick sets everything on the page", async (t) => {
  const page = await visit(t, "/tickets");
  await shown(page, "137 tickets");
  await openBox(page);
  await callButton(page, "GET /api/stats").focus();
  for (const key of "]]]][") await page.keyboard.press(key);
  assert.ok(await hasFocus(callButton(page, "GET /api/stats: forbidden")));
  await pick(page, "Everything on this page", "empty");
  await callButton(page, "GET /api/tickets, set by Everything: empty").waitFor();
  await reloading(page, () => button(page, "Apply").click());
  await shown(page, "No tickets here");
});

test("a save can be failed and mended without losing the form", async (t) => {
  const page = await visit(t, "/new");
  await page.getByLabel("What happened").fill("It broke.");
  await page.getByLabel("Subject").fill("Help");
  async function saveUnder(state, press) {
    await page.locator("h1").click();
    await openBox(page);
    await pick(page, "any:writes", state);
    await button(page, press).click();
    await shown(box(page), "In force from the page's next request.");
    await page.keyboard.press("Escape");
    await page.getByLabel("Subject").press("Enter");
  }
  await saveUnder("offline", "Apply");
  await shown(page, "We can't reach the server");
  await shown(banner(page), "All writes");
  await saveUnder("error", "Use without reload");
  await page.getByText("We can't reach the server").waitFor({ state: "detached" });
  await button(banner(page), "Turn off").click();
  await page.getByLabel("Subject").press("Enter");
  await shown(page, "Ticket 2138");
  assert.equal(await banner(page).count(), 0);
});

test("Paste recipe reads the clipboard, and the field takes a paste where it cannot", async (t) => {
  const page = await visit(t, "/tickets", CLIPBOARD);
  const copy = (state) =>
    page.evaluate(
      (text) => navigator.clipboard.writeText(text),
      JSON.stringify({ version: 2, calls: [{ key: TICKETS, state }] }, null, 2),
    );
  await openBox(page);
  await copy("many");
  await button(page, "Paste recipe").click();
  await callButton(page, "GET /api/tickets: many").waitFor();

  await page.evaluate(() => delete Clipboard.prototype.readText);
  await copy("one");
  await button(page, "Paste recipe").click();
  await shown(box(page), "Paste a recipe or a link into the field above.");
  await page.keyboard.press("ControlOrMeta+v");
  await callButton(page, "GET /api/tickets: one").waitFor();
  assert.equal(await field(page).inputValue(), "");
});

const launcher = (page) => button(page, "Open Maple Mock");

test("a touch screen has a launcher, which opens the box without a keyboard", async (t) => {
  const phone = await visit(t, "/tickets", { hasTouch: true, isMobile: true, viewport: { width: 390, height: 780 } });
  await launcher(phone).tap();
  assert.ok(await hasFocus(box(phone)));
  await button(phone, "Close").tap();
  await launcher(phone).waitFor();
});

test("a mouse has a launcher too, which can be hidden for the tab, and Alt+M works in the box's field", async (t) => {
  const page = await visit(t, "/tickets");
  await openBox(page);
  await page.keyboard.press("Alt+m");
  await launcher(page).click();
  assert.equal(await field(page).inputValue(), "");
  await page.keyboard.press("Escape");
  await launcher(page).hover();
  await assertAccessible(page);
  await button(page, "Hide the Maple Mock launcher").click();
  assert.equal(await launcher(page).count(), 0);
  await page.reload();
  await openBox(page);
  await page.keyboard.press("Escape");
  assert.equal(await launcher(page).count(), 0);
});

test("Alt+M opens the box from a field of the page's, and a mouse brings the launcher by moving", async (t) => {
  const { page } = await open(t, { html: '<input type="search" autofocus>' });
  const search = page.getByRole("searchbox");
  await search.press("Alt+m");
  await box(page).waitFor();
  assert.equal(await search.inputValue(), "");
  await page.reload();
  await until(() => page.mouse.move(Math.random() * 99, 9).then(() => launcher(page).count()));
});

test("the banner folds to a chip, and is whole again after a reload", async (t) => {
  const page = await visit(t, "/tickets", { recipe: [{ key: TICKETS, state: "empty" }] });
  await button(page, "Fold the banner").press("Enter");
  assert.equal(await banner(page).textContent(), "Mock on");
  assert.ok(await hasFocus(button(page, "Mock on")));
  await assertAccessible(page);
  await page.keyboard.press("Escape");
  await button(page, "Mock on").click();
  await button(page, "Fold the banner").click();
  await page.reload();
  await button(page, "Turn off").waitFor();
});

test("a dialog that traps the focus by script leaves the box usable", async (t) => {
  const page = await visit(t, "/tickets");
  await page.evaluate(() => {
    const dialog = document.body.appendChild(Object.assign(document.createElement("div"), { role: "dialog" }));
    const inside = dialog.appendChild(Object.assign(document.createElement("button"), { textContent: "Inside" }));
    inside.focus();
    document.addEventListener("focusout", (event) => dialog.contains(event.relatedTarget) || inside.focus());
    document.addEventListener("focusin", (event) => dialog.contains(event.target) || inside.focus(), true);
    document.addEventListener("click", (event) => dialog.contains(event.target) || event.stopPropagation(), true);
  });
  await openBox(page);
  await page.keyboard.type("stats");
  await pick(page, "GET /api/stats", "error");
  assert.equal(await field(page).inputValue(), "stats");
  await page.keyboard.press("Escape");
  assert.ok(await hasFocus(button(page, "Inside")));
});
