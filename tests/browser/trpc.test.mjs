// tRPC's own clients in the page, against tRPC's own servers.
/* global mock, pending */
import assert from "node:assert/strict";
import { test } from "node:test";
import * as v11 from "@trpc/server";
import { fetchRequestHandler } from "@trpc/server/adapters/fetch";
import superjson from "superjson";
import * as v10 from "trpc10-server";
import { fetchRequestHandler as fetchRequestHandler10 } from "trpc10-server/adapters/fetch";
import { apps } from "../support/app.mjs";
import { bundle } from "../support/index.mjs";

const open = apps();
const source = (create) => `
  import "@maple-kit/mock/install";
  import * as trpc from "CLIENT";
  import superjson from "superjson";

  const overXhr = (url, { method, headers, body }) => new Promise((resolve, reject) => {
    const xhr = new XMLHttpRequest();
    xhr.open(method, url);
    for (const header of Object.entries(headers)) xhr.setRequestHeader(...header);
    xhr.onload = () => resolve(new Response(xhr.responseText, { status: xhr.status }));
    xhr.onerror = () => reject(new TypeError("Network error"));
    xhr.send(body);
  });
  globalThis.connect = (link, { typed, xhr, ...options } = {}) => {
    const transformer = typed ? superjson : undefined;
    return ${create};
  };
  globalThis.outcomes = (...calls) => Promise.all(calls.map((call) => call.catch((error) => error.data?.code ?? error.message)));`;
const links = 'links: [trpc[link]({ url: "/api/trpc", transformer, fetch: xhr ? overXhr : undefined, ...options })]';
const scripts = {
  11: await bundle(source(`trpc.createTRPCClient({ ${links} })`).replace("CLIENT", "@trpc/client")),
  10: await bundle(source(`trpc.createTRPCProxyClient({ transformer, ${links} })`).replace("CLIENT", "trpc10-client"), {
    alias: { "@trpc/server": "trpc10-server" },
    absWorkingDir: new URL("..", import.meta.url).pathname,
  }),
};

/** A page with a client, and a server that logs the procedures that it runs. */
async function start(t, calls, { version = 11, typed, endpoint = "/api/trpc", options } = {}) {
  const { initTRPC, TRPCError } = version === 11 ? v11 : v10;
  const { router, procedure } = initTRPC.create(typed ? { transformer: superjson } : {});
  const state = { ran: [], down: false };
  const gate = new Promise((resolve) => (state.open = resolve));
  const logged = procedure.input((input) => input).use(({ path, next }) => (state.ran.push(path), next()));
  const list = () => {
    if (state.down) throw new TRPCError({ code: "INTERNAL_SERVER_ERROR" });
    return { items: [1, 2, 3].map((id) => ({ id, at: new Date(id) })), nextCursor: 4 };
  };
  const echo = logged.mutation(({ input }) => input);
  const app = router({
    project: router({ list: logged.query(list), rename: echo, remove: echo, archive: echo }),
    echo: logged.query(({ input }) => input),
    gated: logged.query(() => gate.then(() => "late")),
    deferred: logged.query(() => ({ ...list(), extra: gate.then(() => 7) })),
    counted: logged.query(async function* () {
      yield* [1, 2];
    }),
    upload: logged.mutation(({ input }) => [input.get("name"), "b"]),
  });
  const api = async ({ method, url, headers, body }, response) => {
    const req = new Request(`http://127.0.0.1${url}`, { method, headers, body: method === "GET" ? undefined : body });
    const handle = version === 11 ? fetchRequestHandler : fetchRequestHandler10;
    const answer = await handle({ endpoint, req, router: app, allowMethodOverride: true });
    response.writeHead(answer.status, Object.fromEntries(answer.headers));
    for await (const chunk of answer.body) response.write(chunk);
    response.end();
  };
  const entries = (calls) =>
    calls &&
    Object.entries(calls).map(([name, entry]) => ({
      key: `trpc:${name}`,
      ...(entry.state ? entry : { state: entry }),
    }));
  const page = await open(t, { api, calls: entries(calls), script: scripts[version], options });
  /** Runs `body` in the page with `c` as the client. */
  const run = (link, options, body) =>
    page.page.evaluate(`(async (c) => ${body})(connect("${link}", ${JSON.stringify({ typed, ...options })}))`);
  return { ...page, state, run, remock: (calls) => page.visit(entries(calls)) };
}

const LINKS = [
  [11, "httpLink"],
  [11, "httpBatchLink"],
  [11, "httpBatchLink", { xhr: true }],
  [11, "httpBatchLink", { methodOverride: "POST" }],
  [11, "httpBatchStreamLink"],
  [11, "httpBatchStreamLink", { streamHeader: "accept" }],
  [11, "httpBatchStreamLink", { xhr: true }],
  [10, "httpLink"],
  [10, "httpBatchLink"],
];

for (const [version, link, options] of LINKS) {
  for (const typed of [false, true]) {
    const name = `version ${version}, ${link} ${JSON.stringify(options ?? {})}${typed ? ", superjson" : ""}`;

    test(`${name}: each call has its own state`, async (t) => {
      const calls = { "project.list": "one", gated: "forbidden", "project.remove": { state: "error", status: 503 } };
      const app = await start(t, calls, { version, typed, options: '{ writes: "send" }' });
      const read = await app.run(link, options, 'outcomes(c.gated.query(), c.project.list.query(), c.echo.query("x"))');
      const at = typed ? new Date(1) : new Date(1).toISOString();
      assert.deepEqual(read, ["FORBIDDEN", { items: [{ id: 1, at }], nextCursor: null }, "x"]);

      const written = "outcomes(c.project.rename.mutate(1), c.project.remove.mutate(2), c.project.archive.mutate(3))";
      assert.deepEqual(await app.run(link, options, written), [1, "SERVICE_UNAVAILABLE", 3]);
      assert.deepEqual(await app.run(link, options, "outcomes(c.gated.query())"), ["FORBIDDEN"]);
      assert.deepEqual(app.state.ran.sort(), ["echo", "project.archive", "project.list", "project.rename"]);
    });

    test(`${name}: a recording stands in for a failing call`, async (t) => {
      const reads = options?.methodOverride && '{ reads: ["echo", "trpc:project.l*"] }';
      const app = await start(t, undefined, { version, typed, options: reads });
      const both = 'outcomes(c.echo.query("x"), c.project.list.query({ page: 1 }))';
      await app.run(link, options, both);
      app.state.down = true;
      await app.remock({ "project.list": { state: "many", count: 5 } });
      const [echoed, { items }] = await app.run(link, options, both);
      assert.deepEqual([echoed, items.length, items[4].at instanceof Date], ["x", 5, typed]);
      assert.deepEqual(await app.run(link, options, "outcomes(c.project.list.query({ page: 2 }))"), [
        "INTERNAL_SERVER_ERROR",
      ]);
    });
  }
}

for (const typed of [false, true]) {
  test(`a stream stays a stream${typed ? ", in superjson" : ""}`, async (t) => {
    const app = await start(
      t,
      { "project.list": "loading", deferred: "empty", echo: { state: "error", delayMs: 20 } },
      { typed },
    );
    const early = await app.run(
      "httpBatchStreamLink",
      {},
      `{
      const [held, gated, deferred, counted] = [c.project.list.query(), c.gated.query(), c.deferred.query(), c.counted.query()];
      const failing = outcomes(c.echo.query());
      const numbers = [];
      for await (const number of await counted) numbers.push(number);
      globalThis.pending = { held, rest: Promise.all([gated, (await deferred).extra]) };
      return [numbers, (await deferred).items, await failing];
    }`,
    );
    assert.deepEqual(early, [[1, 2], [], ["INTERNAL_SERVER_ERROR"]]);
    app.state.open();
    assert.deepEqual(await app.page.evaluate(() => pending.rest), ["late", 7]);
    assert.deepEqual(app.state.ran.sort(), ["counted", "deferred", "gated"]);
    assert.deepEqual((await app.snapshot()).held, [{ key: "trpc:project.list", with: [] }]);
    assert.equal(await app.page.evaluate(async () => (mock.release(), (await pending.held).items.length)), 3);
    assert.deepEqual(app.errors, []);
  });

  test(`a delayed call keeps its deferred values${typed ? ", in superjson" : ""}`, async (t) => {
    const app = await start(t, { deferred: { state: "one", delayMs: 20 } }, { typed });
    app.state.open();
    const body =
      "outcomes(c.deferred.query().then(async ({ items, extra }) => [items.length, await extra]), c.echo.query(1))";
    assert.deepEqual(await app.run("httpBatchStreamLink", {}, body), [[1, 7], 1]);
  });
}

test("a plain batch is held whole, and the banner names the calls held with it", async (t) => {
  const app = await start(t, { "project.list": "loading" });
  const both = app.run("httpBatchLink", {}, "outcomes(c.project.list.query().then(() => 0), c.echo.query(1))");
  await app.page
    .getByRole("status")
    .getByText(/project\.list.*same batch echo/)
    .waitFor();
  assert.deepEqual(app.state.ran, []);
  await app.page.getByRole("button", { name: "Release" }).click();
  assert.deepEqual(await both, [0, 1]);
});

test("window.stop() ends a streamed batch that waits for a loading call", async (t) => {
  const app = await start(t, { "project.list": "loading" });
  const body = "outcomes(c.project.list.query(), c.echo.query(1).finally(() => window.stop()))";
  const [list, echo] = await app.run("httpBatchStreamLink", {}, body);
  assert.deepEqual([typeof list, echo, app.state.ran], ["string", 1, ["echo"]]);
});

test("a batch keeps its body when only its names change", async (t) => {
  const app = await start(t, { "project.remove": "error" });
  const both = "outcomes(c.project.rename.mutate({ x: 1 }), c.project.remove.mutate())";
  assert.deepEqual(await app.run("httpBatchLink", {}, both), [{ x: 1 }, "INTERNAL_SERVER_ERROR"]);
});

test("a batch of writes waits whole", async (t) => {
  const app = await start(t, { "project.list": "empty" });
  await app.run("httpBatchStreamLink", {}, "c.project.list.query()");
  const both = app.run("httpBatchStreamLink", {}, "outcomes(c.project.rename.mutate(1), c.project.archive.mutate(2))");
  await app.page.getByRole("alert").getByText("project.archive").waitFor();
  assert.deepEqual(app.state.ran, ["project.list"]);
  await app.page.getByRole("button", { name: "Send", exact: true }).click();
  assert.deepEqual(await both, [1, 2]);
});

test("untouched items come back byte for byte, and the status is recomputed", async (t) => {
  const app = await start(t);
  const url = `/api/trpc/echo,project.list?batch=1&input=${encodeURIComponent('{"0":"é\\ud800"}')}`;
  const raw = () =>
    app.page.evaluate((url) => fetch(url).then(async (response) => [response.status, await response.text()]), url);
  const [, real] = await raw();
  await app.remock({ "project.list": "not-found" });
  const [status, mocked] = await raw();
  assert.deepEqual([status, mocked.split(',{"')[0]], [207, real.split(',{"')[0]]);
});

test("FormData is forwarded unread, and query matches the input", async (t) => {
  const app = await start(t, { upload: "one", echo: { state: "invalid", query: { page: 2 } } }, { typed: true });
  assert.deepEqual(
    await app.run(
      "httpLink",
      {},
      '{ const form = new FormData(); form.set("name", "a"); return c.upload.mutate(form) }',
    ),
    ["a"],
  );
  const pages = await app.run("httpBatchLink", {}, "outcomes(c.echo.query({ page: 1 }), c.echo.query({ page: 2 }))");
  assert.deepEqual(pages, [{ page: 1 }, "UNPROCESSABLE_CONTENT"]);
});

test("an endpoint at any path is recognised by its batch, the recipe or an option", async (t) => {
  const app = await start(t, { "project.remove": "error" }, { endpoint: "/rpc" });
  await app.run("httpBatchLink", { url: "/rpc" }, "c.echo.query(1)");
  assert.deepEqual(await app.run("httpLink", { url: "/rpc" }, "outcomes(c.project.remove.mutate())"), [
    "INTERNAL_SERVER_ERROR",
  ]);
  await app.page.evaluate(() =>
    mock.configure({ codecs: [{ builtIn: "trpc", endpoint: "/rpc", pathSeparator: "~" }] }),
  );
  assert.equal((await app.call("/rpc/project~remove", { method: "POST" })).status, 500);
  await app.run("httpLink", { url: "/rpc" }, "c.project.list.query()");
  assert.deepEqual(
    (await app.snapshot()).calls.map(({ key }) => key),
    ["trpc:echo", "trpc:project.remove", "trpc:project.list"],
  );
  assert.deepEqual(app.state.ran, ["echo", "project.list"]);
});

test("version 10's stream goes through under a body state, and leaves a failed call out", async (t) => {
  const app = await start(t, { "project.list": "empty" }, { version: 10 });
  const both = "outcomes(c.project.list.query().then(({ items }) => items.length), c.echo.query(1))";
  assert.deepEqual(await app.run("unstable_httpBatchStreamLink", {}, both), [3, 1]);
  assert.match((await app.report())[0].note, /not rewritten/);
  await app.remock({ "project.list": "forbidden" });
  assert.deepEqual(await app.run("unstable_httpBatchStreamLink", {}, both), ["FORBIDDEN", 1]);
  assert.deepEqual(app.state.ran.slice(2), ["echo"]);
});

test("a subscription passes through", async (t) => {
  const app = await start(t, { echo: "error" });
  await app.call("/api/trpc/echo", { headers: { accept: "text/event-stream" } });
  assert.deepEqual([app.reached(), (await app.report())[0].hits], [["GET /api/trpc/echo"], 0]);
});
