// withMockFetch among Next's caches, actions and handlers: the app in next/, on the example's packages.
import assert from "node:assert/strict";
import { cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { fromRoot, sendJson, serve } from "../support/index.mjs";
import { cwd, deploy, install } from "./next-app.mjs";
import { accountsIn, cookieOf } from "./support.mjs";

for (const name of readdirSync(cwd).filter((name) => !/^(node_modules|package.*)$/.test(name))) {
  rmSync(join(cwd, name), { recursive: true });
}
cpSync(fromRoot("tests/hosts/next"), cwd, { recursive: true });

const ITEMS = [{ id: 1 }, { id: 2 }, { id: 3 }];
const service = await serve((_, response) => sendJson(response, ITEMS));
after(service.close);
const saved = () =>
  service.requests.splice(0).flatMap(({ method, body }) => (method === "PUT" ? [JSON.parse(body)] : []));

for (const [name, variables, other] of [
  ["Next", {}],
  ["Next with cacheComponents", { CACHE_COMPONENTS: "1" }],
  ["Next 15", { LEND_STORAGE: "1" }, "next@15.5.31"],
]) {
  describe(name, () => {
    let origin, stop;
    before(async () => {
      if (other) await install(other);
      ({ origin, stop } = await deploy({ ...variables, SERVICE: service.origin }));
      service.requests.length = 0;
    });
    after(() => stop());
    function ask(path, state, init) {
      const headers = state && cookieOf({ version: 2, calls: [{ key: "rest:GET /items", state }] });
      return fetch(origin + path, { headers, ...init });
    }
    const html = async (...request) => (await ask(...request)).text();
    const output = async (...request) => /<output>(.*?)</.exec(await html(...request))?.[1];
    const counts = (own) =>
      `live=${own} forced=${own} unstable=3 unstableAtHand=3 useCache=3 useCacheAtHand=3 global=3`;

    it("fills no cache with a mocked answer, and mocks a cached one", async () => {
      assert.equal(await output("/caches", "empty"), counts(0));
      assert.equal(await output("/caches"), counts(3));
      assert.equal(await output("/caches", "one"), counts(1));
      assert.equal(service.requests.filter(({ url }) => url.endsWith("?forced")).length, 1);
    });

    it("gives reviewers who ask at once each their own page and account", async () => {
      const crowd = Array.from(
        { length: 12 },
        (_, at) =>
          [
            ["empty", 0],
            [undefined, 3],
            ["one", 1],
          ][at % 3],
      );
      const pages = await Promise.all(crowd.map(([state]) => html("/caches", state)));
      for (const [at, [state, count]] of crowd.entries()) {
        assert.ok(pages[at].includes(`<output>${counts(count)}<`), state);
        const { session } = accountsIn(pages[at]).at(-1);
        assert.deepEqual(
          [session.report[0]?.state, session.calls[0].hits, session.guarding],
          [state, 2, Boolean(state)],
        );
      }
    });

    it("renders for each reviewer a page that would be static", async () => {
      assert.deepEqual([await output("/everybody", "empty"), await output("/everybody")], ["0", "3"]);
    });

    it("tells of a late call through a second component", async () => {
      const { session } = accountsIn(await html("/late")).at(-1);
      assert.deepEqual(
        session.calls.map(({ key }) => key),
        ["rest:GET /items", "rest:GET /late"],
      );
    });

    it("gives a server action real data to save", async () => {
      const body = new FormData();
      body.set(/name="(\$ACTION_ID_\w+)"/.exec(await html("/action"))[1], "");
      saved();
      assert.equal((await ask("/action", "empty", { method: "POST", body })).status, 200);
      assert.deepEqual(saved(), [ITEMS]);
    });

    it("mocks a route handler's read, and keeps it from saving that", async () => {
      const response = await ask("/handler", "empty");
      const told = ["x-maple-flags", "cache-control"].map((name) => response.headers.get(name));
      assert.deepEqual([await response.json(), told], [[], ["sale", "no-store"]]);
      assert.deepEqual([(await ask("/handler", "empty", { method: "POST" })).status, saved()], [500, []]);
      assert.deepEqual([(await ask("/handler", undefined, { method: "POST" })).status, saved()], [200, [ITEMS]]);
    });
  });
}
