// The question before a write, and the answers that stand.
/* global mock */
import assert from "node:assert/strict";
import { test } from "node:test";
import { apps } from "../support/app.mjs";
import { api, armedApp, asking, mocked, post } from "./armed.mjs";

const open = apps();
const armed = (t, more) => armedApp(open, t, more);

/** Makes a request that must be asked about, answers, and gives its status or its error. */
async function answered(app, answer, ...request) {
  const outcome = app.call(...request);
  await app.press(answer);
  return (await outcome).status ?? outcome;
}

test("Send and Block answer once", async (t) => {
  const app = await armed(t);
  const patch = post({ name: "" }, "PATCH");
  assert.equal(await answered(app, "Send", "/api/teams/1", patch), 200);
  assert.equal(await answered(app, "Block", "/api/teams/2", patch), "TypeError");
  assert.equal(await answered(app, "Send", "/api/teams/3", patch), 200);
  assert.deepEqual(app.writes(), ["PATCH /api/teams/1", "PATCH /api/teams/3"]);
  assert.equal(app.server.requests.at(-1).body, '{"name":""}');
});

test("one question lists all that waits, and a row can be left out of the answer", async (t) => {
  const app = await armed(t);
  const saves = [1, 2].map((id) => app.call(`/api/teams/${id}`, post({}, "PUT")));
  const removal = app.call("/api/teams/1", { method: "DELETE" });
  await app.question.getByText("Send these 3 requests").waitFor();
  assert.match(await app.question.innerText(), /PUT \/api\/teams\/:id\s+2 times\s+DELETE \/api\/teams\/:id/);
  await app.question.getByRole("checkbox", { name: "DELETE /api/teams/:id" }).uncheck();
  await app.press("Send");
  await Promise.all(saves);
  await app.press("Block");
  assert.equal(await removal, "TypeError");
  assert.deepEqual(app.writes().sort(), ["PUT /api/teams/1", "PUT /api/teams/2"]);
});

test("an aborted write withdraws its question", async (t) => {
  const app = await armed(t);
  await app.page.evaluate(() => fetch("/api/a", { method: "POST", signal: AbortSignal.timeout(50) }).catch(() => {}));
  assert.deepEqual((await app.snapshot()).questions, []);
});

for (const [answer, outcome, line] of [
  ["Send", 200, "PUT /api/teams/:id is sent without asking."],
  ["Block", "TypeError", "PUT /api/teams/:id is blocked without asking."],
]) {
  test(`${answer} under "Don't ask again" is shown, outlasts a reload, and can be taken back`, async (t) => {
    const app = await armed(t);
    const save = ["/api/teams/1", post({}, "PUT")];
    const first = app.call(...save);
    await app.remember();
    await app.press(answer);
    await first;
    await app.page.reload();
    const banner = app.page.getByRole("status");
    await banner.getByText(line).waitFor();
    const second = await app.call(...save);
    assert.equal(second.status ?? second, outcome);
    assert.equal(await answered(app, "Block", "/api/teams/1", { method: "DELETE" }), "TypeError");

    await banner.getByRole("button", { name: "Ask again" }).click();
    assert.equal(await answered(app, "Block", ...save), "TypeError");
    assert.equal(app.writes().length, answer === "Send" ? 2 : 0);
  });
}

test('"This only reads" holds for the origin, travels in a link, and can be taken back', async (t) => {
  const app = await armed(t);
  await app.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  assert.equal(await answered(app, "This only reads", "/api/totals", post({ page: 1 })), 200);
  assert.match(app.warnings.join(), /add this to Maple Mock's options: reads: \["rest:POST \/api\/totals"\]/);
  await app.page.keyboard.press("m");
  await app.page.getByRole("button", { name: "Copy link" }).click();
  await app.page.getByText("Link copied.").waitFor();
  const link = await app.page.evaluate(() => navigator.clipboard.readText());
  const { version, reads } = JSON.parse(Buffer.from(new URL(link).searchParams.get("maple-mock"), "base64url"));
  assert.deepEqual([version, reads], [4, ["rest:POST /api/totals"]]);

  const [sameBrowser, colleague] = [await app.tab(app.page.url()), await app.tab(link, true)];
  for (const other of [sameBrowser, colleague]) {
    assert.deepEqual((await other.call("/api/members")).body, []);
    assert.equal((await other.call("/api/totals", post({ page: 2 }))).status, 200);
  }
  await colleague.page.keyboard.press("m");
  for (const { page, call } of [app, colleague]) {
    await page.getByRole("dialog").getByText("POST /api/totals only reads.").waitFor();
    await page.getByRole("button", { name: "Ask again" }).click();
    assert.equal(await answered({ call, ...asking(page) }, "Block", "/api/totals", post({ page: 3 })), "TypeError");
  }
});

test("a page that reads by POST as it loads is not asked about what it sent before the mock", async (t) => {
  const html = `<button onclick="load(2)">Next</button><p></p><script>
    const load = (team) => fetch("/api/members", { method: "POST", body: JSON.stringify({ team }) })
      .then((answer) => answer.json()).then((rows) => (document.querySelector("p").textContent = rows.length + " rows on " + team));
    load(1);
  </script>`;
  const app = await open(t, { api, html });
  await app.page.getByText("3 rows on 1").waitFor();
  const recipe = { version: 2, calls: [{ key: "rest:POST /api/members", state: "one" }] };
  await app.page.evaluate((recipe) => mock.apply(recipe), recipe);
  await app.page.getByText("1 rows on 1").waitFor();
  await app.page.reload();
  await app.page.getByText("1 rows on 1").waitFor();
  await app.page.getByRole("button", { name: "Next" }).click();
  await asking(app.page).press("This only reads");
  await app.page.getByText("1 rows on 2").waitFor();
});

test("a held write waits for Release, and is then judged by the mock in force", async (t) => {
  const writes = (state) => ({ version: 3, calls: [{ key: "any:writes", state }] });
  for (const [change, status, reached] of [
    [`mock.apply(${JSON.stringify(writes("error"))}, { reload: false })`, 500, []],
    ["mock.turnOff({ reload: false })", 200, ["POST /api/teams"]],
  ]) {
    const app = await open(t, { calls: writes("loading").calls });
    const saving = app.call("/api/teams", post());
    const release = app.page.getByRole("button", { name: "Release" });
    await release.waitFor();
    await app.page.evaluate(change);
    await app.call("/api/ping");
    assert.deepEqual(app.reached(), ["GET /api/ping"]);
    await release.click();
    assert.equal((await saving).status, status);
    assert.deepEqual(app.reached().slice(1), reached);
  }
});

test("a call that the host says writes is asked about, whatever its form", async (t) => {
  const app = await armed(t, { calls: mocked("one"), options: '{ mutations: ["/api/unsubscribe"] }' });
  assert.equal(await answered(app, "Block", "/api/unsubscribe"), "TypeError");
});
