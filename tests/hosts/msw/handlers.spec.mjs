// A host's Vitest suite. Every address is that of a server on loopback, which notes what reaches it.
import { once } from "node:events";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { schemaFile } from "@maple-kit/mock/local";
import { mockHandlers } from "@maple-kit/mock/node";
import { createTRPCClient, httpBatchLink, httpBatchStreamLink } from "@trpc/client";
import { initTRPC } from "@trpc/server";
import { fetchRequestHandler } from "@trpc/server/adapters/fetch";
import { buildSchema, graphql } from "graphql";
import { http, HttpResponse } from "msw";
import { setupServer } from "msw/node";
import { afterAll, afterEach, expect, it } from "vitest";

const ITEMS = [{ id: 1 }, { id: 2 }];
const [reached, unhandled] = [[], []];
const network = createServer(({ method, url, rawHeaders }, response) => {
  reached.push(`${method} ${url}${/maple/i.test(rawHeaders) ? " with a mark" : ""}`);
  const headers = { "content-type": "application/json", "content-encoding": "gzip", "set-cookie": ["a=1", "b=2"] };
  response.writeHead(url.startsWith("/real") ? 200 : 404, headers).end(gzipSync(JSON.stringify(ITEMS)));
});
await once(network.listen(0, "127.0.0.1"), "listening");
const origin = `http://127.0.0.1:${network.address().port}`;

const t = initTRPC.create();
const router = t.router({
  list: t.procedure.query(() => ITEMS),
  wipe: t.procedure.mutation(() => reached.push("wipe")),
  ping: t.procedure.mutation(() => "pong"),
});
const schema = buildSchema("type Item { id: Int! } type Query { items: [Item!]! }");
const server = setupServer(
  http.get(`${origin}/items`, () => HttpResponse.json(ITEMS)),
  http.post(`${origin}/items`, async ({ request }) => HttpResponse.json(await request.json())),
  http.all(`${origin}/api/trpc/*`, ({ request }) =>
    fetchRequestHandler({ endpoint: "/api/trpc", req: request, router }),
  ),
  http.post(`${origin}/graphql`, async ({ request }) =>
    HttpResponse.json(await graphql({ schema, source: (await request.json()).query, rootValue: { items: ITEMS } })),
  ),
);
const note = () => void unhandled.push("request");
server.listen({ onUnhandledRequest: note, onUnhandledFrame: note });
afterEach(() => {
  server.resetHandlers();
  reached.length = unhandled.length = 0;
});
afterAll(() => {
  server.close();
  network.close();
});

function mock(states, options) {
  const calls = Object.entries(states).map(([key, state]) => ({ key, ...(state.state ? state : { state }) }));
  server.use(...mockHandlers({ version: 3, calls, route: "/some/page" }, options));
}
const json = async (path, init) => (await fetch(origin + path, init)).json();
const post = (body) => ({
  method: "POST",
  headers: { "content-type": "application/json" },
  body: JSON.stringify(body),
});

it("reshapes the host's own handler's answer, and leaves other calls to the host", async () => {
  mock({ "rest:GET /items": { state: "many", count: 5 } }, { writes: "send" });
  expect(await json("/items")).toHaveLength(5);
  expect(await json("/items", post({ name: "new" }))).toEqual({ name: "new" });
  expect(reached).toEqual([]);
});

it("reshapes the network's answer, asked for once and as the app asked", async () => {
  mock({ "rest:GET /real": "one", "rest:GET /real/slow": { state: "slow", delayMs: 1 } });
  const response = await fetch(`${origin}/real?page=1`);
  expect([await response.json(), response.headers.get("x-maple-mock")]).toEqual([[{ id: 1 }], "one"]);
  expect(response.headers.getSetCookie()).toEqual(["a=1", "b=2"]);
  expect(await json("/real/slow")).toEqual(ITEMS);
  expect([reached, unhandled]).toEqual([["GET /real?page=1", "GET /real/slow"], []]);
});

it("keeps mocked data from being saved to the real server, and says how to send it", async () => {
  const warnings = [];
  mock({ "rest:GET /real": "empty" }, { logger: { warn: (message) => warnings.push(message) } });
  expect(await json("/items", post({ name: "early" }))).toEqual({ name: "early" });
  await expect(json("/real", post(await json("/real")))).rejects.toThrow(TypeError);
  expect(reached).toEqual(["GET /real"]);
  expect(warnings.join()).toMatch(/POST \/real was not sent.*writes: "send"/);
});

it("leaves a request that nothing answers to the host's rule", async () => {
  mock({});
  await json("/real");
  expect(unhandled).toHaveLength(1);
});

it("sends nothing for a failure, and holds a loading call until it is given up", async () => {
  mock({ "rest:POST /real": "forbidden", "rest:PUT /real": "offline", "rest:GET /real": "loading" });
  const controller = new AbortController();
  const loading = fetch(`${origin}/real`, { signal: controller.signal }).catch((error) => error.name);
  expect((await fetch(`${origin}/real`, post({}))).status).toBe(403);
  await expect(fetch(`${origin}/real`, { method: "PUT" })).rejects.toThrow(TypeError);
  controller.abort();
  expect([await loading, reached]).toEqual(["AbortError", []]);
});

it.each([httpBatchLink, httpBatchStreamLink])("splits a tRPC batch, link %#", async (link) => {
  mock({ "trpc:list": "empty", "trpc:wipe": "error" }, { writes: "send" });
  const client = createTRPCClient({ links: [link({ url: `${origin}/api/trpc` })] });
  const wiped = client.wipe.mutate().catch((error) => error.data.code);
  expect(await Promise.all([wiped, client.ping.mutate(), client.list.query()])).toEqual([
    "INTERNAL_SERVER_ERROR",
    "pong",
    [],
  ]);
  expect(reached).toEqual([]);
});

it("reshapes a GraphQL operation", async () => {
  mock({ "graphql:Items": "one" });
  expect(await json("/graphql", post({ query: "query Items { items { id } }" }))).toEqual({
    data: { items: [{ id: 1 }] },
  });
});

it("stays inside a supplied shape, asked for once", async () => {
  const asked = [];
  const shape = async (key) => (asked.push(key), { schema: { type: "array", maxItems: 4 } });
  mock({ "rest:GET /items": "many" }, { shape });
  expect((await Promise.all([json("/items"), json("/items")])).map((items) => items.length)).toEqual([4, 4]);
  expect(asked).toEqual(["rest:GET /items"]);
});

it("samples a document for an endpoint that nothing serves", async () => {
  mock({ "rest:GET /api/v1/orders": "many" }, { schemas: [schemaFile("shop.yaml")] });
  expect((await json("/api/v1/orders")).items).toHaveLength(12);
});

it("takes the resolver's options", async () => {
  const warnings = [];
  const logger = { warn: (message) => warnings.push(message) };
  mock({ "any:reads": "empty" }, { ignore: "/real", writes: "block", logger });
  expect([await json("/real"), await json("/items")]).toEqual([ITEMS, []]);
  await expect(json("/items", post({}))).rejects.toThrow(TypeError);
  expect(warnings.join()).toMatch(/POST \/items was not sent/);
});

it("lets one set of handlers reshape another's answer", async () => {
  mock({ "rest:GET /items": "one" });
  mock({ "rest:GET /items": { state: "many", count: 3 } });
  expect(await json("/items")).toHaveLength(3);
});

it("takes a link for its recipe", async () => {
  const recipe = JSON.stringify({ version: 2, calls: [{ key: "rest:GET /items", state: "empty" }] });
  server.use(...mockHandlers(`${origin}/?maple-mock=${Buffer.from(recipe).toString("base64url")}`));
  expect(await json("/items")).toEqual([]);
});

it("refuses a wrong recipe or option at once", () => {
  expect(() => mock({ "rest:GET /items": "emty" })).toThrow(/calls\.0\.state/);
  expect(() => mock({}, { writes: "ask" })).toThrow(/nobody to ask/);
  expect(() => mock({}, { codec: [] })).toThrow(/"codec" must be one of/);
});

it("shows the identity call's answer as someone else, and answers 403 to what they may not ask", async () => {
  const identity = {
    call: "rest:GET /session",
    role: { path: "role", values: ["clerk"] },
    requires: { "rest:GET /real/audit": { roles: ["owner"] }, "trpc:wipe": { roles: ["owner"] } },
  };
  server.use(http.get(`${origin}/session`, () => HttpResponse.json({ name: "Robin", role: "owner" })));
  server.use(...mockHandlers({ version: 2, calls: [], as: { role: "clerk" } }, { identity }));
  expect(await json("/session")).toEqual({ name: "Robin", role: "clerk" });
  expect((await fetch(`${origin}/real/audit`)).status).toBe(403);
  const batch = await json("/api/trpc/wipe,ping?batch=1", post({}));
  expect([batch[0].error.data.httpStatus, batch[1].result.data]).toEqual([403, "pong"]);
  expect(reached).toEqual([]);
});
