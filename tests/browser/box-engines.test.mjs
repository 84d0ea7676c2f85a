// The box's main path by real clicks and keys, in the browser that SUITE_BROWSER names.
import assert from "node:assert/strict";
import { test } from "node:test";
import { sendHtml, sendJson, serve, until } from "../support/index.mjs";
import { drivers } from "../transparency/drivers.mjs";

const PAGE = `<!doctype html><script src="/script.js"></script><h1></h1><textarea></textarea><script>
  fetch("/api/orders").then((answer) => answer.json()).then((orders) => {
    document.querySelector("h1").textContent = orders.length + " orders";
  });
</script>`;

/** In the page: the middle of the first element that matches and has the text, in the page or in the overlay. */
function middle(selector, text) {
  const roots = [document, document.querySelector("maple-mock")?.shadowRoot];
  const matches = roots.flatMap((root) => [...(root?.querySelectorAll(selector) ?? [])]);
  const found = matches.find((one) => (one.getAttribute("aria-label") ?? one.textContent).includes(text));
  const { x, y, width, height } = found?.getBoundingClientRect() ?? {};
  return width ? [Math.round(x + width / 2), Math.round(y + height / 2)] : null;
}

test("pick, Apply, Copy link, Turn off, paste the link, and copy a sentence", { timeout: 90_000 }, async (t) => {
  const server = await serve(({ path }, response) =>
    path === "/orders" ? sendHtml(response, PAGE) : sendJson(response, [{ id: 1 }, { id: 2 }, { id: 3 }]),
  );
  const browser = await drivers[process.env.SUITE_BROWSER ?? "chromium"]();
  t.after(() => browser.close().then(server.close));
  async function find(selector, text = "") {
    let point;
    // An evaluation fails while the page reloads.
    const look = () => browser.evaluate(`(${middle})(...${JSON.stringify([selector, text])})`).catch(() => null);
    await until(async () => (point = await look())).catch(() => assert.fail(`There is no ${selector} with "${text}"`));
    return point;
  }
  const click = async (selector, text) => browser.click(...(await find(selector, text)));
  async function copiedLink() {
    await click("button", "Copy link");
    await find(".notice", "Link copied.");
    await click("textarea");
    await browser.press("Control", "v");
    const pasted = () => browser.evaluate("document.querySelector('textarea').value");
    await until(pasted);
    return pasted();
  }

  await browser.open(`${server.origin}/orders`);
  await find("h1", "3 orders");
  await click("h1");
  await browser.press("m");
  await click("[aria-haspopup]", "GET /api/orders");
  await click("[role=menuitemradio]", "one");
  await click("button", "Apply");
  await find("h1", "1 orders");
  await find("[role=status]", "GET /api/orders");

  await click("button", "Edit");
  assert.match(await copiedLink(), /\/orders\?maple-mock=/);
  await click("[role=status] button", "Turn off");
  await find("h1", "3 orders");

  await click("h1");
  await browser.press("m");
  await find("[role=dialog]");
  await browser.press("Control", "v");
  await find("[aria-haspopup]", "GET /api/orders: one");

  await browser.evaluate("document.querySelector('textarea').value = ''");
  for (const key of "no orders") await browser.press(key);
  await browser.open(await copiedLink());
  await find("h1", "0 orders");
});
