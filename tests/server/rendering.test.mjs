// What a host's server code calls while it renders, and the route's identity rules.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createRoute } from "../../pkg/route.js";
import * as server from "../../pkg/server.js";
import { mockLink } from "../support/link.mjs";
import { accountsIn, cookieOf, listen } from "./support.mjs";

const { displayedIdentity, recordFlagUse, requestRecipe, serverCallsHtml, withFlagUse } = server;
const [PAGE, ON] = ["http://127.0.0.1/page", { preview: true }];
const SALE = { version: 2, calls: [], flags: { sale: true } };
const under = (recipe) => new Request(PAGE, { headers: cookieOf(recipe) });

test("a recipe is read from any kind of request, and only on a preview", async () => {
  const headers = { cookie: `theme=dark; ${cookieOf(SALE).cookie}; maple-mock-other=1` };
  for (const request of [under(SALE), new Headers(headers), { headers }, { headers: new Headers(headers) }]) {
    assert.deepEqual(requestRecipe(request, ON), SALE);
    for (const off of [undefined, {}, { preview: "true" }]) assert.equal(requestRecipe(request, off), undefined);
  }
  assert.deepEqual(await requestRecipe(async () => under(SALE), ON), SALE);
  assert.equal(await requestRecipe(assert.fail, { preview: false }), undefined);
  assert.throws(() => requestRecipe(Promise.resolve(under(SALE)), ON), /not a promise/);
});

test("a link wins over the cookie, and one that cannot be read is no recipe", () => {
  const [linked, headers] = [{ ...SALE, flags: { sale: false } }, cookieOf(SALE)];
  const link = new URL(mockLink(PAGE, linked));
  for (const url of [link, link.href, link.pathname + link.search])
    assert.deepEqual(requestRecipe({ url, headers }, ON), linked);
  assert.equal(requestRecipe({ url: "/?maple-mock=broken", headers }, ON), undefined);
  assert.equal(requestRecipe({ headers: { cookie: "maple-mock=%" } }, ON), undefined);
});

test("the displayed identity has the role and the permissions, in the form that the host keeps them", () => {
  const request = under({ version: 2, calls: [], as: { role: "clerk", permissions: { void: false, audit: true } } });
  const rest = { id: 1n, since: new Date() };
  for (const [real, shown] of [
    [
      { role: "owner", permissions: ["void", "pay"] },
      { role: "clerk", permissions: ["pay", "audit"] },
    ],
    [
      { roles: ["owner", "admin"], permissions: { void: true } },
      { roles: ["clerk"], permissions: { void: false, audit: true } },
    ],
    [
      { roles: new Set(["owner"]), permissions: new Set(["void"]) },
      { roles: new Set(["clerk"]), permissions: new Set(["audit"]) },
    ],
  ]) {
    assert.deepEqual(displayedIdentity(request, Object.freeze({ ...real, ...rest }), ON), { ...shown, ...rest });
  }
  const real = { role: "owner" };
  assert.equal(displayedIdentity(request, real, { ...ON, roles: ["owner"] }), real);
  assert.equal(displayedIdentity(request, real, { preview: false }), real);
  assert.equal(displayedIdentity(under(SALE), real, ON), real);
  assert.equal(displayedIdentity(request, null, ON), null);
  assert.throws(() => displayedIdentity(request, Promise.resolve(real), ON), /not a promise/);
});

test("a response names the flags that its own request read, and is not cached under a recipe", async () => {
  const handle = async (request, keys) => {
    requestRecipe(request, ON);
    for (const key of keys) await new Promise(setImmediate).then(() => recordFlagUse(key));
    return Response.redirect(PAGE);
  };
  const handler = withFlagUse(handle, ON);
  const many = Array.from({ length: 900 }, (_, index) => `flag-${index}`);
  const asked = [
    handler(under(SALE), ["a,b", "é\r\n", "a,b"]),
    handler(new Request(PAGE), []),
    handler(new Request(PAGE), many),
  ];
  const [mocked, plain, crowded] = (await Promise.all(asked)).map(({ headers }) => Object.fromEntries(headers));
  assert.deepEqual(mocked, { "cache-control": "no-store", location: PAGE, "x-maple-flags": "a%2Cb,%C3%A9%0D%0A" });
  assert.deepEqual(plain, { location: PAGE });
  assert.equal(Math.ceil(crowded["x-maple-flags"].length / 16), 4096 / 16);
  assert.equal(withFlagUse(handle, { preview: false }), handle);
  recordFlagUse("outside any request");
  assert.equal(serverCallsHtml(), "");
});

test("Node's response gets the same, and its page the flags", async (t) => {
  const listener = (request, response) => {
    recordFlagUse("sale");
    response.write(JSON.stringify(requestRecipe(request, ON)));
    recordFlagUse("late");
    response.end(serverCallsHtml());
  };
  const response = await fetch(await listen(t, withFlagUse(listener, ON)), { headers: cookieOf(SALE) });
  assert.deepEqual(
    ["x-maple-flags", "cache-control"].map((name) => response.headers.get(name)),
    ["sale", "no-store"],
  );
  assert.deepEqual(accountsIn(await response.text()), [
    { session: { recipe: JSON.stringify(SALE) }, flags: ["sale", "late"] },
  ]);
});

test("the component says where it belongs", () => assert.throws(server.MapleServerCalls, /in a server component/));

async function identityOf(identity, headers, options) {
  const route = createRoute({ mock: { preview: true, identity }, ...options });
  const response = await route(new Request("http://127.0.0.1/api/maple/mock/identity", { headers }));
  return [response.status, await response.json()];
}

test("the route serves who `read` says the reviewer is, and nothing else of their session", async () => {
  const sessions = { robin: { role: "owner", permissions: new Set(["void"]), token: "secret" } };
  const requires = { "rest:GET /api/audit": { roles: ["auditor"] } };
  const identity = { read: async (request) => sessions[request.headers.get("user")], roles: ["owner"], requires };
  const served = (current) => [
    200,
    { identity: { role: { values: ["owner", "auditor"] }, requires, server: { current } } },
  ];
  assert.deepEqual(await identityOf(identity, { user: "robin" }), served({ role: "owner", permissions: ["void"] }));
  assert.deepEqual(await identityOf(identity), served(null));
  assert.deepEqual(await identityOf(undefined), [200, { identity: null }]);
});

test("a `read` that fails is 502, and only the log says why", async () => {
  for (const [read, why] of [
    [() => Promise.reject(new Error("key sk_1")), /sk_1/],
    [() => "owner", /must give null/],
  ]) {
    const log = [];
    const [status, { error }] = await identityOf({ read }, {}, { logger: { warn: (line) => log.push(line) } });
    assert.deepEqual([status, why.test(error), why.test(log)], [502, false, true]);
  }
});

test("wrong rules are refused when the route is made", () => {
  for (const [identity, message] of [
    [{ call: "rest:GET /me", read() {} }, /call or read, and not both/],
    [{ read: "session" }, /mock.identity.read must be a function/],
    [{ read() {}, roles: "owner" }, /mock.identity.role must be a list/],
    [{ requires: { "rest:GET /a": {} } }, /mock.identity.requires\["rest:GET \/a"\]/],
    [{ resolveUser() {} }, /outside mock/],
    [true, /mock.identity must be an object/],
  ]) {
    assert.throws(() => createRoute({ mock: { preview: true, identity } }), { name: "TypeError", message });
  }
});
