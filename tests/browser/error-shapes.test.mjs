// A mocked failure takes the form of a real one that the page has seen.
import assert from "node:assert/strict";
import { test } from "node:test";
import { apps, HANDLE } from "../support/app.mjs";
import { send } from "../support/index.mjs";

const open = apps();

test("an API whose errors are plain text fails in plain text", async (t) => {
  const missing = (_, response) => send(response, "text/plain; charset=utf-8", "No such mail\n", 404);
  const { page } = await open(t, { api: { "/api/mail/9": missing } });
  const text = (url) => page.evaluate((url) => fetch(url).then((response) => response.text()), url);
  assert.equal(await text("/api/mail/9"), "No such mail\n");
  const recipe = { version: 2, calls: [{ key: "rest:GET /api/mail", state: "error" }] };
  await page.evaluate(`${HANDLE}.apply(${JSON.stringify(recipe)}, { reload: false })`);
  assert.equal(await text("/api/mail"), "Internal Server Error");
});
