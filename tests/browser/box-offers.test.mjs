// Correcting, from the box, which list a state reshapes and what its items are known by.
import assert from "node:assert/strict";
import { test } from "node:test";
import { apps, HANDLE } from "../support/app.mjs";
import { banner, box, button, openBox, shown } from "./desk.mjs";

const open = apps();
const key = "rest:GET /api/board";
const cards = [1, 2].map((id) => ({ id, seat: `A${id}`, lane: "todo" }));
const board = {
  cards,
  total: 2,
  page: 1,
  meta: { took: 3 },
  owner: { teams: [{ id: 7 }, { id: 8 }] },
  lanes: ["todo"],
};

test("the note names the list that changed, and Details offers the others and the ids", async (t) => {
  const app = await open(t, { api: { "/api/board": board } });
  const { page } = app;
  await page.evaluate(`${HANDLE}.apply({ version: 2, calls: [{ key: "${key}", state: "one" }] }, { reload: false })`);
  await app.call("/api/board");
  await banner(page).waitFor();
  await openBox(page);
  await shown(box(page), "cards: 2 to 1 item");
  await button(page, "Details").click();
  await button(page, "seat").waitFor();
  assert.deepEqual(await page.locator(".offers button").allTextContents(), [
    "cards",
    "owner.teams",
    "lanes",
    "id",
    "seat",
  ]);

  await button(page, "lanes").click();
  await button(page, "seat").click();
  const typed = (label) => page.getByLabel(label, { exact: true }).inputValue();
  assert.deepEqual([await typed("List"), await typed("Id")], ["lanes", "seat"]);
});
