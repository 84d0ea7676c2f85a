// Every sentence that the docs show is typed into the box of a fresh tab, and must give the draft that they promise.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { apps } from "../support/app.mjs";
import { bundle, fromRoot, sendJson } from "../support/index.mjs";
import { box, field, openBox, ROUTE, routed, shown } from "./desk.mjs";

const read = (name) => readFileSync(fromRoot(name), "utf8");
const table = read("docs/planning.md").match(/^\| Sentence \|.*\n.*\n((?:\|.*\n)+)/m)[1];
const examples = [...table.matchAll(/^\| (.+) \| (.+) \|$/gm)].flatMap(([, sentences, result]) =>
  sentences.split("; ").map((sentence) => ({ sentence, result })),
);

const ORDERS = Array.from({ length: 25 }, (_, at) => ({ id: at + 1, note: "Ring twice" }));
const API = {
  "/api/tickets": { items: ORDERS.slice(0, 8).map(({ id }) => ({ id, avatar: "a.png" })), total: 25, nextCursor: "b" },
  "/api/contents": { path: "/", files: [{ id: 1 }], folders: [{ name: "docs" }] },
  "/api/me": { role: "owner" },
};
const identity = { call: "rest:GET /api/me", role: { path: "role", values: ["owner", "guest"] } };
const rest = routed({ mock: { identity } }, API);
function api(request, response) {
  if (request.path !== "/api/orders") return rest(request, response);
  const page = Number(new URL(request.url, "http://app.test").searchParams.get("page"));
  return sendJson(response, { items: ORDERS.slice(page * 8 - 8, page * 8), total: 25 });
}
const script = await bundle(`
  import "@maple-kit/mock/install";
  import { withMockFlags } from "@maple-kit/mock/openfeature";
  import { InMemoryProvider, OpenFeature } from "@openfeature/web-sdk";
  const provider = new InMemoryProvider({ "new-nav": { variants: { off: false }, defaultVariant: "off" } });
  globalThis.flag = OpenFeature.setProviderAndWait(withMockFlags(provider)).then(() =>
    OpenFeature.getClient().getBooleanValue("new-nav", false));
`);

const open = apps();

async function type(t, sentence) {
  const app = await open(t, { api, script, options: ROUTE });
  await app.page.evaluate("flag");
  for (const path of ["/api/orders?page=1", ...Object.keys(API)]) await app.call(path);
  await openBox(app.page);
  await field(app.page).fill(sentence);
  return app;
}

/** Applies the sentence, and gives the recipe that is then in force. */
async function apply(page) {
  await page.keyboard.press("Control+Enter");
  const recipe = await page.waitForFunction("document.readyState === 'complete' && globalThis.mock?.current()");
  // A reload may follow at once, after which the same recipe is in force.
  return recipe.jsonValue().catch(() => apply(page));
}

/** A recipe as the docs' table spells it. */
function spelled({ calls, flags = {}, as }) {
  const modifier = ([name, value]) =>
    value === true ? name : `${name} ${name === "query" ? new URLSearchParams(value) : value}`;
  const entry = ({ key, state, ...modifiers }) => {
    const said = Object.entries(modifiers).filter(([name]) => name !== "route");
    return `${key.replace("rest:", "")}: ${[state, ...said.map(modifier)].join(", ")}`;
  };
  const layers = Object.entries(flags).map(([key, value]) => `${key}: ${value}`);
  return [...calls.map(entry), ...layers, ...(as ? [`as ${as.role}`] : [])].sort();
}

test("every sentence that a page quotes is in the table of examples", () => {
  const pages = ["README.md", ...readdirSync(fromRoot("docs")).map((name) => `docs/${name}`)];
  const lines = pages.filter((name) => name.endsWith(".md")).flatMap((name) => read(name).split("\n"));
  const quoted = lines
    .filter((line) => /sentence|\btype "|mock plan "/i.test(line))
    .flatMap((line) => [...line.replace(/`[^`]*`/g, "").matchAll(/"([^"]*)"/g)].map(([, text]) => text))
    .filter((text) => /^[a-z\d]/.test(text));
  assert.ok(quoted.includes("no orders") && examples.length > 20);
  assert.deepEqual(
    quoted.filter((text) => !examples.some(({ sentence }) => sentence === text)),
    [],
  );
});

for (const { sentence, result } of examples) {
  test(sentence, async (t) => {
    const { page } = await type(t, sentence);
    const entries = [...result.matchAll(/`(.+?)`/g)].map(([, entry]) => entry).sort();
    if (entries.length) return assert.deepEqual(spelled(await apply(page)), entries);
    await page.keyboard.press("Enter");
    await shown(box(page), result);
    assert.equal(await box(page).getByText("Not applied yet").count(), 0);
  });
}

test("a count, a page and a save do to the page's requests what their sentence says", async (t) => {
  const { page, call, reached } = await type(t, "3 tickets, page 2 of orders fails once, saving fails");
  await Promise.all([page.waitForEvent("load"), page.keyboard.press("Control+Enter")]);
  const { body } = await call("/api/tickets");
  assert.deepEqual([body.items.length, body.total, body.nextCursor], [3, 3, null]);
  const statuses = [];
  for (const number of [1, 3, 2, 2]) statuses.push((await call(`/api/orders?page=${number}`)).status);
  assert.deepEqual(statuses, [200, 200, 500, 200]);
  assert.equal((await call("/api/tickets", { method: "POST", body: "{}" })).status, 500);
  assert.ok(!reached().includes("POST /api/tickets"));
});
