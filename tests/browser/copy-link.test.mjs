// Copy link beside a route that stores recipes, one that hangs and none; and a short link that fails.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  banner,
  box,
  button,
  CLIPBOARD,
  clipboard,
  field,
  openBox,
  pick,
  reloading,
  shown,
  TICKETS,
  useDesk,
} from "./desk.mjs";

const visit = useDesk();
const ID = "0123456789abcdef".repeat(2);
const RECIPE = { version: 2, calls: [{ key: TICKETS, state: "empty" }] };

/** A page with a draft to copy, and the methods of its requests to the route. */
async function drafted(t) {
  const page = await visit(t, "/tickets", CLIPBOARD);
  const methods = [];
  page.on("request", (request) => request.url().includes("/mock/recipes") && methods.push(request.method()));
  await openBox(page);
  await pick(page, "GET /api/tickets", "empty");
  return { page, methods };
}

async function copyLink(page, said) {
  await button(page, "Copy link").click();
  await shown(box(page), said);
  return clipboard(page);
}

test("a route that stores recipes gives a short link", async (t) => {
  const { page, methods } = await drafted(t);
  let stored;
  await page.route("**/api/maple/mock/recipes", (route) => {
    stored = route.request().postDataJSON();
    return route.fulfill(stored ? { json: { id: ID } } : { status: 405, json: { error: "Use POST" } });
  });
  assert.ok((await copyLink(page, "Short link copied.")).endsWith(`/tickets?maple-mock-id=${ID}`));
  assert.deepEqual([methods, stored], [["GET", "POST"], RECIPE]);
});

test("a backend that is not Maple's is asked once and never posted to", async (t) => {
  const { page, methods } = await drafted(t);
  assert.match(await copyLink(page, /^Link copied/), /\?maple-mock=/);
  await pick(page, "GET /api/tickets", "many");
  assert.match(await copyLink(page, /^Link copied/), /\?maple-mock=/);
  assert.deepEqual(methods, ["GET"]);
});

test("a route that never answers gives the long link", async (t) => {
  const { page } = await drafted(t);
  await page.route("**/api/maple/mock/recipes", () => {});
  assert.match(await copyLink(page, /^Link copied/), /\?maple-mock=/);
});

test("Copy link and Apply, clicked while a sentence is being planned, wait for it", async (t) => {
  const { page } = await drafted(t);
  await field(page).fill("tickets fail");
  const link = new URL(await copyLink(page, /^Link copied/));
  assert.match(Buffer.from(link.searchParams.get("maple-mock"), "base64url").toString(), /"state":"error"/);

  await page.reload();
  await shown(page, "137 tickets");
  await openBox(page);
  await field(page).fill("no tickets");
  await reloading(page, () => button(page, "Apply").click());
  await shown(page, "No tickets here");
});

test("a short link that fails says that the data is real, until Retry loads it", async (t) => {
  const page = await visit(t, `/tickets?maple-mock-id=${ID}`);
  const alert = page.getByRole("alert");
  await shown(alert, "The shared mock could not be loaded. The page's own calls get real data");
  await shown(page, "137 tickets");
  assert.deepEqual(await alert.getByRole("button").allTextContents(), ["Turn off", "Retry"]);
  await page.route(`**/api/maple/mock/recipes/${ID}`, (route) => route.fulfill({ json: RECIPE }));
  await reloading(page, () => button(alert, "Retry").click());
  await shown(page, "No tickets here");
  await shown(banner(page), "GET /api/tickets");
});
