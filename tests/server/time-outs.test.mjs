// A host's function or connector that never answers. The clock is the test's own.
import assert from "node:assert/strict";
import { it } from "node:test";
import { setImmediate as turn } from "node:timers/promises";
import { createRoute } from "../../pkg/route.js";
import { withMockFetch } from "../../pkg/server.js";
import { memoryStore } from "../../pkg/testing.js";
import { RECIPE } from "./support.mjs";

const never = () => new Promise(() => {});

/** Starts some work with a logger, checks that it waits for `ms` and no longer, and gives its result and the log. */
async function after(t, ms, start) {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const log = [];
  let result;
  void start({ warn: (line) => log.push(line) }).then((value) => (result = value));
  for (const step of [0, ms - 1, 1]) {
    assert.equal(result, undefined);
    t.mock.timers.tick(step);
    for (let turns = 0; turns < 20; turns++) await turn();
  }
  assert.ok(result, "it is still waiting");
  return { result, log: log.join("\n") };
}

const recipes = { put: never, get: never };
const identity = { resolveUser: never };
const question = { request: "no orders", route: "/", calls: [] };

for (const [what, { mock, ...options }, path, body, ms = 10_000] of [
  ["a recipe store's get", { recipes }, `recipes/${"a".repeat(32)}`],
  ["a recipe store's put", { recipes }, "recipes", RECIPE],
  ["an identity connector", { identity }, "calls"],
  ["an identity connector, for a short link,", { identity, recipes }, "recipes", RECIPE],
  ["mock.identity.read", { mock: { identity: { read: never, roles: ["owner"] } } }, "identity"],
  ["a schemas function", { mock: { schemas: never } }, "schema?key=trpc:a"],
  ["a store function", { store: never }, "comments"],
  ["a branch function", { store: memoryStore(), branch: never }, "comments"],
  ["a classifier", { mock: { plan: { classifier: { name: "slow", plan: never } } } }, "plan", question, 30_000],
]) {
  it(`answers 502 when ${what} hangs`, async (t) => {
    const init = body && { method: "POST", body: JSON.stringify(body) };
    const request = new Request(`http://127.0.0.1/api/maple/mock/${path}`, init);
    const ask = (logger) => createRoute({ ...options, logger, mock: { preview: true, ...mock } })(request);
    const { result, log } = await after(t, ms, ask);
    assert.equal(result.status, 502);
    assert.match((await result.json()).error, /gave no answer in/);
    assert.match(log, new RegExp(`failed: it gave no answer in ${ms} ms`));
  });
}

for (const [option, rows] of Object.entries({ recipe: [1], shape: [], schemas: [] })) {
  it(`withMockFetch goes on without a ${option} function that hangs, and says so`, async (t) => {
    const real = async () => Response.json([1]);
    const ask = (logger) =>
      withMockFetch(real, { preview: true, logger, recipe: RECIPE, [option]: never })("http://127.0.0.1/api/v1/orders");
    const { result, log } = await after(t, 10_000, ask);
    assert.deepEqual(await result.json(), rows);
    assert.match(log, new RegExp(`${option} .*it gave no answer in 10000 ms`));
  });
}
