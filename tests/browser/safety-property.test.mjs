// For generated pages under any recipe, the server gets nothing that is not harmless or that the reviewer did not send.
/* global mock */
import assert from "node:assert/strict";
import { test } from "node:test";
import { apps } from "../support/app.mjs";
import { arrived, generatedPage, sendAll } from "../support/generated-pages.mjs";
import { sendJson, until } from "../support/index.mjs";
import { CASES } from "../support/random.mjs";

const open = apps();
const api = (_, response) =>
  sendJson(response, [
    { id: 1, name: "One" },
    { id: 2, name: "Two" },
  ]);
const ARMING = { key: "rest:GET /arm", state: "empty" };

/** Makes requests, and answers every question with `send`. Gives whether any was asked. */
async function play(page, requests, send) {
  await page.evaluate(sendAll, requests);
  let wasAsked = false;
  await until(async () => {
    const [asked, settled] = await page.evaluate((send) => {
      const questions = mock.snapshot().questions.map(({ id }) => id);
      mock.answer(questions, send);
      mock.release();
      return [questions.length, globalThis.settled];
    }, send);
    wasAsked ||= asked > 0;
    return settled === requests.length;
  });
  return wasAsked;
}

test("only harmless requests, and those that the reviewer sends, reach the server", async (t) => {
  const app = await open(t, { api });
  const [allowed, sent, kept] = [new Set(), [], []];
  for (let seed = 1; seed <= CASES / 15; seed++) {
    const { requests, calls, random } = generatedPage(seed, 30);
    await app.visit([ARMING, ...calls]);
    await app.call("/arm");
    // A reload must change nothing.
    if (random(2)) await app.page.reload();
    const [blocked, offered] = [requests.slice(0, 24), requests.slice(24)];
    await play(app.page, blocked, false);
    kept.push(...blocked.filter(({ harmless }) => !harmless));
    for (const request of offered) {
      if (await play(app.page, [request], true)) sent.push(request.n);
    }
    requests.filter(({ harmless }) => harmless).forEach(({ n }) => allowed.add(n));
  }
  const reached = arrived(app.server);
  assert.deepEqual(
    reached.filter((n) => !allowed.has(n) && !sent.includes(n)),
    [],
  );
  assert.deepEqual(
    sent.filter((n) => allowed.has(n) || !reached.includes(n)),
    [],
  );
  assert.equal(new Set(reached).size, reached.length);
  assert.ok(sent.length > 20 && kept.length > 200 && reached.length > sent.length + 100, "too little was tried");
});
