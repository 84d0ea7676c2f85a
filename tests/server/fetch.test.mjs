// withMockFetch around Node's own fetch, and a service on loopback.
import assert from "node:assert/strict";
import { AsyncLocalStorage } from "node:async_hooks";
import { readFileSync } from "node:fs";
import { after, beforeEach, test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { gzipSync } from "node:zlib";
import { createTRPCClient, httpBatchLink } from "@trpc/client";
import { initTRPC } from "@trpc/server";
import { fetchRequestHandler } from "@trpc/server/adapters/fetch";
import { restCodec } from "../../pkg/index.js";
import { schemaFile } from "../../pkg/local.js";
import { requestRecipe, serverCallsHtml, withFlagUse, withMockFetch } from "../../pkg/server.js";
import { send, sendJson, serve } from "../support/server.mjs";
import { accountsIn, cookieOf, SHOP } from "./support.mjs";

const ITEMS = [{ id: 1 }, { id: 2 }];
const { router, procedure } = initTRPC.create();
const shop = router({ add: procedure.mutation(() => "added"), wipe: procedure.mutation(() => "wiped") });
const service = await serve(async ({ path, url, method, headers, body }, response) => {
  if (path.startsWith("/api/trpc/")) {
    const req = new Request(service.origin + url, { method, headers, body });
    const answer = await fetchRequestHandler({ endpoint: "/api/trpc", req, router: shop });
    return sendJson(response, await answer.json(), answer.status);
  }
  if (path === "/graphql") return sendJson(response, { data: { items: ITEMS } });
  if (path === "/moved") return response.writeHead(302, { location: "/items" }).end();
  if (path === "/guarded") return send(response, "text/plain", `)]}'\n${JSON.stringify(ITEMS)}`);
  if (path === "/endless") return response.writeHead(200, { "content-type": "text/plain" }).write("tick");
  if (path === "/dead") return response.destroy();
  if (path === "/api/v1/orders") return send(response, "text/plain", "down", 503);
  const more = { "content-encoding": "gzip", "cache-control": "public, max-age=60", "set-cookie": ["a=1", "b=2"] };
  return send(response, "application/json", gzipSync(JSON.stringify(path === "/plain" ? 7 : ITEMS)), 200, more);
});
after(service.close);

const preview = true;
const warnings = [];
const logger = { warn: (warning) => warnings.push(warning) };
beforeEach(() => (service.requests.length = warnings.length = 0));

const at = (path) => service.origin + path;
const reached = () => service.requests.map(({ method, path }) => `${method} ${path}`);
const json = async (response) => (await response).json();
function mocking(states) {
  const calls = Object.entries(states).map(([key, state]) => ({ key, ...(state.state ? state : { state }) }));
  return { version: 3, calls, route: "/some/page" };
}
const mocked = (states, options) => withMockFetch(fetch, { preview, logger, recipe: mocking(states), ...options });
const EMPTY = { "rest:GET /items": "empty" };
const REFUSED = { name: "TypeError", message: "fetch failed" };

/** A server with one wrapped fetch for all requests. Gives a way to make a request under some states. */
function site(handle) {
  const requests = new AsyncLocalStorage();
  const api = withMockFetch(fetch, { preview, logger, recipe: () => requestRecipe(requests.getStore(), { preview }) });
  const handler = withFlagUse((request) => requests.run(request, handle, api), { preview });
  return (states) => handler(new Request(at("/"), { headers: states ? cookieOf(mocking(states)) : {} }));
}

test("it is the fetch that it was given unless preview is true", () => {
  for (const preview of [false, undefined, "true", 1]) assert.equal(mocked(EMPTY, { preview }), fetch);
  assert.equal(withMockFetch(fetch), fetch);
});

test("unlabelled JSON is reshaped behind its guard, and a stream of text is left alone", async () => {
  const api = mocked({ "any:reads": "empty" });
  assert.equal(await (await api(at("/guarded"))).text(), ")]}'\n[]");
  const reader = (await api(at("/endless"))).body.getReader();
  assert.equal(Buffer.from((await reader.read()).value).toString(), "tick");
  await reader.cancel();
});

test("a wrong argument is refused by name", async () => {
  for (const [options, message] of [
    [{}, /recipe must be what requestRecipe gives/],
    [{ recipe: Promise.resolve() }, /recipe must be/],
    [{ recipe: { version: 9, calls: [] } }, /version/],
    [{ recipe: undefined, writes: "ask" }, /nobody to ask/],
    [{ recipe: undefined, nextStorage: {} }, /workUnitAsyncStorage/],
    [{ recipe: undefined, identity: {} }, /"identity" must be one of/],
  ]) {
    assert.throws(() => withMockFetch(fetch, { preview, ...options }), message);
  }
  assert.throws(() => withMockFetch({}, { preview, recipe: undefined }), /a fetch function/);
  await assert.rejects(mocked({}, { recipe: () => ({ calls: 1 }) })(at("/items")), { name: "InvalidRecipeError" });
});

test("an unnamed call has the caller's own arguments, and fetch's own answer or error", async () => {
  const [answer, failure, seen] = [new Response(), new RangeError(), []];
  const inner = async (...args) => (seen.push(args), args[0] === "::" ? Promise.reject(failure) : answer);
  const api = withMockFetch(inner, { preview, recipe: mocking(EMPTY) });
  const init = { method: "POST", body: new ReadableStream(), duplex: "half", next: { tags: ["a"] } };
  assert.equal(await api("/other", init), answer);
  assert.deepEqual([seen[0][0], seen[0][1] === init, init.body.locked], ["/other", true, false]);
  await assert.rejects(api("::"), (error) => error === failure);
});

test("a body state reshapes the live answer, which no shared cache may keep", async () => {
  const api = mocked({ ...EMPTY, "rest:GET /moved": "one", "rest:GET /plain": "empty" });
  for (const input of [at("/items"), new URL(at("/items")), new Request(at("/items"))]) {
    const response = await api(input, { headers: { "if-none-match": "x", authorization: "mine" } });
    const { url, headers } = response;
    assert.deepEqual(await response.json(), []);
    assert.deepEqual(
      [url, headers.get("cache-control"), headers.getSetCookie()],
      [at("/items"), "no-store", ["a=1", "b=2"]],
    );
    const sent = service.requests.at(-1).headers;
    assert.deepEqual([sent["if-none-match"], sent.authorization], [undefined, "mine"]);
  }
  const moved = await api(at("/moved"));
  assert.deepEqual([moved.url, moved.redirected, await moved.json()], [at("/items"), true, [{ id: 1 }]]);
  assert.equal(await json(api(at("/plain"))), 7);
});

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");

test("one that is made for a request is collected with it, though its functions lead back to it", async () => {
  async function serveOne(calls) {
    const request = { recipe: mocking(EMPTY), log: [] };
    request.fetch = withMockFetch(async () => Response.json([{ id: request.log.length }]), {
      preview,
      recipe: () => request.recipe,
      logger: { warn: (line) => request.log.push(line) },
      ignore: () => request.log.length > 0,
    });
    const answers = await Promise.all(Array.from({ length: calls }, () => json(request.fetch(at("/items")))));
    assert.deepEqual(answers, Array(calls).fill([]));
    return new WeakRef(request);
  }
  const requests = [await serveOne(0), await withFlagUse(serveOne, { preview })(2), await serveOne(2)];
  await new Promise(setImmediate);
  collect();
  assert.equal(requests.filter((request) => request.deref()).length, 0);
});

test("so is one whose codecs and schemas lead back to it", async () => {
  class Codec {
    #request;
    constructor(request) {
      this.#request = request;
    }
    split = ({ url }) => (url.endsWith("/rpc") ? [{ key: "rpc:items", of: this.#request }] : undefined);
    read({ body }) {
      return [{ body: this.#request && body }];
    }
    join(_, [{ body }]) {
      return { body };
    }
  }
  const document = readFileSync(SHOP, "utf8");
  const recipe = mocking({ "rpc:items": "one", "rest:GET /api/v1/orders": "many" });
  async function serveOne(form) {
    const request = {};
    request.fetch = withMockFetch(fetch, {
      preview,
      recipe,
      codecs: [new Codec(request), restCodec],
      schemas: form([{ document, request }]),
    });
    assert.deepEqual(await json(request.fetch(at("/rpc"))), [{ id: 1 }]);
    assert.equal((await json(request.fetch(at("/api/v1/orders")))).items.length, 12);
    assert.deepEqual(await json(request.fetch(at("/rpc/other"))), ITEMS);
    return new WeakRef(request);
  }
  const requests = [await serveOne((value) => value), await serveOne((value) => () => value)];
  await new Promise(setImmediate);
  collect();
  assert.equal(requests.filter((request) => request.deref()).length, 0);
});

test("a failure is never sent, and a real one is fetch's own", async () => {
  const api = mocked({ "rest:PUT /items": "forbidden", "rest:GET /items": "offline", "rest:GET /dead": "empty" });
  assert.equal((await api(at("/items"), { method: "put", body: "[]" })).status, 403);
  await assert.rejects(api(at("/items")), REFUSED);
  assert.deepEqual(reached(), []);
  await assert.rejects(api(at("/dead")), ({ cause }) => cause.code === "UND_ERR_SOCKET");
});

test("a tRPC batch goes without its failed call, from a client or as a Request", async () => {
  const api = mocked({ "trpc:wipe": "error" });
  for (const fetch of [api, (url, init) => api(new Request(url, init))]) {
    const client = createTRPCClient({ links: [httpBatchLink({ url: at("/api/trpc"), fetch })] });
    const [wipe, add] = await Promise.allSettled([client.wipe.mutate(), client.add.mutate()]);
    assert.deepEqual([wipe.reason.data.httpStatus, add.value], [500, "added"]);
  }
  assert.deepEqual(reached(), ["POST /api/trpc/add", "POST /api/trpc/add"]);
});

test("a GraphQL operation is found in any body that can be read twice", async () => {
  const api = mocked({ "graphql:Items": "empty", "graphql:Wipe": "error" });
  const text = JSON.stringify({ query: "query Items { items { id } }" });
  const post = (body) => ({ method: "POST", headers: { "content-type": "application/json" }, body, duplex: "half" });
  for (const body of [text, Buffer.from(text), new Blob([text])]) {
    assert.deepEqual(await json(api(at("/graphql"), post(body))), { data: { items: [] } });
    assert.equal(service.requests.at(-1).body, text);
  }
  await assert.rejects(api(at("/graphql"), post(new Blob([text]).stream())), REFUSED);
  assert.match(warnings.join(), /its body could not be read/);
});

test("a schema's sample stands in for a service that is down", async () => {
  const api = mocked({ "rest:GET /api/v1/orders": "one" }, { schemas: [schemaFile(SHOP)] });
  assert.equal((await api(at("/api/v1/orders"))).status, 200);
});

test("what the wrapped fetch or the recipe throws for a framework is not taken for an outage", async () => {
  const signal = Object.assign(new Error(), { digest: "DYNAMIC_SERVER_USAGE" });
  const fail = (error) => () => Promise.reject(error);
  const options = { preview, recipe: mocking({ "rest:GET /api/v1/orders": "one" }), schemas: [schemaFile(SHOP)] };
  await assert.rejects(withMockFetch(fail(signal), options)(at("/api/v1/orders")), (error) => error === signal);
  await assert.rejects(mocked({}, { recipe: fail(signal) })(at("/items")), (error) => error === signal);
  assert.deepEqual(await json(mocked({}, { recipe: fail(new Error("no request")) })(at("/items"))), ITEMS);
  assert.deepEqual(warnings, ["[maple-mock] recipe threw: no request"]);
});

test("reviewers who ask at once each get their own state, and their own count of times", async () => {
  const ask = site(async (api) => [(await api(at("/items"))).status, await json(api(at("/items")))]);
  const once = { "rest:GET /items": { state: "error", times: 1 } };
  const cases = [
    [EMPTY, [200, []]],
    [undefined, [200, ITEMS]],
    [once, [500, ITEMS]],
    [{ "rest:GET /items": "one" }, [200, [{ id: 1 }]]],
  ];
  const crowd = Array.from({ length: 40 }, (_, index) => cases[index % cases.length]);
  assert.deepEqual(
    await Promise.all(crowd.map(([states]) => ask(states))),
    crowd.map(([, expected]) => expected),
  );
});

test("a request that has read mocked data may not write, and others may", async () => {
  const other = withMockFetch(fetch, { preview, logger, recipe: mocking(EMPTY) });
  const save = (api, body = "[]") => api(at("/items"), { method: "PUT", body });
  const rewrite = site(async (api) => save(api, await (await api(at("/items"))).text()));
  await assert.rejects(rewrite(EMPTY), REFUSED);
  await assert.rejects(site(async (api) => (await api(at("/items")), save(other)))(EMPTY), REFUSED);
  assert.deepEqual(reached(), ["GET /items", "GET /items"]);
  assert.match(warnings[0], /PUT \/items was not sent/);
  assert.equal((await rewrite()).status, 200);
  assert.equal((await site(save)(EMPTY)).status, 200);
  const allowed = mocked(EMPTY, { writes: "send" });
  assert.equal((await save(allowed, await (await allowed(at("/items"))).text())).status, 200);
});

test("where requests cannot be told apart, only those under a body state lose their writes", async () => {
  let recipe = mocking(EMPTY);
  const api = mocked({}, { recipe: () => recipe });
  await api(at("/items"));
  await assert.rejects(api(at("/items"), { method: "DELETE" }), REFUSED);
  recipe = mocking({ "rest:GET /items": "error" });
  assert.equal((await api(at("/items"), { method: "DELETE" })).status, 200);
});

test("loading ends after ten seconds, for a read with its answer and for a write unsent", async (t) => {
  const asked = [];
  const api = withMockFetch(async (_, { method }) => (asked.push(method), Response.json(ITEMS)), {
    preview,
    logger,
    recipe: mocking({
      "rest:GET /a": "loading",
      "rest:PUT /a": "loading",
      "rest:GET /b": { state: "slow", delayMs: 60_000 },
    }),
  });
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const pass = async (ms) => (await new Promise(setImmediate), t.mock.timers.tick(ms), new Promise(setImmediate));
  const [get, put] = [{ method: "GET" }, { method: "PUT" }];
  const ended = Promise.allSettled([api("/a", get), api("/a", put), api("/b", get)]);
  await pass(9990);
  assert.deepEqual(asked, []);
  await pass(10);
  assert.deepEqual(asked, ["GET", "GET"]);
  assert.deepEqual(
    (await ended).map(({ status }) => status),
    ["fulfilled", "rejected", "fulfilled"],
  );
  assert.deepEqual(warnings, ["[maple-mock] PUT /a was not sent: it is mocked as loading."]);
});

test("an abort ends loading with its own reason", async () => {
  const held = mocked({ "rest:GET /items": "loading" })(at("/items"), { signal: AbortSignal.timeout(20) });
  await assert.rejects(held, { name: "TimeoutError" });
  assert.deepEqual(reached(), []);
});

test("the page is told each call and its fate, and no token, query or markup", async () => {
  const ask = site(async (api) => {
    await api(at("/items?key=hunter2"), { headers: { authorization: "hunter2" } });
    await api(at("/bot1234:AAHdqTcvCH1vGWJxfSeofSAs0K5PALDsaw/getMe"));
    await api(at("/a&quot;b"));
    return serverCallsHtml();
  });
  const html = await ask({ "rest:GET /items": { state: "many", count: 3 }, 'rest:GET /"></template><i>': "error" });
  assert.doesNotMatch(html, /hunter2|AAHdq|<i>/);
  const [, { session, madeUp }] = accountsIn(html);
  assert.deepEqual(
    session.calls.map(({ key, status }) => [key, status]),
    [
      ["rest:GET /items", 200],
      ["rest:GET /a&quot;b", 200],
    ],
  );
  assert.deepEqual(
    session.report.map(({ effect }) => effect),
    ["changed", "none"],
  );
  assert.deepEqual(
    [session.guarding, Object.values(madeUp.ids).flat().length, JSON.parse(session.recipe).route],
    [true, 1, "/some/page"],
  );
  const [, { session: real }] = accountsIn(await ask());
  assert.deepEqual([real.guarding, real.recipe, real.calls.length], [false, null, 2]);
});

test("under a Next that does not say when it fills a cache, nothing is mocked", async (t) => {
  globalThis[Symbol.for("next-patch")] = true;
  t.after(() => delete globalThis[Symbol.for("next-patch")]);
  const api = mocked(EMPTY);
  assert.deepEqual([await json(api(at("/items"))), await json(api(at("/items")))], [ITEMS, ITEMS]);
  assert.match(warnings.join("\n"), /^.*give the nextStorage option\.$/);
});
