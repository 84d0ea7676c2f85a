// Comments, written in the box and kept by a real route.
import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryMedia, memoryStore } from "../../pkg/testing.js";
import { apps } from "../support/app.mjs";
import { assertAccessible, banner, box, button, openBox, reloading, ROUTE, routed, shown } from "./desk.mjs";

const open = apps();
const calls = [{ key: "rest:GET /api/orders", state: "empty" }];
const text = (page) => page.getByRole("textbox", { name: "Your comment" });
const comment = (page, words) => box(page).getByRole("listitem").filter({ hasText: words });

async function openComments(page) {
  await openBox(page);
  await button(page, "Comment").click();
}

async function send(page, words) {
  await text(page).fill(words);
  await page.keyboard.press("Control+Enter");
  await comment(page, words).waitFor();
}

test("a comment keeps its mock: Replay brings it back, or turns it off, and Resolve closes it", async (t) => {
  const api = routed({ store: memoryStore() });
  const { page, visit } = await open(t, { api, options: ROUTE, at: "/orders#top" });
  const markup = "<img src=x> **real**";
  await openComments(page);
  await send(page, markup);
  assert.equal(await page.locator("maple-mock").locator("img").count(), 0);

  await visit(calls);
  await openComments(page);
  await send(page, "Nothing tells me why it is empty");
  await shown(comment(page, "Nothing tells"), /1280×720.*GET \/api\/orders empty/);
  await assertAccessible(page, "maple-mock");
  await reloading(page, () => button(comment(page, markup), "Replay").click());
  assert.equal(await page.evaluate("mock.current()"), undefined);

  await openComments(page);
  await reloading(page, () => button(comment(page, "Nothing tells"), "Replay").click());
  await shown(banner(page), "GET /api/orders");
  await openComments(page);
  await button(comment(page, "Nothing tells"), "Resolve").click();
  await shown(comment(page, "Nothing tells"), "resolved");
  await page.keyboard.press("Escape");
  assert.equal(await button(page, "Comment").textContent(), "Comment1");

  await page.evaluate(() => history.pushState(null, "", "/elsewhere"));
  await button(page, "Comment").click();
  await shown(box(page), "No comments yet.");
});

test("a draft and its screenshot outlive a lost answer and a reload, and are stored once", async (t) => {
  const route = routed({ store: memoryStore(), media: memoryMedia() });
  let lose = true;
  const api = (request, response) =>
    route(
      request,
      lose && request.method === "POST"
        ? { writeHead: () => ({ end: () => response.writeHead(504).end() }) }
        : response,
    );
  const { page } = await open(t, { api, options: ROUTE });
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await openComments(page);
  await page.evaluate(async () => {
    const canvas = new OffscreenCanvas(40, 30);
    canvas.getContext("2d").fillRect(0, 0, 20, 20);
    await navigator.clipboard.write([new ClipboardItem({ "image/png": canvas.convertToBlob() })]);
  });
  await page.keyboard.type("Clipped");
  await page.keyboard.press("ControlOrMeta+v");
  await shown(box(page), "Screenshot · 1 KB");
  await button(page, "Send comment").click();
  await shown(box(page), "Not sent, and kept here. The server answered 504.");

  lose = false;
  await page.reload();
  await openComments(page);
  await shown(box(page), "Screenshot · 1 KB");
  assert.equal(await text(page).inputValue(), "Clipped");
  await button(page, "Send comment").click();
  await shown(box(page), "Comment sent.");
  assert.equal(await comment(page, "Clipped").count(), 1);
  const image = await page.request.get(
    await page.getByRole("link", { name: "Screenshot" }).evaluate((link) => link.href),
  );
  assert.equal((await image.body()).readUInt32BE(16), 40);

  await page.reload();
  await openComments(page);
  assert.deepEqual([await text(page).inputValue(), await page.locator("canvas").count()], ["", 0]);
});

test("with no store there is no Comment, and a route that the host did not name is asked only on a click", async (t) => {
  const named = await open(t, { api: routed({}), options: ROUTE });
  await openBox(named.page);
  await button(named.page, "Comment").waitFor({ state: "detached" });

  const { page, reached } = await open(t);
  await openBox(page);
  assert.deepEqual(reached(), []);
  await button(page, "Comment").click();
  await shown(box(page), "This preview keeps no comments");
  await text(page).fill("Hello");
  assert.ok(await button(page, "Send comment").isDisabled());
});
