// mockHandlers in a browser, behind MSW's service worker. tests/hosts has it in Vitest.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { it } from "node:test";
import { bundle, fromRoot, launchChromium, sendHtml, sendJson, sendScript, serve } from "../support/index.mjs";

it("reshapes a fixture and the network, and keeps a failed write from the server", async (t) => {
  const script = await bundle(
    `import { mockHandlers } from "@maple-kit/mock/msw";
    import { http, HttpResponse } from "msw";
    import { setupWorker } from "msw/browser";
    const calls = [["GET /fixture", "one"], ["GET /real", "empty"], ["POST /real", "error"]];
    const recipe = { version: 2, calls: calls.map(([call, state]) => ({ key: "rest:" + call, state })) };
    const fixture = http.get("/fixture", () => HttpResponse.json([{ id: 1 }, { id: 2 }]));
    globalThis.started = setupWorker(...mockHandlers(recipe), fixture).start({ quiet: true }).then(() => {});`,
    { nodePaths: [fromRoot("tests/node_modules")] },
  );
  const worker = readFileSync(fromRoot("tests/node_modules/msw/lib/mockServiceWorker.js"));
  const server = await serve(({ path }, response) => {
    if (path === "/") return sendHtml(response, '<script src="/app.js"></script>');
    if (path.endsWith(".js")) return sendScript(response, path === "/app.js" ? script : worker);
    return sendJson(response, [{ id: 7 }]);
  });
  const browser = await launchChromium();
  t.after(() => browser.close().then(server.close));
  const page = await browser.newPage();
  await page.goto(server.origin);
  const answers = await page.evaluate(async () => {
    await globalThis.started;
    const json = async (path) => (await fetch(path)).json();
    return [await json("/fixture"), await json("/real"), (await fetch("/real", { method: "POST" })).status];
  });
  assert.deepEqual(answers, [[{ id: 1 }], [], 500]);
  const reached = server.requests.filter(({ path }) => path !== "/" && !path.endsWith(".js"));
  assert.deepEqual(
    reached.map(({ method, url }) => `${method} ${url}`),
    ["GET /real"],
  );
});
