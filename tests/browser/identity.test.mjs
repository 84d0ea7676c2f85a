// A page shown as someone else, in front of a server that still acts as the reviewer.
/* global mock, connect */
import assert from "node:assert/strict";
import { test } from "node:test";
import { initTRPC } from "@trpc/server";
import { fetchRequestHandler } from "@trpc/server/adapters/fetch";
import superjson from "superjson";
import { apps } from "../support/app.mjs";
import { bundle, sendJson } from "../support/index.mjs";

const open = apps();
const rules = {
  call: "rest:GET /api/session",
  role: { path: "user.role", values: ["owner", "barista"] },
  permissions: { path: "user.grants" },
  requires: {
    "rest:GET /api/audit": { roles: ["owner", "auditor"] },
    "rest:DELETE /api/roasts/:id": { permission: "roast:delete" },
  },
};
const api = { "/api/session": { user: { role: "owner", grants: ["roast:delete", "roast:edit"] } } };
const given = (identity) => JSON.stringify({ identity });
const shownAs = (as, calls = []) => ({ version: 2, calls, as });
const ROUTE = '{ route: "/api/maple" }';

for (const [from, options] of [
  ["the option", given(rules)],
  ["the route", ROUTE],
]) {
  test(`by rules from ${from}, the page is told the identity, and refused what it may not do`, async (t) => {
    const { page, call, reached, snapshot, warnings } = await open(t, {
      api: { ...api, "/api/maple/mock/identity": { identity: rules } },
      options,
      calls: shownAs({ role: "barista", permissions: { "roast:delete": false, "menu:edit": true } }),
    });
    assert.deepEqual((await call("/api/session")).body.user, { role: "barista", grants: ["roast:edit", "menu:edit"] });
    assert.equal((await call("/api/audit")).status, 403);
    assert.equal((await call("/api/roasts/7", { method: "DELETE" })).status, 403);
    assert.equal((await call("/api/roasts/7", { method: "PUT" })).status, 200);
    assert.deepEqual(await page.evaluate(() => mock.identity()), rules);
    const asked = from === "the route" ? ["GET /api/maple/mock/identity"] : [];
    assert.deepEqual(reached(), [...asked, "GET /api/session", "PUT /api/roasts/7"]);
    const { layers, guarding } = await snapshot();
    assert.deepEqual(layers, {
      shownAs: true,
      writes: 1,
      denied: Object.keys(rules.requires),
      unanswered: [],
      notes: [],
    });
    assert.equal(guarding, false);
    assert.deepEqual(await page.evaluate(() => mock.writes()), ["rest:PUT /api/roasts/:id"]);
    assert.deepEqual(warnings, ["[maple-mock] PUT /api/roasts/:id reached the server as you."]);
    assert.match(await page.evaluate(() => mock.recorded("rest:GET /api/session")), /"role":"owner"/);
  });
}

test("the first requests of a bundled app wait for the rules, and with no `as` none are asked for", async (t) => {
  const script = await bundle(`
    import { installMock } from "@maple-kit/mock";
    installMock(${ROUTE});
    const xhr = new XMLHttpRequest();
    xhr.open("GET", "/api/audit");
    const sent = new Promise((resolve) => (xhr.onloadend = () => resolve(xhr.status)));
    xhr.send();
    globalThis.first = Promise.all([fetch("/api/audit").then(({ status }) => status), sent]);`);
  const late = (_, response) => setTimeout(sendJson, 200, response, { identity: rules });
  const { page, visit, reached } = await open(t, { script, api: { "/api/maple/mock/identity": late } });
  assert.deepEqual(await page.evaluate("first"), [200, 200]);
  await visit(shownAs({ role: "barista" }));
  assert.deepEqual(await page.evaluate("first"), [403, 403]);
  assert.deepEqual(reached(), ["GET /api/audit", "GET /api/audit", "GET /api/maple/mock/identity"]);
});

test("a server render's identity judges what `as` leaves unsaid", async (t) => {
  const identity = { requires: rules.requires, server: { current: { roles: ["barista"], permissions: [] } } };
  const { call } = await open(t, {
    options: given(identity),
    calls: shownAs({ permissions: { "roast:delete": true } }),
  });
  assert.equal((await call("/api/audit")).status, 403);
  assert.equal((await call("/api/roasts/7", { method: "DELETE" })).status, 200);
});

for (const [name, options, answer, note] of [
  ["no rules", "{}", {}, /No identity rules/],
  ["a route with none", ROUTE, { identity: null }, /No identity rules/],
  [
    "a route that fails",
    ROUTE,
    (_, response) => sendJson(response, {}, 500),
    /could not be read: the route answered 500/,
  ],
  [
    "rules that are wrong",
    given({ requires: { "/api/audit": { role: "owner" } } }),
    {},
    /identity.requires\["\/api\/audit"\] must be/,
  ],
  ["an unknown role", given(rules), {}, /"guest" is not one of this app's roles \(owner, barista, auditor\)/],
]) {
  test(`with ${name}, nothing changes and the snapshot says why`, async (t) => {
    const calls = shownAs({ role: "guest" });
    const { call, snapshot, warnings } = await open(t, {
      api: { ...api, "/api/maple/mock/identity": answer },
      options,
      calls,
    });
    assert.equal((await call("/api/session")).body.user.role, "owner");
    assert.equal((await call("/api/audit")).status, 200);
    const { layers } = await snapshot();
    assert.deepEqual([layers.shownAs, layers.notes.length], [false, 1]);
    assert.match(layers.notes[0], note);
    assert.deepEqual(warnings, [`[maple-mock] ${layers.notes[0]}`]);
  });
}

const trpc = await bundle(`
  import "@maple-kit/mock/install";
  import * as trpc from "@trpc/client";
  import superjson from "superjson";
  globalThis.connect = (link) => trpc.createTRPCClient({ links: [trpc[link]({ url: "/api/trpc", transformer: superjson })] });`);

for (const link of ["httpBatchLink", "httpBatchStreamLink"]) {
  test(`${link}: a refused call leaves its batch, and the identity keeps its types`, async (t) => {
    const { router, procedure } = initTRPC.create({ transformer: superjson });
    const ran = [];
    const logged = procedure.use(({ path, next }) => (ran.push(path), next()));
    const app = router({
      me: logged.query(() => ({ role: "owner", can: new Set(["edit"]), since: new Date(5) })),
      audit: logged.query(() => []),
      rename: logged.mutation(() => "renamed"),
      remove: logged.mutation(() => "removed"),
    });
    const serve = async ({ url, method, headers, body }, response) => {
      const req = new Request(`http://127.0.0.1${url}`, { method, headers, body: body.length ? body : undefined });
      const answer = await fetchRequestHandler({ endpoint: "/api/trpc", router: app, req });
      response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
    };
    const identity = {
      call: "trpc:me",
      role: { path: "role", values: ["barista"] },
      permissions: { path: "can" },
      requires: { "trpc:audit": { roles: ["owner"] }, "trpc:remove": { permission: "remove" } },
    };
    const calls = shownAs({ role: "barista", permissions: { pay: true } });
    const { page, snapshot } = await open(t, { script: trpc, api: serve, options: given(identity), calls });
    const outcomes = await page.evaluate(async (link) => {
      const client = connect(link);
      const all = (...calls) => Promise.all(calls.map((call) => call.catch((error) => error.data.code)));
      const [me, audit] = await all(client.me.query(), client.audit.query());
      const writes = await all(client.remove.mutate(), client.rename.mutate());
      return [me.role, me.can instanceof Set && [...me.can], me.since.getTime(), audit, ...writes];
    }, link);
    assert.deepEqual(outcomes, ["barista", ["edit", "pay"], 5, "FORBIDDEN", "FORBIDDEN", "renamed"]);
    assert.deepEqual(ran, ["me", "rename"]);
    assert.equal((await snapshot()).layers.writes, 1);
  });
}
