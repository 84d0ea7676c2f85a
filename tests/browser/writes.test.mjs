// Nothing that a reviewer does under a mock may damage the backend.
/* global mock */
import assert from "node:assert/strict";
import { test } from "node:test";
import { apps } from "../support/app.mjs";
import { bundle, sendJson, serve, until } from "../support/index.mjs";
import { answerSearch, SEARCHED } from "../support/searched.mjs";
import { api, armedApp, mocked, post } from "./armed.mjs";

const open = apps();
const armed = (t, more) => armedApp(open, t, more);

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

test("a method that is not a string is judged as what it converts to", async (t) => {
  const app = await open(t, { calls: [{ key: "rest:DELETE /api/notes", state: "error" }] });
  const statuses = await app.page.evaluate(() => {
    const methods = [{}, () => {}].map((value) => Object.assign(value, { toString: () => "DELETE" }));
    return Promise.all(methods.map(async (method) => (await fetch("/api/notes", { method })).status));
  });
  assert.deepEqual(statuses, [500, 500]);
  assert.deepEqual(app.reached(), []);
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

test("a name that sounds harmless lets nothing through", async (t) => {
  const app = await armed(t, { calls: mocked("many") });
  const { id } = (await app.call("/api/members")).body.at(-1);
  const requests = [
    ...["todo/list", "search-settings", "track", "booking/session", "settings/login", "trpc/listProperty"].map(
      (path) => ["POST", `/api/${path}`],
    ),
    ["DELETE", "/api/projects/acme/token"],
  ];
  for (const [method, path] of requests) {
    assert.equal(await app.call(path, post({ id }, method)), "TypeError", path);
    const asked = app.call(path, post({ id: 1 }, method));
    await app.press("Block");
    assert.equal(await asked, "TypeError", path);
  }
  assert.equal(await app.call(`/api/members/${id}/delete`), "TypeError");
  assert.deepEqual([...new Set(app.reached())], ["GET /api/members"]);
});

test("conventions, telemetry and the host's reads are not asked about", async (t) => {
  const app = await armed(t, { options: '{ reads: ["POST /api/report"], ignore: "/metrics-proxy/" }' });
  for (const [path, body] of [
    ["/api/orders/search"],
    ["/api/report"],
    ["/oauth/token", { grant_type: "refresh_token" }],
    ["/v1/traces", { resourceSpans: [] }],
    ["/rpc", { jsonrpc: "2.0", method: "getBalance" }],
    ["/metrics-proxy/x"],
  ]) {
    assert.equal((await app.call(path, post(body))).status, 200, path);
  }
});

test("Algolia's, Firestore's and OFREP's own clients read without a question", async (t) => {
  const script = await bundle(
    `import "@maple-kit/mock/install"; import { read } from "./support/searches.mjs"; globalThis.read = read;`,
  );
  const app = await armed(t, {
    script,
    api: (request, response) => sendJson(response, api[request.path] ?? answerSearch(request)),
  });
  assert.deepEqual(await app.page.evaluate("read('a').then(() => read('b'))"), SEARCHED);
  assert.equal(app.writes().length, 6);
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
  const others = await app.page.evaluate(async (id) => {
    const form = new FormData();
    form.set("member", id);
    const json = JSON.stringify({ id });
    const parts = new FormData();
    parts.set("member", new Blob([json], { type: "application/json" }));
    const gzipped = await new Response(new Blob([json]).stream().pipeThrough(new CompressionStream("gzip"))).blob();
    const byXhr = (body) =>
      new Promise((resolve) => {
        const xhr = new XMLHttpRequest();
        xhr.open("POST", "/api/a");
        xhr.onloadend = () => resolve(xhr.status || "TypeError");
        xhr.send(body);
      });
    const requests = [
      ["/api/a", { method: "POST", body: form }],
      ["/api/a", { method: "POST", body: new Blob([json], { type: "application/json" }) }],
      [new Request("/api/a", { method: "POST", body: json })],
      [new Request("/api/a", { method: "POST", body: form })],
      ["/api/a", { method: "POST", body: new TextEncoder().encode(json) }],
      ["/api/a", { method: "POST", body: new Blob([json]) }],
      ["/api/a", { method: "POST", body: parts }],
      [new Request("/api/a", { method: "POST", body: parts })],
      ["/api/a", { method: "POST", body: gzipped, headers: { "content-encoding": "gzip" } }],
    ];
    const fetched = requests.map((args) => fetch(...args).catch((error) => error.name));
    return Promise.all([...fetched, ...[parts, gzipped, new TextEncoder().encode(json)].map(byXhr)]);
  }, id);
  assert.deepEqual(others, Array(12).fill("TypeError"));
  await app.page.getByRole("alert").getByText(`it carries ${id}`).first().waitFor();
  assert.equal(await app.page.getByRole("button", { name: "Send", exact: true }).count(), 0);
  assert.deepEqual(app.writes(), []);

  // A file that does not have the id is read, and then sent whole.
  const upload = () => {
    const body = new FormData();
    body.set("photo", new Blob(["pixels"]));
    return fetch("/api/photo", { method: "POST", body }).then(({ status }) => status);
  };
  assert.equal(await app.page.evaluate(upload), 200);
  assert.match(app.server.requests.at(-1).body, /pixels/);
});

test("a made-up id is found in the query of a page that is not in UTF-8", async (t) => {
  const files = ["café", "thé"].map((name) => ({ name: `${name}.txt`, path: `docs/${name}.txt`, size: 4 }));
  const headers = { "content-type": "text/html; charset=windows-1252" };
  const options = '{ writes: "send" }';
  const app = await armed(t, { api: { "/api/members": files }, calls: mocked("many"), options, headers });
  const { path } = (await app.call("/api/members")).body.at(-1);
  assert.match(path, /é/);
  const sent = await app.page.evaluate((path) => {
    const xhr = new XMLHttpRequest();
    xhr.open("DELETE", `/api/files?path=${path}`);
    xhr.send();
    return new Promise((resolve) => (xhr.onloadend = () => resolve([document.characterSet, xhr.status])));
  }, path);
  assert.deepEqual(sent, ["windows-1252", 0]);
  assert.deepEqual(app.writes(), []);
});

test("a copy of a row that is known by its path does not have the real one", async (t) => {
  const files = ["a", "b"].map((name) => ({ name: `${name}.txt`, path: `docs/${name}.txt`, size: 4 }));
  const app = await armed(t, { api: { "/api/members": files }, calls: mocked("many"), options: '{ writes: "send" }' });
  const { path } = (await app.call("/api/members")).body.at(-1);
  assert.equal(await app.call(`/api/files/${path}`, { method: "DELETE" }), "TypeError");
  assert.deepEqual(app.writes(), []);
});

for (const moment of ["in pagehide", "just before it"]) {
  test(`a slow request that is meant to outlive the page is sent at once ${moment}`, async (t) => {
    const app = await open(t, { calls: [{ key: "any:writes", state: "slow", delayMs: 60_000 }] });
    const send = `() => void fetch("/api/draft", { method: "POST", body: "kept", keepalive: true })`;
    await app.page.evaluate(moment === "in pagehide" ? `addEventListener("pagehide", ${send})` : `(${send})()`);
    await app.page.goto("about:blank");
    await until(() => app.reached().length > 0);
    assert.deepEqual(
      app.server.requests.filter(({ method }) => method === "POST").map(({ body }) => body),
      ["kept"],
    );
  });
}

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
  await app.remember();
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

for (const [mode, submit] of [
  ["open", "button.click()"],
  ["closed", "button.click()"],
  ["open", "form.requestSubmit()"],
]) {
  test(`a form with a target asks first, in a shadow root that is ${mode}, by ${submit}`, async (t) => {
    const app = await armed(t, { html: '<div></div><iframe name="result"></iframe>' });
    await app.page.evaluate(`{
      const root = document.querySelector("div").attachShadow({ mode: "${mode}" });
      root.innerHTML = '<form method="post" action="/teams" target="result"><button>Save</button></form>';
      const [form, button] = root.querySelectorAll("*");
      ${submit};
    }`);
    await app.question.getByText("POST /teams").waitFor();
    assert.deepEqual(app.writes(), []);
    await app.press("Send");
    await until(() => app.writes().length > 0);
    assert.deepEqual(app.writes(), ["POST /teams"]);
  });
}

test("a form that has waited is sent as it was when it was submitted", async (t) => {
  const html = `<form method="post" action="/teams" onsubmit="setTimeout(() => this.reset())">
    <input name="team" required><button formaction="/other" formenctype="text/plain">Save</button></form>`;
  const app = await armed(t, { html });
  await app.page.getByRole("textbox").fill("typed");
  await app.page.evaluate(() => document.querySelector("button").click());
  await until(() => app.page.evaluate("document.forms[0].team.value === '' && mock.snapshot().questions.length"));
  await Promise.all([app.page.waitForURL("**/other"), app.page.evaluate("mock.answer(1, true)")]);
  assert.equal(app.server.requests.find(({ method }) => method === "POST").body, "team=typed\r\n");
});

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
