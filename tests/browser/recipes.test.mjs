// A recipe's life in a tab: links, routes, modifiers, Apply and Turn off.
/* global mock */
import assert from "node:assert/strict";
import { test } from "node:test";
import * as maple from "../../pkg/index.js";
import { apps } from "../support/app.mjs";
import { bundle, sendJson, serve } from "../support/index.mjs";

const open = apps();
const rows = [1, 2, 3].map((id) => ({ id }));
const api = { "/api/rows": rows };
const key = "rest:GET /api/rows";
const empty = [{ key, state: "empty" }];
const count = async (app) => (await app.call("/api/rows")).body.length;
const reloading = (app, action, arg) => Promise.all([app.page.waitForEvent("load"), app.page.evaluate(action, arg)]);

test("the recipe functions work with no page", () => {
  const recipe = { version: 2, calls: empty, route: "/rows" };
  assert.deepEqual(maple.parseRecipe({ ...recipe, version: 1, unknown: 1 }), recipe);
  assert.deepEqual(maple.decodeRecipe(maple.encodeRecipe(recipe)), recipe);
  const link = maple.linkRecipe(new URL("https://a.example/rows?q=a%20b#top"), recipe);
  assert.deepEqual(maple.readRecipe(link), recipe);
  assert.equal(maple.linkRecipeId(link, "abc"), "https://a.example/rows?q=a%20b&maple-mock-id=abc#top");
  assert.deepEqual([maple.readRecipe(), maple.activeRecipe(), maple.installMock()], [undefined, undefined, undefined]);
  assert.throws(
    () => maple.parseRecipe({ version: 2, calls: [{ key: "x", state: "y" }] }),
    (error) =>
      error instanceof maple.InvalidRecipeError &&
      error.issues.map(({ path }) => path).join() === "calls.0.key,calls.0.state",
  );
});

test("the module evaluated right after the import is already mocked", async (t) => {
  const script = await bundle(`import "@maple-kit/mock/install";
    const saved = fetch;
    globalThis.first = saved("/api/rows").then((response) => response.json());`);
  const app = await open(t, { api, calls: empty, script });
  assert.deepEqual(await app.page.evaluate("first"), []);
});

test("a link wins over the tab, which keeps it once the address has not", async (t) => {
  const app = await open(t, { api, calls: empty });
  await app.visit([{ key, state: "one" }]);
  await app.visit(undefined, "/elsewhere");
  assert.equal(await count(app), 1);
});

test("a link that cannot be read says why, and turns the tab's mock off", async (t) => {
  const app = await open(t, { api, calls: empty });
  await app.visit([{ key, state: "<img src=x>" }]);
  assert.match(await app.page.getByRole("alert").innerText(), /could not be read.*calls\.0\.state must be one of/s);
  assert.equal(await count(app), 3);
});

test("a recipe applies on its route only, a hash router's too", async (t) => {
  const app = await open(t, { api, calls: { version: 2, calls: empty, route: "/#/teams/:id" }, at: "/#/teams/blue" });
  assert.equal(await count(app), 0);
  await app.page.evaluate(() => (location.hash = "#/settings"));
  assert.equal(await count(app), 3);
  assert.equal(await app.page.evaluate(() => mock.current()), undefined);
  await app.page.getByRole("status").getByText("Not in force here").waitFor();
});

test("Apply and Turn off reload with no prompt, and leave the address as it was", async (t) => {
  const app = await open(t, { api, at: "/a?q=a+b%2c&flag#part" });
  app.page.on("dialog", (dialog) => app.errors.push(dialog.type()) && dialog.accept());
  const guardLeaving = async () => {
    await app.page.mouse.click(300, 10);
    await app.page.evaluate(() => {
      addEventListener("beforeunload", (event) => {
        event.preventDefault();
        event.returnValue = "Unsaved";
        localStorage.saves = `${localStorage.saves ?? ""}a`;
      });
      globalThis.onbeforeunload = () => (localStorage.saves = `${localStorage.saves ?? ""}b`);
    });
  };
  await guardLeaving();
  await reloading(app, (calls) => mock.apply({ version: 2, calls }), empty);
  assert.match(app.page.url(), /\/a\?q=a\+b%2c&flag&maple-mock=[\w-]+#part$/);
  assert.equal(await count(app), 0);
  await guardLeaving();
  await reloading(app, () => mock.turnOff());
  assert.equal(app.page.url(), `${app.server.origin}/a?q=a+b%2c&flag#part`);
  assert.equal(await count(app), 3);
  assert.deepEqual(app.errors, []);
  assert.equal([...(await app.page.evaluate(() => localStorage.saves))].sort().join(""), "aabb");
});

for (const [how, leave] of Object.entries({
  "another document": (app) => app.visit(undefined, "/next"),
  "a client router": (app) => app.page.evaluate(() => history.pushState(null, "", "/next")),
})) {
  test(`Back does not revive a mock turned off after ${how}`, async (t) => {
    const app = await open(t, { api, calls: empty });
    await leave(app);
    await reloading(app, () => mock.turnOff());
    await app.page.goBack();
    assert.equal(await count(app), 3);
    await app.page.reload();
    assert.equal(await count(app), 3);
  });
}

test("skip, times, query, status and origin choose which requests are mocked", async (t) => {
  const other = await serve((_, response) => sendJson(response, rows, 200, { "access-control-allow-origin": "*" }));
  t.after(other.close);
  const calls = [
    { key, state: "error", status: 503, skip: 1, times: 1 },
    { key, state: "forbidden", query: { page: 2 } },
    { key, state: "not-found", origin: other.origin },
    { key: "any:reads", state: "rate-limited" },
  ];
  const app = await open(t, { api, calls });
  const statuses = [];
  for (const url of [
    "/api/rows",
    "/api/rows",
    "/api/rows",
    "/api/rows?page=2",
    `${other.origin}/api/rows`,
    "/api/other",
    "/api/me",
  ]) {
    statuses.push((await app.call(url)).status);
  }
  assert.deepEqual(statuses, [200, 503, 429, 403, 404, 429, 200]);
  assert.deepEqual(
    (await app.report()).map(({ hits, effect }) => `${hits} ${effect}`),
    [1, 1, 1, 2].map((hits) => `${hits} answered`),
  );
});

test("Release lets a loading call have its real answer", async (t) => {
  const app = await open(t, { api, calls: [{ key, state: "loading" }] });
  const loading = count(app);
  const release = app.page.getByRole("button", { name: "Release" });
  await release.waitFor();
  assert.deepEqual([(await app.report())[0].effect, app.reached()], ["held", []]);
  await release.click();
  assert.equal(await loading, 3);
});

test("window.stop() aborts a mocked XMLHttpRequest", async (t) => {
  let arrived;
  const sent = new Promise((resolve) => (arrived = resolve));
  const app = await open(t, { api: { "/api/rows": () => arrived() }, calls: empty });
  const ended = app.page.evaluate(() => {
    const xhr = new XMLHttpRequest();
    xhr.open("GET", "/api/rows");
    xhr.send();
    return new Promise((resolve) => (xhr.onabort = xhr.onerror = ({ type }) => resolve(type)));
  });
  await sent;
  await app.page.evaluate(() => stop());
  assert.equal(await ended, "abort");
});

test("slow gives the real answer after its neighbours", async (t) => {
  const app = await open(t, { api, calls: [{ key, state: "slow", delayMs: 400 }] });
  await app.page.evaluate(() => Promise.all([fetch("/api/rows"), fetch("/api/quick")]));
  assert.deepEqual(app.reached(), ["GET /api/quick", "GET /api/rows"]);
  assert.equal((await app.report())[0].effect, "changed");
});

test("a host's paths, hints and error body correct the guesses", async (t) => {
  const options = `{ paths: ["/api/posts/:slug"], errorBody: { problem: { message: "" } },
    calls: { "GET /api/posts/:id": { list: "tags" } } }`;
  const calls = [
    { key: "rest:GET /api/posts/:id", state: "empty" },
    { key, state: "error" },
  ];
  const app = await open(t, { api: { "/api/posts/hello": { tags: ["a"], comments: rows } }, calls, options });
  assert.deepEqual((await app.call("/api/posts/hello")).body, { tags: [], comments: rows });
  assert.equal((await app.snapshot()).calls[0].key, "rest:GET /api/posts/:id");
  assert.deepEqual(Object.keys((await app.call("/api/rows")).body), ["problem"]);
});

test("a bad option is refused by name, and changes nothing", async (t) => {
  const app = await open(t, { api, calls: empty });
  const refusal = (options) => app.page.evaluate(`try { mock.configure(${options}) } catch (error) { error.message }`);
  assert.match(await refusal('{ ignore: "/api", writes: "allow" }'), /writes must be "ask", "send" or "block"/);
  assert.match(await refusal("{ shortcuts: 1 }"), /"shortcuts" must be one of logger/);
  assert.match(await refusal("{ codecs: [{}] }"), /split, read and join/);
  assert.equal(await count(app), 0);
  await app.page.evaluate(() => mock.configure({ ignore: [/rows$/] }));
  assert.equal(await count(app), 3);
});

test("the shortcut can be another key, or none", async (t) => {
  const app = await open(t, { options: '{ shortcut: "K" }' });
  const taken = (key) =>
    app.page.evaluate(
      (key) => !document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true })),
      key,
    );
  assert.deepEqual([await taken("m"), await taken("k")], [false, true]);
  await app.page.getByRole("dialog", { name: "Maple Mock" }).waitFor();
  await app.visit();
  await app.page.evaluate(() => mock.configure({ shortcut: false }));
  assert.deepEqual([await taken("m"), await taken("k")], [false, false]);
});

const CODEC = `{
  split: ({ url, body }) => url.endsWith("/batch") ? JSON.parse(body).map((name) => ({ key: "batch:" + name })) : undefined,
  read: ({ body }) => JSON.parse(body).map((data) => ({ status: 200, body: JSON.stringify(data) })),
  join: (calls, answers) => ({ body: "[" + answers.map(({ body }) => body) + "]" }),
}`;

test("a host's codec mocks one call of its own batch, and cannot leak a failed one", async (t) => {
  const batch = ({ body }, response) =>
    sendJson(
      response,
      JSON.parse(body).map(() => rows),
    );
  const calls = [
    { key: "batch:getA", state: "one" },
    { key: "batch:drop", state: "forbidden" },
  ];
  const app = await open(t, { api: { "/batch": batch }, calls });
  const run = async (prepare) => {
    await app.page.evaluate(`mock.configure({ codecs: [{ ...${CODEC}, prepare: ${prepare} }] })`);
    return app.call("/batch", { method: "POST", body: '["getA","drop","getB"]' });
  };
  assert.equal(await run("undefined"), "TypeError");
  assert.equal(await run("(request) => request"), "TypeError");
  assert.deepEqual(app.reached(), []);
  const { body } = await run(
    "(request, calls) => ({ ...request, body: JSON.stringify(calls.map(({ key }) => key.slice(6))) })",
  );
  assert.deepEqual(body, [[{ id: 1 }], { message: "Forbidden" }, rows]);
  assert.equal(app.server.requests.at(-1).body, '["getA","getB"]');
});
