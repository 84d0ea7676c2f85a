// Nothing that a reviewer does under a mock may damage the backend.
/* global mock */
import assert from "node:assert/strict";
import { test } from "node:test";
import { apps } from "../support/app.mjs";
import { bundle, sendJson, serve } from "../support/index.mjs";

const open = apps();
const api = {
  "/api/members": [1, 2, 3].map((id) => ({ id, name: `Team ${id}` })),
  "/api/members/2": { id: 2, name: "Team 2", owner: { id: 2 } },
};
const mocked = (state) => [{ key: "rest:GET /api/members", state }];
const post = (body = {}, method = "POST") => ({
  method,
  headers: { "content-type": "application/json" },
  body: JSON.stringify(body),
});

/** A page that has been given mocked data. */
async function armed(t, more = {}) {
  const app = await open(t, { api, calls: mocked("empty"), ...more });
  await app.call("/api/members");
  const writes = () => app.reached().filter((request) => !request.startsWith("GET "));
  const press = (name) => app.page.getByRole("alert").getByRole("button", { name, exact: true }).click();
  return { ...app, writes, press };
}

test("a failed or loading write never reaches the server", async (t) => {
  const states = { error: 500, forbidden: 403, unauthorized: 401, "not-found": 404, invalid: 422, "rate-limited": 429 };
  const calls = [...Object.keys(states), "offline", "loading"].map((state) => ({
    key: `rest:POST /api/${state}`,
    state,
  }));
  const app = await open(t, { calls });
  for (const [state, status] of Object.entries(states)) {
    assert.equal((await app.call(`/api/${state}`, post())).status, status);
  }
  assert.equal(await app.call("/api/offline", post()), "TypeError");
  assert.equal(await app.page.evaluate(() => navigator.sendBeacon("/api/error", "x")), false);
  const held = () => fetch("/api/loading", { method: "POST", signal: AbortSignal.timeout(50) }).catch((e) => e.name);
  assert.equal(await app.page.evaluate(held), "TimeoutError");
  // Failures alone hold no other write.
  assert.equal((await app.call("/api/other", post())).status, 200);
  assert.deepEqual(app.reached(), ["POST /api/other"]);
});

test("writes pass until an answer has really changed", async (t) => {
  const app = await open(t, { api, calls: [{ key: "rest:GET /api/members/:id", state: "empty" }] });
  await app.call("/api/members/2");
  assert.equal((await app.call("/api/teams/1", post({}, "PUT"))).status, 200);
});

test("Send and Block are remembered per operation", async (t) => {
  const app = await armed(t);
  const saving = app.call("/api/teams/1", post({ members: [] }, "PUT"));
  await app.page.getByRole("alert").getByText("PUT /api/teams/:id").waitFor();
  assert.deepEqual(app.writes(), []);
  await app.press("Send");
  assert.equal((await saving).status, 200);
  assert.equal(app.server.requests.at(-1).body, '{"members":[]}');
  assert.equal((await app.call("/api/teams/2", post({}, "PUT"))).status, 200);

  const deleting = app.call("/api/teams/1", { method: "DELETE" });
  await app.press("Block");
  assert.equal(await deleting, "TypeError");
  assert.equal(await app.call("/api/teams/2", { method: "DELETE" }), "TypeError");
  assert.deepEqual(app.writes(), ["PUT /api/teams/1", "PUT /api/teams/2"]);
});

test("a write to another origin, by XMLHttpRequest, is asked about too", async (t) => {
  const other = await serve((_, response) => sendJson(response, {}, 201, { "access-control-allow-origin": "*" }));
  t.after(other.close);
  const app = await armed(t);
  const status = app.page.evaluate((url) => {
    const xhr = new XMLHttpRequest();
    xhr.open("POST", url);
    xhr.send("note");
    return new Promise((resolve) => (xhr.onloadend = () => resolve(xhr.status)));
  }, `${other.origin}/notes`);
  await app.page.getByRole("alert").waitFor();
  assert.equal(other.requests.length, 0);
  await app.press("Send");
  assert.equal(await status, 201);
});

test("an aborted write withdraws its question", async (t) => {
  const app = await armed(t);
  await app.page.evaluate(() => fetch("/api/a", { method: "POST", signal: AbortSignal.timeout(50) }).catch(() => {}));
  assert.deepEqual((await app.snapshot()).questions, []);
});

test("posted reads, sign-in and telemetry are not asked about", async (t) => {
  const app = await armed(t, { options: '{ reads: ["POST /api/report"], ignore: "/metrics-proxy/" }' });
  for (const path of [
    "/api/orders/search",
    "/api/report",
    "/auth/login",
    "/oauth/token",
    "/v1/traces",
    "/metrics-proxy/x",
  ]) {
    assert.equal((await app.call(path, post())).status, 200, path);
  }
  assert.equal((await app.call("/rpc", post({ jsonrpc: "2.0", method: "getBalance" }))).status, 200);
});

test("a host can choose to send or to block", async (t) => {
  assert.equal((await (await armed(t, { options: '{ writes: "send" }' })).call("/api/a", post())).status, 200);
  const blocking = await armed(t, { options: '{ writes: "block" }' });
  assert.equal(await blocking.call("/api/a", post()), "TypeError");
  assert.deepEqual(blocking.writes(), []);
});

test("a made-up id opens its source, and cannot be written", async (t) => {
  const app = await armed(t, { calls: mocked("many"), options: '{ writes: "send" }' });
  const { id } = (await app.call("/api/members")).body.find((row) => row.id > 3 && row.name.startsWith("Team 2"));
  assert.deepEqual((await app.call(`/api/members/${id}`)).body, { id, name: "Team 2", owner: { id: 2 } });
  assert.equal(app.reached().at(-1), "GET /api/members/2");

  assert.equal(await app.call(`/api/members/${id}`, { method: "DELETE" }), "TypeError");
  assert.equal(await app.call("/api/teams", post({ members: [1, id] })), "TypeError");
  const others = await app.page.evaluate((id) => {
    const form = new FormData();
    form.set("member", id);
    const json = JSON.stringify({ id });
    const requests = [
      ["/api/a", { method: "POST", body: form }],
      ["/api/a", { method: "POST", body: new Blob([json], { type: "application/json" }) }],
      [new Request("/api/a", { method: "POST", body: json })],
      [new Request("/api/a", { method: "POST", body: form })],
    ];
    return Promise.all(requests.map((args) => fetch(...args).catch((error) => error.name)));
  }, id);
  assert.deepEqual(others, Array(4).fill("TypeError"));
  await app.page.getByRole("alert").getByText(`it carries ${id}`).first().waitFor();
  assert.equal(await app.page.getByRole("button", { name: "Send", exact: true }).count(), 0);
  assert.deepEqual(app.writes(), []);

  // A link to it opens in a new document too.
  await app.visit(undefined, `/members/${id}`);
  assert.equal((await app.call(`/api/members/${id}`)).body.name, "Team 2");
});

test("a write that cannot wait fails, and is named", async (t) => {
  const app = await armed(t);
  const outcomes = await app.page.evaluate(() => {
    const xhr = new XMLHttpRequest();
    xhr.open("POST", "/api/sync", false);
    try {
      xhr.send("x");
    } catch (error) {
      return [error.name, navigator.sendBeacon("/api/draft", "x")];
    }
  });
  assert.deepEqual(outcomes, ["NetworkError", false]);
  assert.match(app.warnings.join("\n"), /POST \/api\/sync was not sent[^]*POST \/api\/draft was not sent/);
  assert.deepEqual(app.writes(), []);
});

test("Turn off does not let an autosave through on the way out", async (t) => {
  const app = await armed(t);
  const saving = app.call("/api/draft", post());
  await app.press("Send");
  await saving;
  await app.page.evaluate(() =>
    addEventListener("pagehide", () => fetch("/api/draft", { method: "POST", keepalive: true })),
  );
  await Promise.all([app.page.waitForEvent("load"), app.page.evaluate(() => mock.turnOff())]);
  assert.equal((await app.call("/api/members")).body.length, 3);
  assert.deepEqual(app.writes(), ["POST /api/draft"]);
});

for (const [how, submit] of Object.entries({
  "its button": () => document.querySelector("button").click(),
  "submit()": () => document.forms[0].submit(),
  "submit(), and then removed": () => {
    document.forms[0].submit();
    document.forms[0].remove();
  },
  "a handler that stops the event": () => {
    document.forms[0].onsubmit = (event) => event.stopPropagation();
    document.querySelector("button").click();
  },
  "a handler that silences the rest": () => {
    document.forms[0].onsubmit = (event) => event.stopImmediatePropagation();
    document.querySelector("button").click();
  },
})) {
  test(`a form posted by ${how} asks first`, async (t) => {
    const html =
      '<form method="post" action="/teams"><input name="action" value="a"><button name="go" value="1">Save</button></form>';
    const app = await armed(t, { html });
    await app.page.evaluate(submit);
    // Through the handle, since Playwright's locators wait for a navigation that was cancelled.
    const [question] = (await app.snapshot()).questions;
    assert.deepEqual([question.operations, app.writes()], [["POST /teams"], []]);
    await Promise.all([app.page.waitForURL("**/teams"), app.page.evaluate((id) => mock.answer(id, true), question.id)]);
    assert.deepEqual(app.writes(), ["POST /teams"]);
    assert.equal(
      app.server.requests.find(({ method }) => method === "POST").body,
      how.startsWith("submit()") ? "action=a" : "action=a&go=1",
    );
  });
}

test("a form that the page handles itself is left alone", async (t) => {
  const app = await armed(t, {
    html: '<form method="post" onsubmit="event.preventDefault()"><button>Save</button></form>',
  });
  await app.page.getByRole("button", { name: "Save" }).click();
  assert.deepEqual((await app.snapshot()).questions, []);
});

test("with no overlay to ask, a write fails and an alert says that a mock is on", async (t) => {
  const missing = {
    name: "missing",
    setup: (build) => build.onResolve({ filter: /\/overlay\.js$/ }, () => ({ path: "/gone.js", external: true })),
  };
  const script = await bundle('import "../pkg/install.js"', {
    plugins: [missing],
    supported: { "dynamic-import": true },
  });
  const app = await armed(t, { script });
  // As when the page finishes loading only after the overlay has failed to.
  await app.page.evaluate(() => dispatchEvent(new PageTransitionEvent("pageshow")));
  assert.equal(await app.call("/api/a", post()), "TypeError");
  assert.match(await app.page.getByRole("alert").innerText(), /A mock is on/);
  assert.deepEqual(app.writes(), []);
});
