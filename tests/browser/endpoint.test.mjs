// The page's side of shapes and short links, against a route that each test controls.
import assert from "node:assert/strict";
import { test } from "node:test";
import { apps } from "../support/app.mjs";
import { sendJson } from "../support/index.mjs";

const open = apps();
const key = "rest:GET /api/rows";
const item = { type: "object", required: ["id"], properties: { id: { type: "integer" } } };
const shape = { schema: { type: "array", minItems: 1, items: item }, source: "supplied" };
const answering = (status) => (_, response) => sendJson(response, { message: "No" }, status);

test("a sample stands in for a read that nothing answered, but not for a missing record", async (t) => {
  const api = {
    "/api/rows": answering(404),
    "/api/rows/7": answering(404),
    "/api/down": answering(503),
    "/api/private": answering(403),
  };
  const calls = [{ key: "any:reads", state: "many", count: 3 }];
  const app = await open(t, { api, calls, options: `{ shape: async () => (${JSON.stringify(shape)}) }` });
  const outcomes = [];
  for (const url of ["/api/rows/7", "/api/rows?projectId=7", "/api/private", "/api/rows", "/api/down"]) {
    const { status, body } = await app.call(url);
    outcomes.push(body.length ?? status);
  }
  assert.deepEqual(outcomes, [404, 404, 403, 3, 3]);
  assert.equal((await app.report())[0].source, "schema");
  await app.page
    .getByRole("status")
    .getByText(/schema/)
    .waitFor();
});

test("shapes are asked of the route once, together, and only for mocked calls", async (t) => {
  const rows = [{ id: 1 }, { id: 2 }];
  const api = { "/api/rows": rows, "/api/other": rows, "/maple/mock/schema": { shapes: { [key]: shape } } };
  const calls = [key, "rest:GET /api/other"].map((key) => ({ key, state: "empty" }));
  const app = await open(t, { api, calls, options: '{ route: "/maple/" }' });
  const lengths = () =>
    Promise.all(["rows", "other", "real"].map(async (name) => (await (await fetch(`/api/${name}`)).json()).length));
  for (let round = 0; round < 2; round++) assert.deepEqual(await app.page.evaluate(lengths), [1, 0, undefined]);
  const asked = app.reached().filter((request) => request.includes("/maple/"));
  assert.deepEqual(asked.map(decodeURIComponent), [`GET /maple/mock/schema?key=${key}&key=rest:GET /api/other`]);
  assert.equal((await app.snapshot()).calls.length, 3);
});

test("a shape that never comes does not hang its call", async (t) => {
  const app = await open(t, {
    api: { "/api/rows": [{ id: 1 }] },
    calls: [{ key, state: "empty" }],
    options: "{ shape: () => new Promise(() => {}) }",
  });
  assert.deepEqual((await app.call("/api/rows")).body, []);
  assert.match(app.warnings.join(), /shape could not be loaded/);
});

const stored = {
  version: 2,
  calls: [
    { key, state: "empty" },
    { key: "trpc:remove", state: "error" },
  ],
};

test("a short link holds the page's requests until its recipe comes", async (t) => {
  let answer;
  const asked = new Promise((resolve) => (answer = resolve));
  const api = { "/api/rows": [{ id: 1 }], "/api/maple/mock/recipes/abc": (_, response) => answer(response) };
  const app = await open(t, { api, at: "/a?x=1&maple-mock-id=abc" });
  const calls = Promise.all([app.call("/api/rows"), app.call("/rpc/remove", { method: "POST" })]);
  assert.equal((await app.snapshot()).shortLink, "loading");
  sendJson(await asked, stored);
  const [rows, removed] = await calls;
  assert.deepEqual([rows.body, removed.status], [[], 500]);
  assert.deepEqual(app.reached(), ["GET /api/maple/mock/recipes/abc", "GET /api/rows"]);
  assert.equal(app.page.url(), `${app.server.origin}/a?x=1`);
  await app.page.reload();
  assert.deepEqual((await app.call("/api/rows")).body, []);
});

for (const [how, failing] of Object.entries({ "is unknown": answering(404), "never comes": () => {} })) {
  test(`after a short link that ${how}, reads go through and writes are rejected until Retry`, async (t) => {
    const api = { "/api/rows": [{ id: 1 }], "/api/maple/mock/recipes/abc": failing };
    const app = await open(t, { api, at: "/?maple-mock-id=abc" });
    assert.deepEqual((await app.call("/api/rows")).body, [{ id: 1 }]);
    assert.equal(await app.call("/api/rows", { method: "POST" }), "TypeError");
    api["/api/maple/mock/recipes/abc"] = stored;
    await app.page.evaluate(() => history.replaceState(null, "", "/"));
    await Promise.all([app.page.waitForEvent("load"), app.page.getByRole("button", { name: "Retry" }).click()]);
    assert.deepEqual((await app.call("/api/rows")).body, []);
  });
}
