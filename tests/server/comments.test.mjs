// The route's comment endpoints.
import assert from "node:assert/strict";
import { it } from "node:test";
import { createCommentStore, mirrord } from "../../pkg/connectors.js";
import { fileMedia, fileStore } from "../../pkg/local.js";
import { createRoute, toNodeHandler } from "../../pkg/route.js";
import { memoryGate, memoryMedia, memoryStore } from "../../pkg/testing.js";
import { mockLink } from "../support/link.mjs";
import { bodies, comment, listed, PAGE, PNG, repository } from "./review.mjs";
import { listen, RECIPE } from "./support.mjs";

const BASE = "/api/maple/mock/comments";
const screenshot = `data:image/png;base64,${PNG.toString("base64")}`;
const draft = (more) => ({ key: "draft-one", body: "No empty state", ...comment().context, ...more });

function site(options) {
  const [store, log] = [options?.store ?? memoryStore(), []];
  const logger = { warn: (line) => log.push(line) };
  const route = createRoute({ store, branch: "feat/x", logger, mock: { preview: true }, ...options });
  const send = (path, init) => route(new Request(`http://127.0.0.1${BASE}${path}`, init));
  async function ask(...args) {
    const response = await send(...args);
    return { status: response.status, ...(await response.json()) };
  }
  const post = (more, headers) => ask("", { method: "POST", headers, body: JSON.stringify(draft(more)) });
  const list = (page = PAGE, headers = {}) => ask(`?page=${encodeURIComponent(page)}`, { headers });
  return { store, log, send, ask, post, list, resolve: (id) => ask(`/${id}/resolve`, { method: "POST" }) };
}

it("does not exist off a preview or without a store", async () => {
  for (const options of [{ mock: { preview: false } }, { store: undefined }]) {
    const { post, list, resolve } = site(options);
    for (const { status } of [await post(), await list(), await resolve("a")]) assert.equal(status, 404);
  }
});

it("keeps a comment and its screenshot in the branch's files, over HTTP", async (t) => {
  const cwd = repository();
  const route = createRoute({ store: fileStore({ cwd }), media: fileMedia({ cwd }), mock: { preview: true } });
  const origin = await listen(t, toNodeHandler(route));
  const body = JSON.stringify(draft({ url: `${origin}/orders?tab=2`, screenshot }));
  const { comment: row } = await (await fetch(origin + BASE, { method: "POST", headers: { origin }, body })).json();
  assert.equal(row.conditions, "1280×720, dark, mocked: GET /api/v1/orders empty");
  assert.equal(row.replay, mockLink(`${origin}/orders`, RECIPE).replace("?", "?tab=2&"));
  const [stored] = await listed(fileStore({ cwd }));
  assert.deepEqual(stored.context, { ...comment().context, url: `${origin}/orders?tab=2` });
  assert.deepEqual(stored.author, { id: "guest", name: "Guest", provenance: "guest" });
  for (const url of [origin + row.screenshot, stored.attachments[0].url]) {
    const picture = await fetch(url);
    assert.deepEqual(
      [picture.headers.get("content-type"), Buffer.from(await picture.arrayBuffer())],
      ["image/png", PNG],
    );
  }
});

it("lists a page's comments, to replay on the reviewer's origin", async () => {
  const { post, list } = site();
  for (const [body, url] of Object.entries({ a: `${PAGE}/?x=1#top`, b: `${PAGE}/7`, c: `${PAGE}#/archive?y=2` })) {
    await post({ body, url, mock: null });
  }
  const replays = async (page) => (await list(page)).comments.map(({ replay, mocked }) => [replay, mocked]);
  assert.deepEqual(await replays("http://localhost:5174/orders"), [["http://localhost:5174/orders/?x=1#top", false]]);
  assert.deepEqual(await replays(`${PAGE}#/archive`), [[`${PAGE}#/archive?y=2`, false]]);
});

it("writes a resent draft once, and an edited one anew", async () => {
  const { post, store } = site({ media: memoryMedia() });
  const sent = [...(await Promise.all([post({ screenshot }), post({ screenshot })])), await post({ screenshot })];
  assert.equal(new Set(sent.map((answer) => answer.comment.id)).size, 1);
  await post({ body: "Edited" });
  assert.deepEqual(await bodies(store), ["No empty state", "Edited"]);
});

it("keeps no secret from the page's address", async () => {
  const { post, store } = site();
  await post({ url: "http://ops:hunter2@127.0.0.1/orders?access_token=abc&tab=2&maple-mock-id=1#id_token=xyz" });
  assert.equal((await listed(store))[0].context.url, `${PAGE}?tab=2`);
});

it("judges a parameter by its value too, and says which it drops", async () => {
  const { post } = site();
  for (const name of ["code", "key", "ticket", "session"]) {
    const kept = await post({ body: name, url: `${PAGE}?${name}=EU`, mock: null });
    assert.deepEqual([kept.comment.replay, kept.leftOut], [`${PAGE}?${name}=EU`, undefined]);
    const dropped = await post({ body: `${name}!`, url: `${PAGE}?${name}=f3a9c01b7d2e48aa91c5`, mock: null });
    assert.deepEqual([dropped.comment.replay, dropped.leftOut], [PAGE, [name]]);
  }
});

it("lists every page's comments, and reopens one for the gate too", async () => {
  const gate = memoryGate();
  const { post, ask, resolve } = site({ store: memoryStore({ heads: { "feat/x": "abc" } }), gate });
  const ids = [(await post()).comment.id, (await post({ body: "Two", url: `${PAGE}/7?tab=2` })).comment.id];
  for (const id of ids) await resolve(id);
  assert.equal((await ask(`/${ids[1]}/reopen`, { method: "POST" })).comment.status, "open");
  assert.deepEqual(
    (await ask("")).comments.map(({ page, status }) => `${page} ${status}`),
    ["/orders resolved", "/orders/7 open"],
  );
  assert.equal((await gate.read({ sha: "abc" })).title, "1 of 2 comments open");
});

it("refuses a bad draft by its cause, and writes nothing", async () => {
  const { post, ask, store } = site({ media: memoryMedia() });
  const large = (megabytes) => `data:image/png;base64,${Buffer.concat([PNG], megabytes * 2 ** 20).toString("base64")}`;
  for (const [more, status, error, headers] of [
    [{ body: " \n" }, 400, /some text/],
    [{ body: "a".repeat(4001) }, 400, /4,000/],
    [{ key: undefined }, 400, /missing field `key`/],
    [{ viewportWidth: "wide" }, 400, /not a comment/],
    [{ url: "javascript:alert(1)" }, 400, /whole address/],
    [{ url: "https://other.example/" }, 400, /this site/, { origin: "http://127.0.0.1" }],
    [{ mock: { version: 2, calls: [{ key: "trpc:a", state: "odd" }] } }, 400, /calls\.0\.state/],
    [{ screenshot: `data:image/png;base64,${btoa("<svg onload=alert(1)>")}` }, 400, /PNG, JPEG/],
    [{ screenshot: large(5.25) }, 413, /5 MB/],
    [{ screenshot: large(7) }, 413, /5 MB/],
    [{}, 403, /Another site/, { "sec-fetch-site": "cross-site" }],
  ]) {
    const answer = await post(more, headers);
    assert.equal(answer.status, status, answer.error);
    assert.match(answer.error, error);
  }
  assert.equal((await ask("", { method: "PUT" })).status, 405);
  assert.match((await site().post({ screenshot })).error, /keeps no screenshots/);
  assert.deepEqual(await bodies(store), []);
});

it("needs a resolved reviewer, signs with their name, and counts their writes", async () => {
  const identity = { resolveUser: ({ headers }) => headers.user && { id: headers.user, name: "Payments" } };
  const { post, list, send, store } = site({ identity, mock: { preview: true, plan: { rate: 1 } } });
  for (const { status } of [await post(), await list(), await send("/a/screenshot")]) assert.equal(status, 401);
  await post({ author: { name: "Forged" } }, { user: "u1" });
  assert.equal((await post({ body: "Again" }, { user: "u1" })).status, 429);
  assert.equal((await list(PAGE, { user: "u1" })).comments[0].author, "Payments");
  assert.doesNotMatch(JSON.stringify(await listed(store)), /Forged/);
});

it("counts a screenshot as a read, since it lists the store", async () => {
  const { send } = site({ mock: { preview: true, plan: { rate: 1 } } });
  assert.deepEqual([(await send("/a/screenshot")).status, (await send("/a/screenshot")).status], [404, 429]);
});

it("resolves only its own review's comments, and keeps the gate up to date", async () => {
  const [store, gate] = [memoryStore({ heads: { "feat/x": "abc" } }), memoryGate()];
  const { post, resolve } = site({ store: createCommentStore(store), gate });
  const { id } = (await post()).comment;
  assert.equal((await gate.read({ sha: "abc" })).reason, "comments-open");
  assert.equal((await resolve((await store.append(comment("Theirs", { branch: "other" }))).id)).status, 404);
  assert.equal((await resolve(id)).comment.status, "resolved");
  assert.equal((await gate.read({ sha: "abc" })).reason, "all-resolved");
});

it("does not leave the gate clear when a comment arrives as a resolve is published", async () => {
  const [store, real] = [memoryStore({ heads: { "feat/x": "abc" } }), memoryGate()];
  async function publish(report) {
    if (report.verdict.conclusion === "clear") await post({ body: "Meanwhile" });
    await real.publish(report);
  }
  const { post, resolve } = site({ store, gate: { name: "slow", publish } });
  await resolve((await post()).comment.id);
  assert.equal((await real.read({ sha: "abc" })).title, "1 of 2 comments open");
});

it("takes a store for each request, and asks a reviewer who has none to sign in", async () => {
  const stores = { a: memoryStore(), b: memoryStore() };
  const { post } = site({ store: async ({ headers }) => stores[headers.user] });
  assert.deepEqual([(await post()).status, (await post({}, { user: "b" })).status], [401, 200]);
  assert.deepEqual([await bodies(stores.a), await bodies(stores.b)], [[], ["No empty state"]]);
});

it("confirms a write that the gate did not hear of", async () => {
  const gate = { name: "down", publish: () => Promise.reject(new RangeError("no such check")) };
  const { post, log } = site({ store: memoryStore({ heads: { "feat/x": "abc" } }), gate });
  assert.equal((await post()).status, 200);
  assert.match(log[0], /The gate was not updated: .*no such check/);
});

it("does without what a store lacks, and keeps its errors for the log", async () => {
  const store = { name: "bare", list: memoryStore().list, append: () => Promise.reject(new Error("bad key sk_123")) };
  const { post, list, resolve, log } = site({ store });
  assert.deepEqual(await list(), { status: 200, comments: [], screenshots: false, resolves: false });
  assert.equal((await resolve("a")).status, 404);
  assert.deepEqual(await post(), { status: 502, error: "The comment store failed. The server's log says why." });
  assert.match(log[0], /append failed 3 times in the bare connector: bad key sk_123/);
});

it("sends the reviewer to a screenshot that is kept elsewhere", async () => {
  const media = { ...memoryMedia(), getUrl: async ({ key }) => `http://127.0.0.1/bucket/${key}` };
  const { post, send } = site({ media });
  const response = await send(`/${(await post({ screenshot })).comment.id}/screenshot`);
  assert.equal(response.status, 302);
  assert.match(response.headers.get("location"), /^http:\/\/127\.0\.0\.1\/bucket\/./);
});

it("names the review by a function, a mirrord session, or the host", async () => {
  for (const [branch, name] of [
    [async ({ headers }) => headers["mirrord-key"].toUpperCase(), "ENG-12"],
    [mirrord({ env: {} }), "eng-12"],
    [undefined, "127.0.0.1"],
  ]) {
    const { post, store } = site({ branch });
    await post({}, { "mirrord-key": "eng-12" });
    assert.deepEqual(await bodies(store, name), ["No empty state"]);
  }
});
