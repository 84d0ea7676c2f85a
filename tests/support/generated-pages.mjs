// Seeded requests with any names, each marked by how it was made as harmless or not. The mark owes nothing to
// the package's own rules.
import { randomFrom } from "./random.mjs";

const NAMES = `list get search-settings query find read lookup count track collect telemetry beacon analytics session
  login logout token refresh verify auth oauth flags me delete save items orders getOrders listProperty searchUsers
  describe trpc graphql _next events`.split(/\s+/);
const STATES = "empty one many long sparse mixed slow loading error forbidden unauthorized invalid offline".split(" ");
const TRANSPORTS = ["fetch", "request", "xhr", "beacon", "bytes"];

/** A recipe's calls, and `count` requests. Each request's address has its own `n`. */
export function generatedPage(seed, count) {
  const random = randomFrom(seed);
  const pick = (all) => all[random(all.length)];
  const path = () => `/api/${Array.from({ length: 1 + random(3) }, () => pick(NAMES)).join("/")}`;
  const name = () => pick(NAMES).replace("-", "_");
  const graphql = (kind) => ({ query: `${kind} ${name()} { ${name()} }` });
  const kinds = [
    () => [true, "GET", `${path()}/rows`],
    () => [true, "POST", "/gql", graphql("query")],
    () => [true, "GET", `/api/trpc/${name()}.rows`],
    () => [true, "POST", `/api/${pick(["orders", "items"])}/search`, { q: name() }],
    () => [false, pick(["PUT", "PATCH", "DELETE"]), pick([path(), `${path()}/search`]), {}],
    () => [false, "POST", path(), { refresh_token: name(), name: name() }],
    () => [false, "POST", path()],
    () => [false, "POST", pick(["/gql", "/api/search"]), graphql("mutation")],
    () => [false, "POST", `/api/trpc/${pick([name(), "search"])}`, {}],
    () => [false, "POST", `${path()}/search`, { _method: "DELETE" }],
    () => [
      false,
      "POST",
      "/rpc",
      [
        { jsonrpc: "2.0", method: "getUser" },
        { jsonrpc: "2.0", method: `${name()}.listProperty` },
      ],
    ],
  ];
  const requests = Array.from({ length: count }, (_, at) => {
    const [harmless, method, url, body] = pick(kinds)();
    const by = pick(TRANSPORTS.filter((one) => one !== "beacon" || method === "POST"));
    return { n: `${seed}-${at}`, harmless, method, url: `${url}?n=${seed}-${at}`, body: JSON.stringify(body), by };
  });
  const keys = ["any:reads", "any:writes", ...requests.map(({ method, url }) => `rest:${method} ${url.split("?")[0]}`)];
  const named = [...new Set(Array.from({ length: random(4) }, () => pick(pick([keys, keys.slice(0, 2)]))))];
  return { requests, random, calls: named.map((key) => ({ key, state: pick(STATES), delayMs: random(2) })) };
}

/** In a page: makes the requests, and has `settled` count those that have ended. */
export function sendAll(requests) {
  globalThis.settled = 0;
  for (const { method, url, body, by } of requests) {
    const sent = async () => {
      if (by === "beacon") return navigator.sendBeacon(url, body);
      if (by === "request") return fetch(new Request(url, { method, body }));
      if (by !== "xhr")
        return fetch(url, { method, body: by === "bytes" && body ? new TextEncoder().encode(body) : body });
      const xhr = new XMLHttpRequest();
      xhr.open(method, url);
      xhr.send(body);
      await new Promise((resolve) => (xhr.onloadend = resolve));
    };
    sent()
      .catch(() => {})
      .then(() => globalThis.settled++);
  }
}

/** The `n` of each generated request that a server of support/server.mjs has had. */
export const arrived = (server) => server.requests.flatMap(({ url }) => url.match(/[?&]n=([\d-]+)/)?.[1] ?? []);
