// The field as a sentence: planned in the page, by a real route, and by one that fails.
import assert from "node:assert/strict";
import { test } from "node:test";
import { keywordClassifier } from "../../pkg/connectors.js";
import { apps } from "../support/app.mjs";
import { bundle, sendJson } from "../support/index.mjs";
import { randomFrom } from "../support/random.mjs";
import { banner, box, button, callButton, field, openBox, reloading, ROUTE, routed, shown } from "./desk.mjs";

const open = apps();
const API = { "/api/orders": { items: [{ id: 1, total: 4711 }] }, "/api/team": [{ id: 1, name: "Ops desk" }] };

async function openOn(t, options) {
  const app = await open(t, { api: API, ...options });
  for (const path of Object.keys(API)) await app.call(path);
  await openBox(app.page);
  return { ...app, plans: () => app.server.requests.filter(({ path }) => path.endsWith("/mock/plan")) };
}

const planning = (plan, api = API) => routed({ mock: { plan: { classifier: { name: "test", plan } } } }, api);

test("with no route a sentence is planned in the page, taken back, and applied with its words", async (t) => {
  const { page, reached } = await openOn(t);
  await field(page).fill("300 orders");
  await callButton(page, "GET /api/orders, count 300 · exact: many").waitFor();
  await callButton(page, "GET /api/team: Real").waitFor();
  await field(page).fill("");
  await callButton(page, "GET /api/orders: Real").waitFor();

  await field(page).fill("make the header blue");
  await shown(box(page), "That doesn't name a state this page's data can be in.");
  await field(page).fill("team");
  await callButton(page, "GET /api/team").waitFor();
  assert.equal(await callButton(page, "GET /api/orders").count(), 0);
  assert.ok(!reached().some((request) => request.includes("/mock/plan")));

  await field(page).fill("no orders");
  await reloading(page, () => page.keyboard.press("Control+Enter"));
  await shown(banner(page), "GET /api/orders");
  assert.equal(await page.evaluate("mock.current().request"), "no orders");
});

test("plan: false keeps the field a filter", async (t) => {
  const { page } = await openOn(t, { options: "{ plan: false }" });
  await field(page).fill("no orders");
  await shown(box(page), "No call matches.");
  assert.equal(await field(page).getAttribute("aria-busy"), "false");
});

test("the route is asked once typing pauses, in gzip and with no value, and its warnings show", async (t) => {
  const asked = [];
  const plan = (question) => (asked.push(question), keywordClassifier().plan(question));
  const { page, plans } = await openOn(t, { api: planning(plan), options: ROUTE });
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await page.keyboard.type("the team fails");
  await page.clock.runFor(499);
  assert.deepEqual([plans().length, await field(page).getAttribute("aria-busy")], [0, "true"]);
  await page.clock.resume();
  await callButton(page, "GET /api/team: error").waitFor();
  assert.deepEqual([plans().length, plans()[0].headers["content-encoding"]], [1, "gzip"]);
  assert.match(JSON.stringify(asked), /total/);
  assert.doesNotMatch(JSON.stringify(asked), /4711|Ops desk/);

  await page.route("**/mock/plan", async (route) => {
    const answer = await keywordClassifier().plan({ ...asked[0], request: "no orders" });
    await route.fulfill({ json: { plan: { ...answer, warnings: ["flags: planned 100 of 187"] } } });
  });
  await field(page).fill("no orders");
  await shown(box(page), "flags: planned 100 of 187");
});

test("a large page goes in batches that a firewall lets through, and the readings are merged", async (t) => {
  const below = randomFrom(1);
  const name = () => Array.from({ length: 7 }, () => "bcdfghlmnprstv"[below(14)] + "aeiou"[below(5)]).join("");
  const fields = () => Object.fromEntries(Array.from({ length: 14 }, (_, at) => [name(), at % 2 ? at : "x"]));
  const paths = Array.from({ length: 48 }, () => `/api/${name().slice(0, 10)}/${name().slice(0, 10)}`);
  const wide = Object.fromEntries(paths.map((path) => [path, { first: fields(), items: [fields()] }]));
  const api = planning((question) => keywordClassifier().plan(question), { ...API, ...wide });
  const { page, call, plans } = await openOn(t, { api, options: ROUTE });
  for (const path of paths) await call(path);
  await field(page).fill("everything fails once");
  for (const path of ["/api/orders", paths.at(-1)]) await callButton(page, `GET ${path}, once: error`).waitFor();
  const sizes = plans().map(({ headers }) => Number(headers["content-length"]));
  assert.ok(sizes.length > 1 && sizes.every((size) => size <= 6144), String(sizes));
});

test("a plan still on its way is abandoned for the next", async (t) => {
  let arrived, dropped;
  const [first, abandoned] = [new Promise((done) => (arrived = done)), new Promise((done) => (dropped = done))];
  const route = planning((question) => keywordClassifier().plan(question));
  let held = false;
  const api = (request, response) => {
    if (held || !request.path.endsWith("/plan")) return route(request, response);
    held = true;
    arrived(response.on("close", dropped));
  };
  const { page } = await openOn(t, { api, options: ROUTE });
  await field(page).fill("no orders");
  await first;
  await field(page).fill("one order");
  await abandoned;
  await callButton(page, "GET /api/orders: one").waitFor();
  assert.equal(await button(page, "Try again").count(), 0);
});

test("a failure says so and is logged, and a route that plans nothing leaves it to the page", async (t) => {
  let status = 403;
  const api = ({ path }, response) => sendJson(response, API[path] ?? { error: "No." }, API[path] ? 200 : status);
  const { page, warnings, plans } = await openOn(t, { api, options: ROUTE });
  await field(page).fill("no orders");
  await shown(box(page), "The server refused that");
  assert.equal(await button(page, "Try again").count(), 0);
  assert.ok(warnings.some((warning) => warning.includes("A plan failed with status 403")));

  status = 502;
  await field(page).fill("no orders yet");
  await button(page, "Try again").waitFor();
  await callButton(page, "GET /api/orders: Real").waitFor();
  status = 404;
  await button(page, "Try again").click();
  await callButton(page, "GET /api/orders: empty").waitFor();
  await field(page).fill("one order");
  await callButton(page, "GET /api/orders: one").waitFor();
  assert.equal(plans().length, 3);
});

test("readPlan and createMockClient read a sentence as the box does", async (t) => {
  const { readPlan } = await import("../../pkg/client.js");
  const plan = await keywordClassifier().plan({ request: "no orders", route: "/", calls: [{ key: "trpc:orders" }] });
  assert.deepEqual(readPlan(plan).calls, [{ key: "trpc:orders", state: "empty" }]);
  assert.deepEqual([readPlan({ ...plan, confidence: 0.39 }).calls, readPlan(null).calls], [[], []]);

  const { page } = await openOn(t);
  await page.evaluate(
    await bundle('import { createMockClient } from "@maple-kit/mock/client"; globalThis.client = createMockClient();'),
  );
  await page.evaluate('client.start(); client.setFilter("no orders")');
  await page.waitForFunction('client.getState().rows.find((row) => row.planned)?.state === "empty"');
});
