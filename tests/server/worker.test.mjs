// mockHandlers behind MSW's service worker, in the browser that SUITE_BROWSER names. tests/hosts has it in Vitest.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { it } from "node:test";
import { bundle, fromRoot, sendHtml, sendJson, sendScript, serve } from "../support/index.mjs";
import { drivers } from "../transparency/drivers.mjs";

const APP = `import { mockHandlers } from "@maple-kit/mock/msw";
  import { http, HttpResponse } from "msw";
  import { setupWorker } from "msw/browser";
  const calls = [["GET /api/fixture", "one"], ["GET /api/real", "empty"], ["POST /api/real", "error"]];
  const recipe = { version: 2, calls: calls.map(([call, state]) => ({ key: "rest:" + call, state })) };
  const fixture = http.get("/api/fixture", () => HttpResponse.json([{ id: 1 }, { id: 2 }]));
  const json = async (path) => (await fetch(path)).json();
  setupWorker(...mockHandlers(recipe, { ignore: "/report" }), fixture)
    .start({ quiet: true })
    .then(async () => [await json("/api/fixture"), await json("/api/real"), (await fetch("/api/real", { method: "POST" })).status])
    .then(async (answers) => [...answers, await fetch("/api/real", { method: "PUT", body: "[]" }).catch((error) => error.name)])
    .catch(String)
    .then((answers) => fetch("/report", { method: "POST", body: JSON.stringify(answers) }));`;

it("reshapes a fixture and the network, and keeps writes from the server", { timeout: 90_000 }, async (t) => {
  const script = await bundle(APP, { nodePaths: [fromRoot("tests/node_modules")] });
  const worker = readFileSync(fromRoot("tests/node_modules/msw/lib/mockServiceWorker.js"));
  let report;
  const reported = new Promise((resolve) => (report = resolve));
  const server = await serve(({ path, body }, response) => {
    if (path === "/") return sendHtml(response, '<script src="/app.js"></script>');
    if (path.endsWith(".js")) return sendScript(response, path === "/app.js" ? script : worker);
    if (path === "/report") report(JSON.parse(body));
    return sendJson(response, [{ id: 7 }]);
  });
  const browser = await drivers[process.env.SUITE_BROWSER ?? "chromium"]();
  t.after(() => browser.close().then(server.close));
  await browser.open(server.origin);
  assert.deepEqual(await reported, [[{ id: 1 }], [], 500, "TypeError"]);
  const reached = server.requests.filter(({ path }) => path.startsWith("/api/"));
  assert.deepEqual(
    reached.map(({ method, url }) => `${method} ${url}`),
    ["GET /api/real"],
  );
  assert.doesNotMatch(JSON.stringify(reached), /maple/);
});
