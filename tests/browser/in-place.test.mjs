// A mock that is changed without a reload.
import assert from "node:assert/strict";
import { test } from "node:test";
import { apps, HANDLE } from "../support/app.mjs";

const open = apps();
const rows = [{ id: 1 }, { id: 2 }];
const calls = [
  { key: "rest:GET /api/rows", state: "empty" },
  { key: "rest:POST /api/save", state: "error" },
];

test("a recipe is applied and turned off without a reload, and the calls stay listed", async (t) => {
  const app = await open(t, { api: { "/api/rows": rows } });
  await app.page.evaluate("globalThis.kept = true");
  await app.call("/api/rows");
  const apply = (calls) =>
    app.page.evaluate(`${HANDLE}.apply(${JSON.stringify({ version: 2, calls })}, { reload: false })`);
  await apply([calls[1]]);
  assert.equal((await app.call("/api/save", { method: "POST" })).status, 500);
  assert.match(app.page.url(), /maple-mock=/);
  const hits = async () => (await app.snapshot()).calls.map(({ key, hits }) => [key, hits]);
  assert.deepEqual(await hits(), [
    ["rest:GET /api/rows", 1],
    ["rest:POST /api/save", 1],
  ]);
  assert.deepEqual(JSON.parse(await app.page.evaluate(`${HANDLE}.recorded("rest:GET /api/rows")`)), rows);

  await apply([{ key: "rest:GET /api/rows", state: "forbidden" }, calls[1]]);
  assert.deepEqual(
    (await app.report()).map(({ hits }) => hits),
    [0, 1],
  );
  await app.page.evaluate(`${HANDLE}.turnOff({ reload: false })`);
  assert.equal((await app.call("/api/save", { method: "POST" })).status, 200);
  assert.doesNotMatch(app.page.url(), /maple-mock/);
  assert.equal(await app.page.evaluate("globalThis.kept"), true);
});
