// A blank page with the mock installed, in front of an API that a test writes.
import { after, before } from "node:test";
import { launchChromium } from "./browser.mjs";
import { mockLink } from "./link.mjs";
import { sendHtml, sendJson, sendScript, serve } from "./server.mjs";

/** The handle, as an expression for `page.evaluate`; pages also have it as `mock`. */
export const HANDLE = 'globalThis[Symbol.for("@maple-kit/mock.installed")]';

/** Fetches in a page, and gives the status and JSON, or the name of the error. */
const call = (page, url, init) =>
  page.evaluate(
    ([url, init]) =>
      fetch(url, init).then(
        async (response) => ({ status: response.status, body: await response.json() }),
        (error) => error.name,
      ),
    [url, init],
  );

/**
 * Starts Chromium for a test file, and gives `open(t, options)`, which opens a page for one test:
 * - `api`: answers by path, each a JSON value or a `(request, response)` handler; or one handler for all
 * - `calls`: the recipe's calls, if a mock is on; `at`: the page's path
 * - `options`: for `installMock`, as source text; `script`: the app, which replaces /script.js
 * - `html`, `headers`: the page's own; `init`: runs before anything in it
 */
export function apps() {
  let browser;
  before(async () => (browser = await launchChromium()));
  after(() => browser.close());

  return async (t, { api = {}, calls, at = "/", options, script, html = "", headers, init } = {}) => {
    const server = await serve((request, response) => {
      if (request.path === "/app.js") return sendScript(response, script);
      if (request.path === "/options.js") {
        return sendScript(response, `globalThis.mock = ${HANDLE}; mock?.configure(${options ?? "{}"})`);
      }
      if (request.method === "GET" && request.headers["sec-fetch-dest"] === "document") {
        const scripts = `<script src="/${script ? "app" : "script"}.js"></script><script src="/options.js"></script>`;
        return sendHtml(response, `<title>App</title>${scripts}${html}`, 200, headers);
      }
      const answer = typeof api === "function" ? api : (api[request.path] ?? { ok: true });
      return typeof answer === "function" ? answer(request, response) : sendJson(response, answer);
    });
    const context = await browser.newContext();
    t.after(() => context.close().then(server.close));
    const page = await context.newPage();
    page.setDefaultTimeout(15_000);
    const [warnings, errors] = [[], []];
    page.on("console", (message) => message.type() === "warning" && warnings.push(message.text()));
    page.on("pageerror", (error) => errors.push(error.message));
    if (init) await page.addInitScript(init);
    /** Loads a path of the app, with these calls mocked. */
    const visit = (mocked, path = at) =>
      page.goto(mocked ? mockLink(server.origin + path, mocked) : server.origin + path);
    await visit(calls);
    return {
      page,
      server,
      visit,
      warnings,
      errors,
      /** What reached the API, as "METHOD url". */
      reached: () =>
        server.requests
          .filter(({ method, headers }) => method !== "GET" || headers["sec-fetch-dest"] === "empty")
          .map(({ method, url }) => `${method} ${url}`),
      call: (url, init) => call(page, url, init),
      /** Opens a path or a link in another tab, of this browser or with `fresh` of another. */
      async tab(address, fresh) {
        const owner = fresh ? await browser.newContext() : context;
        if (fresh) t.after(() => owner.close());
        const other = await owner.newPage();
        other.setDefaultTimeout(15_000);
        await other.goto(new URL(address, server.origin).href);
        return { page: other, call: (url, init) => call(other, url, init) };
      },
      report: () => page.evaluate(`${HANDLE}.report()`),
      snapshot: () => page.evaluate(`${HANDLE}.snapshot()`),
    };
  };
}
