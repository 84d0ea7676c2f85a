// The example in www/next, built as a preview and for production.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { HANDLE } from "../support/app.mjs";
import { launchChromium, mockLink } from "../support/index.mjs";
import { cwd, deploy } from "./next-app.mjs";
import { traces } from "./support.mjs";

const MANY = [{ key: "rest:GET /api/orders", state: "many" }];
const INVOICES = "rest:GET /api/invoices";
const FROM_SCHEMA = "refunded_in_part";

const browser = await launchChromium();
after(() => browser.close());

/** A page in a browser profile of its own. */
async function open(t, url) {
  const page = await browser.newPage();
  t.after(() => page.close());
  await page.goto(url);
  return page;
}

const shows = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();
const heading = (page) => page.locator("main > h1").textContent();
const button = (page, name) => page.getByRole("button", { name });
const banner = (page, hasText) => page.getByRole("status").filter({ hasText });

async function choose(page, call, state) {
  await page.keyboard.press("m");
  await button(page, call).click();
  await page.getByRole("menuitemradio", { name: state }).click();
  await button(page, "Apply").click();
}

describe("a preview", () => {
  let origin, stop;
  before(async () => ({ origin, stop } = await deploy({ PREVIEW: "1" })));
  after(() => stop());
  const invoices = (recipe) => (recipe ? mockLink(`${origin}/invoices`, recipe) : `${origin}/invoices`);
  const reminders = async () => (await (await fetch(`${origin}/api/invoices`)).json()).reminders;

  async function shortLink(path, calls) {
    const body = JSON.stringify({ version: 2, calls });
    const { id } = await (await fetch(`${origin}/api/maple/mock/recipes`, { method: "POST", body })).json();
    return `${origin}${path}?maple-mock-id=${id}`;
  }

  it("opens a short link, within the schema that only the server has", async (t) => {
    assert.equal(await heading(await open(t, await shortLink("/", MANY))), "Orders: 25");
    const scripts = traces(join(cwd, ".next/static"), FROM_SCHEMA);
    assert.notDeepEqual(scripts, []);
    assert.ok(scripts.every((file) => !readFileSync(join(cwd, ".next/static", file)).includes(FROM_SCHEMA)));
  });

  it("lists the server's call, empties it for this reviewer alone, and turns off", async (t) => {
    const page = await open(t, invoices());
    await page.keyboard.press("m");
    await page
      .getByRole("listitem")
      .filter({ hasText: "/api/invoices" })
      .getByText("server", { exact: true })
      .waitFor();
    await page.keyboard.press("m");
    await choose(page, "GET /api/invoices", "empty");
    await shows(page, "Nothing is owed.");
    await page.waitForFunction(`${HANDLE}.report()[0].note === "2 to 0 items"`);
    assert.equal(await heading(await open(t, invoices())), "Invoices: 2");
    await button(page, "Turn off").click();
    await shows(page, "Invoices: 2");
    assert.deepEqual(await page.context().cookies(), []);
  });

  it("renders the error page under error, and still says that the call was hit", async (t) => {
    const page = await open(t, invoices());
    await choose(page, "GET /api/invoices", "error");
    await shows(page, "The invoices could not be loaded");
    await page.waitForFunction(`${HANDLE}.report()[0].effect === "answered"`);
    await button(page, "Turn off").click();
    await shows(page, "Invoices: 2");
  });

  it("learns the server's call from a navigation that loads no document", async (t) => {
    const page = await open(t, origin);
    await shows(page, "Orders: 3");
    await page.getByRole("link", { name: "Invoices" }).click();
    await shows(page, "Invoices: 2");
    await choose(page, "GET /api/invoices", "one");
    await shows(page, "Invoices: 1");
  });

  it("opens a link in its first render, and a short link after one reload", async (t) => {
    const calls = [{ key: INVOICES, state: "empty" }];
    assert.match(await (await fetch(invoices(calls))).text(), /Nothing is owed/);
    await shows(await open(t, await shortLink("/invoices", calls)), "Nothing is owed.");
  });

  it("asks before a server action on a page that the server changed", async (t) => {
    const sent = await reminders();
    const page = await open(t, invoices([{ key: INVOICES, state: "empty" }]));
    await page.waitForLoadState("networkidle");
    await button(page, "Send a reminder").click();
    await button(page, "Block").waitFor();
    assert.equal(await reminders(), sent);
    await page.getByRole("button", { name: "Send", exact: true }).click();
    await shows(page, `Reminders sent: ${sent + 1}.`);
    assert.equal(await heading(page), "Invoices: 0");
  });

  it("fails a server action's own write without sending it", async (t) => {
    const sent = await reminders();
    const page = await open(t, invoices([{ key: "rest:POST /api/invoices", state: "error" }]));
    // The server has never made this call, and from here on it has only the cookie.
    await page.waitForFunction(() => document.cookie);
    await page.goto(invoices(), { waitUntil: "networkidle" });
    await button(page, "Send a reminder").click();
    await shows(page, "The invoices could not be loaded");
    assert.equal(await reminders(), sent);
  });

  it("ends loading by itself, so that a page with no Suspense can be turned off", async (t) => {
    const page = await open(t, invoices([{ key: INVOICES, state: "loading" }]));
    await page.waitForFunction(`${HANDLE}.report()[0].note === "on the server, for 10 s"`);
    assert.equal(await heading(page), "Invoices: 2");
    await Promise.all([page.waitForEvent("load"), button(page, "Turn off").click()]);
    assert.equal(page.url(), invoices());
  });

  it("lists a flag that only the server reads, and sets it", async (t) => {
    const page = await open(t, invoices());
    await page.keyboard.press("m");
    await button(page, /^Flags/).click();
    await page.getByRole("group", { name: "late-fees" }).getByRole("button", { name: "On" }).click();
    await button(page, "Apply").click();
    await shows(page, "Late invoices now carry a fee");
    await banner(page, "1 flag set").waitFor();
  });

  it("shows the page as another role at once", async (t) => {
    const page = await open(t, invoices());
    await page.keyboard.press("m");
    await button(page, "clerk").click();
    await shows(page, "Robin, clerk.");
    await banner(page, "Showing as clerk. The server still acts as you.").waitFor();
    assert.equal(await button(page, "Send a reminder").count(), 0);
  });
});

it("leaves no trace in a production build, on the server either", async (t) => {
  const { origin, stop } = await deploy({ PREVIEW: "" });
  t.after(stop);
  // The cache holds the type check's list of files, and is not deployed.
  assert.deepEqual(
    traces(join(cwd, ".next"), FROM_SCHEMA, (file) => file.startsWith("cache")),
    [],
  );
  assert.equal(await heading(await open(t, mockLink(origin, MANY))), "Orders: 3");
  assert.equal(
    await heading(await open(t, mockLink(`${origin}/invoices`, [{ key: INVOICES, state: "empty" }]))),
    "Invoices: 2",
  );
  assert.equal((await fetch(`${origin}/api/maple/mock/calls`)).status, 404);
});
