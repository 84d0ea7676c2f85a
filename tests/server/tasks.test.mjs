// Calls that are under way together: each keeps its own context, and a trap in one leaves none hanging.
import assert from "node:assert/strict";
import { AsyncLocalStorage } from "node:async_hooks";
import { it } from "node:test";
import { setImmediate } from "node:timers/promises";
import { createCommentStore } from "../../pkg/connectors.js";
import { createRoute } from "../../pkg/route.js";
import { withMockFetch } from "../../pkg/server.js";
import { memoryStore } from "../../pkg/testing.js";
import { bodies, PAGE } from "./review.mjs";
import { RECIPE } from "./support.mjs";

const BASE = "http://127.0.0.1/api/maple/mock";
const mock = { preview: true };
const post = (route, body) =>
  route(
    new Request(`${BASE}/comments`, { method: "POST", body: JSON.stringify({ key: "draft-one", body, url: PAGE }) }),
  );

it("calls a host's functions in the context of their own request, when all wake at once", async () => {
  const [requests, together, real] = [new AsyncLocalStorage(), setImmediate(), memoryStore()];
  const names = ["a", "b", "c"];
  const append = (sent) => real.append({ ...sent, body: `${sent.body} ${sent.author.id} ${requests.getStore()}` });
  const route = createRoute({
    identity: { resolveUser: () => together.then(() => ({ id: requests.getStore() })) },
    store: { ...real, append },
    branch: "feat/x",
    mock,
  });
  const api = withMockFetch(async () => Response.json([], { headers: { by: requests.getStore() } }), {
    ...mock,
    recipe: () => together.then(() => RECIPE),
  });
  const each = (work) => Promise.all(names.map((name) => requests.run(name, work, name)));
  const [, answers] = await Promise.all([each((name) => post(route, name)), each(() => api("/api/v1/orders"))]);
  assert.deepEqual((await bodies(real)).sort(), ["a a a", "b b b", "c c c"]);
  assert.deepEqual(
    answers.map(({ headers }) => headers.get("by")),
    names,
  );
});

it("rejects every call that is under way at a trap, and survives their late answers", async (t) => {
  let answer;
  const late = new Promise((resolve) => (answer = resolve));
  const [slow, quick] = [createRoute({ identity: { resolveUser: () => late }, mock }), createRoute({ mock })];
  const outcome = (route) => route(new Request(`${BASE}/calls`)).catch((error) => error.name);
  const waiting = outcome(slow);
  await setImmediate();
  // Nothing catches around the clock, so this unwinds through the module as a trap does.
  const clock = t.mock.method(Date, "now", () => {
    throw new WebAssembly.RuntimeError("unreachable");
  });
  const outcomes = await Promise.all([waiting, outcome(quick)]);
  clock.mock.restore();
  assert.deepEqual(outcomes, ["RuntimeError", "RuntimeError"]);
  answer({ id: "ops" });
  assert.equal((await outcome(slow)).status, 200);
});

it("passes on what a host's getter throws, without a trap", async () => {
  const thrown = new Error("not set");
  const waiting = createRoute({ identity: { resolveUser: () => setImmediate({ id: "ops" }) }, mock })(
    new Request(`${BASE}/calls`),
  );
  const options = Object.defineProperty({}, "basePath", { get: () => assert.fail(thrown) });
  assert.throws(() => createRoute(options), thrown);
  assert.equal((await waiting).status, 200);
});

it("gives a comment to a built-in store inside wasm, unless the host has replaced a method", async (t) => {
  const store = memoryStore();
  const route = createRoute({ store: createCommentStore(store), branch: "feat/x", mock });
  const parse = t.mock.method(JSON, "parse");
  const crossings = () => parse.mock.calls.filter(({ arguments: [json] }) => json.includes("draftKey")).length;
  assert.deepEqual([(await post(route, "One")).status, crossings()], [200, 0]);
  const append = t.mock.method(store, "append");
  await post(route, "Two");
  assert.deepEqual([append.mock.callCount(), crossings() > 0, await bodies(store)], [1, true, ["One", "Two"]]);
});
