// /mock/plan, the classifiers' contract and `maple mock plan`, through the built package.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import * as connectors from "../../pkg/connectors.js";
import { schemaFile } from "../../pkg/local.js";
import { createRoute, toNodeHandler } from "../../pkg/route.js";
import { runClassifierContract } from "../../pkg/testing.js";
import { score } from "../eval/score.mjs";
import { listen, maple, SHOP } from "./support.mjs";

const { embeddingClassifier, keywordClassifier, plannedCall, plannedFlag, stateFromWeights } = connectors;
const calls = [{ key: "rest:GET /api/v1/orders" }, { key: "trpc:user.me", summary: "id, name" }];
const ASK = { request: "no orders", route: "/orders", calls };
const GZIP = { "content-encoding": "gzip" };

/** A route whose classifier's questions and whose log can be read. */
function site({ plan: answer = keywordClassifier().plan, options, mock, ...rest } = {}) {
  const [asked, log] = [[], []];
  const classifier = { name: "spy", plan: (question) => (asked.push(question), answer(question)) };
  const logger = { warn: (line) => log.push(line) };
  const route = createRoute({ logger, mock: { preview: true, plan: { classifier, ...options }, ...mock }, ...rest });
  async function post(ask = {}, headers = {}, method = "POST") {
    const body = typeof ask === "string" || Buffer.isBuffer(ask) ? ask : JSON.stringify({ ...ASK, ...ask });
    const response = await route(new Request("http://127.0.0.1/api/maple/mock/plan", { method, headers, body }));
    return { status: response.status, headers: response.headers, ...(await response.json()) };
  }
  return { asked, log, route, post };
}

const byHeader = { resolveUser: ({ headers }) => (headers.user ? { id: headers.user, name: "ops" } : null) };

test("the endpoint is gated", async () => {
  const status = async (options, ...args) => (await site(options).post(...args)).status;
  assert.equal(await status({ mock: { preview: false } }), 404);
  assert.equal(await status({ mock: { plan: {} } }), 404);
  assert.equal(await status({ options: { classifier: { name: "inert" } } }), 404);
  assert.equal(await status({ identity: byHeader }), 401);
  assert.equal(await status({}, {}, {}, "PUT"), 405);
  assert.equal(await status({}, {}, { "sec-fetch-site": "cross-site" }), 403);
  assert.throws(() => site({ options: { classifier: keywordClassifier } }), /classifier must be a connector/);
  assert.throws(() => site({ options: { cacheSize: -1 } }), /cacheSize must be a number/);
});

test("a body is read plain or gzipped, and refused by name", async () => {
  const { post, asked } = site();
  const zipped = gzipSync(JSON.stringify(ASK));
  assert.equal((await post({ request: " \n" })).plan, null);
  for (const [body, headers, status, cause] of [
    [zipped, { "content-encoding": "br" }, 415, /gzip/],
    [zipped.subarray(0, 30), GZIP, 400, /cut short/],
    [gzipSync(Buffer.alloc(5e6, " ")), GZIP, 413, /512 KB/],
    [Buffer.alloc(6e5, " "), {}, 413, /512 KB/],
    ["{", {}, 400, /not valid JSON/],
    [{ request: 1 }, {}, 400, /request must be a string/],
    [{ request: "é".repeat(501) }, {}, 400, /request .* 500/],
    [{ route: "/".repeat(301) }, {}, 400, /route .* 300/],
    [{ calls: Array(101).fill(calls[0]) }, {}, 400, /calls .* 100/],
    [{ calls: [{ key: "orders" }] }, {}, 400, /key must be/],
    [{ calls: [{ key: "trpc:a", summary: "a".repeat(501) }] }, {}, 400, /summary .* 500/],
    [{ flags: {} }, {}, 400, /flags must be a list/],
  ]) {
    const answer = await post(body, headers);
    assert.equal(answer.status, status, String(cause));
    assert.match(answer.error, cause);
  }
  assert.equal(asked.length, 0);
  const { plan } = await post(zipped, GZIP);
  assert.deepEqual([plan.state, ...plan.calls.map((call) => call.concerned)], ["empty", true, false]);
  assert.equal((await post({ request: "é".repeat(500) })).status, 200);
});

test("a cached plan is free, and each reviewer has a rate", async () => {
  const { post, asked } = site({ identity: byHeader, options: { rate: 3, cacheSize: 1 } });
  const statuses = [];
  for (const request of ["empty", "empty", "slow", "empty", "empty", "long"]) {
    statuses.push((await post({ request }, { user: "ops" })).status);
  }
  assert.deepEqual([statuses, asked.length], [[200, 200, 200, 200, 200, 429], 3]);
  assert.equal((await post({ request: "long" }, { user: "design" })).status, 200);
});

test("a classifier's failure reaches the log and not the page", async () => {
  for (const plan of [() => Promise.reject(new Error("bad key sk_1")), () => ({ state: "sk_1" }), () => null]) {
    const { post, log } = site({ plan });
    const { status, error } = await post();
    assert.deepEqual([status, error.includes("sk_1"), log.length], [502, false, 1]);
  }
});

test("flags are dropped and counted, and those that the sentence names are kept", async () => {
  const { post, asked } = site({ options: { flags: { limit: 3 } } });
  const flags = [
    ...["betaNav", "p", "q", "r", "s"].map((key) => ({ key, type: "boolean", value: "real" })),
    ...["e", "f"].map((key) => ({ key, type: "number", variants: [...Array(21).keys()] })),
    { key: "g", type: "date" },
    { key: "h", type: "string", variants: ["a".repeat(101)] },
    null,
  ];
  const { plan } = await post({ request: "beta nav off", flags });
  assert.deepEqual(
    asked[0].flags,
    ["betaNav", "r", "s"].map((key) => ({ key, type: "boolean" })),
  );
  assert.deepEqual(plan.flags[0], plannedFlag("betaNav", false, 0.9));
  const dropped = [
    "1 dropped (bad key)",
    "2 dropped (too many variants)",
    "1 dropped (unknown type)",
    "1 dropped (value too long)",
  ];
  assert.deepEqual(
    plan.warnings,
    ["planned 3 of 5", ...dropped].map((line) => `flags: ${line}`),
  );
});

test("a plan is kept to what was listed", async () => {
  const { post } = site({
    plan: () => ({
      ...stateFromWeights({ one: 2 }),
      calls: [plannedCall("trpc:other", 1), { key: calls[1].key, concerned: false, p: 0.7 }],
      flags: [plannedFlag("other", true, 1), plannedFlag("beta", "yes", 1)],
      role: { role: "root", p: 1 },
    }),
  });
  const { plan } = await post({ flags: [{ key: "beta", type: "boolean" }], roles: ["root"] });
  assert.deepEqual(plan.calls, [plannedCall(calls[0].key, 0), plannedCall(calls[1].key, 0.7)]);
  assert.deepEqual([plan.state, plan.flags, plan.role], ["one", undefined, undefined]);
});

test("the route adds its own roles, and its schemas' names", async () => {
  const identity = { call: "trpc:user.me", role: { path: "role", values: ["owner", "guest"] } };
  const { post, asked } = site({ mock: { identity, schemas: [schemaFile(SHOP)] } });
  const { plan } = await post({ request: "as a guest" });
  assert.deepEqual([asked[0].roles, plan.role.role], [["owner", "guest"], "guest"]);
  assert.match(asked[0].calls[0].summary, /\[Order: id, /);
  assert.ok(asked[0].signal instanceof AbortSignal);
});

test("a role may come from `requires` or a schema, and never from the page", async () => {
  const roles = async (mock) => {
    const { post, asked } = site({ mock });
    await post({ request: "as a guest", roles: ["sent"] });
    return asked[0].roles;
  };
  const read = () => assert.fail("a plan needs nobody's identity");
  const requires = { "rest:GET /audit": { roles: ["auditor"] } };
  assert.deepEqual(await roles({ identity: { read, roles: ["guest"], requires } }), ["guest", "auditor"]);
  const schema = { type: "object", properties: { role: { enum: ["owner", "guest"] } } };
  const responses = { 200: { description: "me", content: { "application/json": { schema } } } };
  const document = { openapi: "3.1.0", paths: { "/me": { get: { responses } } } };
  const identity = { call: "rest:GET /me", role: { path: "role" } };
  assert.deepEqual(await roles({ identity, schemas: [{ document }] }), ["owner", "guest"]);
  assert.equal(await roles({}), undefined);
});

/** Near only for the words that it is told are the same. */
const embed = (texts) =>
  texts.map((text) => {
    const vector = new Float32Array(997);
    vector[[...text.replace("purchases", "orders")].reduce((sum, mark) => (sum * 31 + mark.charCodeAt(0)) % 997, 0)] =
      1;
    return vector;
  });

test("a host's embed function is asked each text once, and only about unknown words", async () => {
  const seen = [];
  const { plan } = embeddingClassifier({ embed: (texts) => (seen.push(...texts), embed(texts)) });
  const concerned = async (request) => (await plan({ ...ASK, request })).calls.map((call) => call.concerned);
  assert.deepEqual([await concerned("no orders"), seen], [[true, false], []]);
  assert.deepEqual(await concerned("no purchases"), [true, false]);
  assert.deepEqual(await concerned("no zebras"), [false, false]);
  assert.equal(new Set(seen).size, seen.length);
  const unknown = { ...ASK, request: "no zebras" };
  await assert.rejects(embeddingClassifier({ embed: () => [[1]] }).plan(unknown), /a list of numbers for each text/);
  await assert.rejects(embeddingClassifier().plan(unknown), /needs the package @huggingface\/transformers/);
});

test("the contract passes the built-in classifiers, and names what another breaks", async () => {
  const check = (connector, cleanup) => runClassifierContract({ name: "mine", create: () => ({ connector, cleanup }) });
  for (const connector of [keywordClassifier(), embeddingClassifier({ embed }), { name: "inert" }])
    await check(connector);
  for (const [change, promise] of [
    [{ state: "blue" }, /one of MOCK_PLAN_STATES/],
    [{ distribution: { empty: 0.5 } }, /sums to 1/],
    [{ state: "slow" }, /likeliest/],
    [{ confidence: 2 }, /confidence/],
    [{ calls: [] }, /one verdict/],
    [{ flags: [{ key: "layout", value: "grid", concerned: true, p: 0.1 }] }, /at least one half/],
    [{ flags: [plannedFlag("beta", true, 1)] }, /a flag and its value/],
    [{ role: { role: "root", p: 1 } }, /a role is among/],
  ]) {
    let cleaned = false;
    const plan = async (question) => ({ ...(await keywordClassifier().plan(question)), ...change });
    await assert.rejects(
      check({ name: "mine", plan }, () => (cleaned = true)),
      promise,
    );
    assert.ok(cleaned);
  }
});

test("the keywords keep their scores on the tuning cases", async () => {
  const { cases, wrong, missed } = await score(keywordClassifier());
  assert.ok(wrong.length < cases * 0.02 && missed.length < cases * 0.1, JSON.stringify({ wrong, missed }));
});

test("maple mock plan prints the recipe, or why there is none", async (t) => {
  const run = async (options, sentence, ...more) => {
    const url = await listen(t, toNodeHandler(site(options).route));
    return maple([
      "mock",
      "plan",
      sentence,
      `--url=${url}/api/maple`,
      "--route=/orders",
      "--calls=/api/orders,trpc:user.me",
      ...more,
    ]);
  };
  const others = Array.from({ length: 150 }, (_, n) => `trpc:widget${n}.list`).join();
  const { stdout } = await run(
    { identity: byHeader },
    "300 orders, beta off",
    "--flags=beta",
    "--header=user: ops",
    `--calls=${others}`,
  );
  assert.deepEqual(JSON.parse(stdout), {
    version: 4,
    calls: [{ key: "rest:GET /api/orders", state: "many", count: 300, exact: true }],
    flags: { beta: false },
    route: "/orders",
    request: "300 orders, beta off",
  });
  const unsure = () => ({ ...stateFromWeights({ one: 1, many: 1 }), calls: [] });
  for (const [options, sentence, code, reason] of [
    [{}, "make the header blue", 1, /doesn't name a state/],
    [{}, "no invoices", 1, /No call here looks like invoices.*concerns none of the calls/s],
    [{}, "page 2 of orders fails", 1, /The request for page 2 cannot be known/],
    [{ plan: unsure }, "some", 1, /0\.32, under the floor/],
    [{ mock: { plan: {} } }, "empty", 1, /404.*plans nothing/],
    [{ identity: byHeader }, "empty", 1, /401.*signed-in reviewer/],
    [{}, " ", 2, /blank/],
  ]) {
    const ended = await run(options, sentence);
    assert.deepEqual([ended.code, ended.stdout], [code, ""]);
    assert.match(ended.stderr, reason);
  }
});
