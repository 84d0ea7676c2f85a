// The server behind the scenarios, and the recipe that names its calls.
//
// /call/STATE has two lives. With `real` set it really gives what STATE stands for, and that is the oracle.
// Otherwise it gives a list of three, which the recipe has to turn into the same thing.
import { createHash } from "node:crypto";
import { STATUS_CODES } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { send, sendJson } from "../support/index.mjs";

const JSON_TYPE = "application/json";
const ITEMS = [
  { id: 1, name: "Café ☕" },
  { id: 2, name: "Depot" },
  { id: 3, name: "Harbour" },
];

/** With the length and tag that a rewritten answer has to lose. */
function sendSized(response, type, body, status, headers) {
  send(response, type, body, status, { "content-length": Buffer.byteLength(body), etag: '"1"', ...headers });
}
const list = (response) => sendSized(response, JSON_TYPE, JSON.stringify({ items: ITEMS }), 200, { "x-shard": "4" });
const cutTo = (count, state) => (response) =>
  sendJson(response, { items: ITEMS.slice(0, count) }, 200, { "x-shard": "4", "x-maple-mock": state });
const failWith = (status, state) => (response) =>
  sendJson(response, { message: STATUS_CODES[status] }, status, { "x-maple-mock": state });

const STATES = {
  one: cutTo(1, "one"),
  empty: cutTo(0, "empty"),
  error: failWith(500, "error"),
  forbidden: failWith(403, "forbidden"),
  slow: list,
  offline: (response) => response.destroy(),
  loading: () => {},
};

/** Answers with no list in them. The recipe names each under a body state, which must leave it as it came. */
const UNTOUCHED = {
  "/record": (request, response) => sendSized(response, JSON_TYPE, '{"id":9007199254740993,"price":10.50}'),
  "/bytes": (request, response) =>
    sendSized(response, "application/octet-stream", Buffer.from(Array.from({ length: 256 }, (_, byte) => byte))),
  "/raw": ({ query }, response) => sendSized(response, query.get("type"), Buffer.from(query.get("hex"), "hex")),
  "/status": ({ query }, response) => send(response, JSON_TYPE, undefined, Number(query.get("is"))),
  "/zipped": (request, response) =>
    sendSized(response, JSON_TYPE, gzipSync('{"id":1}'), 200, { "content-encoding": "gzip" }),
  "/redirect": ({ query }, response) =>
    response.writeHead(Number(query.get("is")), { location: query.get("to") }).end(),
  "/never": () => {},
  "/echo": ({ method, headers, body, url }, response) => {
    // A form's boundary is random; the body matches the header if the same replacement serves both.
    const boundary = /boundary=(.+)/.exec(headers["content-type"])?.[1] ?? "BOUNDARY";
    const steady = (text) => text?.replaceAll(boundary, "BOUNDARY");
    const { accept, cookie, referer, "x-note": note, "cache-control": cache } = headers;
    sendJson(response, {
      request: `${method} ${url}`,
      type: steady(headers["content-type"]),
      sized: "content-length" in headers,
      body: body.length > 1000 ? createHash("sha1").update(body).digest("hex") : steady(body.toString("latin1")),
      hasCookie: cookie?.includes("flavour=maple") ?? false,
      hasReferrer: Boolean(referer),
      accept,
      note,
      cache,
    });
  },
};

const METHODS = ["GET", "HEAD", "POST", "PUT"];
const name = (path, entry) => METHODS.map((method) => ({ key: `rest:${method} ${path}`, ...entry }));

export const NAMING_THESE = [
  ...Object.keys(STATES).flatMap((state) =>
    name(`/call/${state}`, { state, delayMs: state === "slow" ? 1 : undefined }),
  ),
  ...[...Object.keys(UNTOUCHED), "/hop", "/stream"].flatMap((path) => name(path, { state: "one" })),
  ...name("/delayed/echo", { state: "slow", delayMs: 1 }),
  ...name("/delayed/long", { state: "slow", delayMs: 1000 }),
];
export const NAMING_ANOTHER = name("/elsewhere", { state: "error" });

/** The handler for all of one run's origins. `/control/*` lets a scenario steer and watch the server. */
export function createApi({ real }) {
  const slots = new Map();
  /** Where a request tagged `?id=` meets the control call that asks after it, whichever comes first. */
  function slot({ query }) {
    const id = query.get("id");
    if (!slots.has(id)) {
      const made = { hits: 0 };
      made.arrived = new Promise((resolve) => (made.arrive = resolve));
      slots.set(id, made);
    }
    return slots.get(id);
  }
  const control = {
    hits: (request) => slot(request).hits,
    arrived: async (request) => (await slot(request).arrived).body,
    async closed(request) {
      const { closed, response } = await slot(request).arrived;
      // Firefox keeps a cancelled stream's connection, and six of those would stop the page.
      return Promise.race([closed, sleep(2000, "still open", { ref: false })]).finally(() => response.destroy());
    },
    write: async (request) => (await slot(request).arrived).response.write(request.query.get("text")),
    end: async (request) => void (await slot(request).arrived).response.end(),
    cut: async (request) => void (await slot(request).arrived).response.destroy(),
  };

  function stream({ query }, response) {
    // Chromium may spend seconds draining a connection that it could use again.
    response.writeHead(200, {
      "content-type": query.get("type"),
      "x-content-type-options": "nosniff",
      connection: "close",
    });
    response.write(query.get("text"));
  }
  const routes = {
    ...UNTOUCHED,
    "/stream": stream,
    "/unnamed/stream": stream,
    "/unnamed/list": (request, response) => list(response),
    "/unnamed/echo": UNTOUCHED["/echo"],
    "/delayed/echo": UNTOUCHED["/echo"],
    "/delayed/long": (request, response) => (real ? sleep(1000).then(() => list(response)) : list(response)),
    "/hop": ({ query }, response) => response.writeHead(302, { location: `${query.get("to")}/call/one` }).end(),
  };

  return async (request, response) => {
    const { path, headers } = request;
    const [, folder, leaf] = path.split("/");
    response.setHeader("cache-control", "no-store");
    if (folder === "control") return sendJson(response, (await control[leaf](request)) ?? null);
    if (headers.origin && !request.query.has("private")) {
      response.setHeader("access-control-allow-origin", headers.origin);
      response.setHeader("access-control-allow-credentials", "true");
      response.setHeader("access-control-allow-headers", headers["access-control-request-headers"] ?? "");
      response.setHeader("access-control-allow-methods", METHODS.join());
      response.setHeader("access-control-expose-headers", "x-shard, x-maple-mock, etag");
    }
    if (request.method === "OPTIONS") return response.writeHead(204).end();
    if (request.query.has("id")) {
      const closed = new Promise((resolve) => response.on("close", () => resolve("closed")));
      slot(request).hits += 1;
      slot(request).arrive({ response, closed, body: request.body.toString() });
    }
    if (folder === "call") {
      // A body state has nothing to work on in a HEAD.
      const isChanged = real && !(leaf === "one" && request.method === "HEAD");
      return (isChanged ? STATES[leaf] : list)(response);
    }
    if (folder === "large") return sendJson(response, { items: [{ id: 1, name: "word ".repeat(10_000) }] });
    if (routes[path]) return routes[path](request, response);
    sendJson(response, {});
  };
}
