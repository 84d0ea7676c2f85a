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
  await button(comment(page, markup), "Resolve").click();
  await button(comment(page, markup), "Reopen").click();
  await shown(box(page), "Reopened.");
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

test("a draft stays with its page, where a second reviewer finds it and replays its 14 KB mock", async (t) => {
  const { page, tab } = await open(t, { api: routed({ store: memoryStore() }), options: ROUTE, at: "/orders" });
  const many = Array.from({ length: 250 }, (_, at) => ({ key: `rest:GET /api/a-long-name-${at}x`, state: "error" }));
  await page.evaluate((calls) => globalThis.mock.apply({ version: 2, calls }, { reload: false }), many);
  await openComments(page);
  await text(page).fill("Every panel fails");
  await page.goto(new URL("/team", page.url()).href);
  await openComments(page);
  await shown(box(page), "Stored with /orders, where you wrote it");
  await button(page, "Send comment").click();
  await shown(comment(page, "Every panel fails"), "/orders");
  await shown(box(page), "No comments yet.");

  const { page: second } = await tab("/orders", true);
  await openBox(second);
  await shown(button(second, "Comment"), "1");
  await second.goto(new URL("/team", page.url()).href);
  await openComments(second);
  await reloading(second, () => button(comment(second, "Every panel fails"), "Replay").click());
  await shown(banner(second), /and 24\d more/);
  assert.equal(new URL(second.url()).pathname, "/orders");
});

test("a screenshot comes by file or by drop, and one over the host's body limit is compressed", async (t) => {
  const route = routed({ store: memoryStore(), media: memoryMedia() });
  const api = (request, response) =>
    request.body.length > 4_500_000 ? response.writeHead(413).end() : route(request, response);
  const { page } = await open(t, { api, options: ROUTE });
  await openComments(page);
  const choose = page.getByLabel("Add a screenshot");
  await choose.setInputFiles({ name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("x") });
  await shown(box(page), "A screenshot must be a PNG");
  await choose.setInputFiles({ name: "shot.png", mimeType: "image/png", buffer: await page.screenshot() });
  await button(page, "Remove the screenshot").click();

  const dataTransfer = await page.evaluateHandle(async () => {
    const [canvas, noise] = [new OffscreenCanvas(1100, 1100), new ImageData(1100, 1100)];
    noise.data.forEach((_, at) => (noise.data[at] = at % 4 === 3 ? 255 : Math.random() * 256));
    canvas.getContext("2d").putImageData(noise, 0, 0);
    const dropped = new DataTransfer();
    dropped.items.add(new File([await canvas.convertToBlob()], "shot.png", { type: "image/png" }));
    return dropped;
  });
  await text(page).dispatchEvent("drop", { dataTransfer });
  await shown(box(page), /Screenshot · [34]\d{3} KB/);
  await send(page, "Noisy");
  await shown(box(page), "Comment sent, with its screenshot compressed.");
  await page.getByRole("link", { name: "Screenshot" }).waitFor();
});
