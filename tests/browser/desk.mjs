// The demo in Chromium, and the overlay's parts by the roles and names that are public.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before } from "node:test";
import { createRoute } from "../../pkg/route.js";
import { startDemo } from "../../www/serve.mjs";
import { fromRoot, launchChromium, mockLink, sendJson } from "../support/index.mjs";

export const TICKETS = "rest:GET /api/tickets";

/** Starts the demo and a browser for a test file. Gives `visit`, which opens a tab for one test. */
export function useDesk() {
  let demo, browser;
  before(async () => ([demo, browser] = await Promise.all([startDemo(), launchChromium()])));
  after(() => Promise.all([demo?.close(), browser?.close()]));

  /** The test fails if the page throws or breaks its CSP. */
  return async function visit(t, path, { recipe, init, ...options } = {}) {
    const context = await browser.newContext({ baseURL: demo.url, ...options });
    context.setDefaultTimeout(15_000);
    const page = await context.newPage();
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (line) => /Content Security|Trusted|same key/.test(line.text()) && errors.push(line.text()));
    t.after(async () => {
      await context.close();
      assert.deepEqual(errors, []);
    });
    if (init) await page.addInitScript(init);
    await page.goto(recipe ? mockLink(demo.url + path, recipe) : path);
    await page.locator("h1").waitFor();
    return page;
  };
}

export const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };
export const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());
export const box = (page) => page.getByRole("dialog", { name: "Maple Mock" });
export const banner = (page) => page.getByRole("status");
export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const callButton = (page, call) =>
  box(page).getByRole("button", { name: call }).and(page.locator("[aria-haspopup]"));
export const field = (page) => box(page).getByRole("textbox").first();
export const rowOf = (page, call) =>
  box(page)
    .getByRole("listitem")
    .filter({ has: page.getByRole("button", { name: call }) });
export const shown = (scope, text) => scope.getByText(text).first().waitFor();
export const hasFocus = (locator) => locator.evaluate((node) => node.getRootNode().activeElement === node);

export async function openBox(page) {
  await page.keyboard.press("m");
  await box(page).waitFor();
}

export async function pick(page, call, state) {
  await callButton(page, call).click();
  await page.getByRole("menuitemradio", { name: state }).click();
}

/** Runs an action and waits for the reload that it causes. */
export async function reloading(page, action) {
  await Promise.all([page.waitForEvent("load"), action()]);
}

/** Runs axe on the page, or on the part that `selector` names. */
export async function assertAccessible(page, selector = "html") {
  await page.evaluate(readFileSync(fromRoot("tests/node_modules/axe-core/axe.min.js"), "utf8"));
  const { violations } = await page.evaluate((selector) => globalThis.axe.run(selector, { preload: false }), selector);
  assert.deepEqual(
    violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.target} ${node.failureSummary}`)),
    [],
  );
}

/** A handler for `apps()` that gives Maple's own paths to a real route, and answers the rest from `api`. */
export function routed(options, api = {}) {
  const route = createRoute({ logger: { warn() {} }, ...options, mock: { preview: true, ...options.mock } });
  return async ({ method, url, path, headers, body }, response) => {
    if (!path.startsWith("/api/maple/")) return sendJson(response, api[path] ?? { ok: true });
    const init = { method, headers, body: body.length ? body : undefined };
    const answer = await route(new Request(`http://${headers.host}${url}`, init));
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(Buffer.from(await answer.arrayBuffer()));
  };
}
export const ROUTE = '{ route: "/api/maple" }';
