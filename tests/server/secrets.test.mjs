// What the route and the command store, pass on and print. The masker's own rules are in tests/mask.rs.
import assert from "node:assert/strict";
import { it } from "node:test";
import { fileRecipes, fileStore } from "../../pkg/local.js";
import { createRoute, toNodeHandler } from "../../pkg/route.js";
import { memoryStore } from "../../pkg/testing.js";
import { mockLink } from "../support/link.mjs";
import { BARE_ENV, comment, listed, PAGE, repository } from "./review.mjs";
import { listen, maple, RECIPE, scratch } from "./support.mjs";

const KEY = ["sk_live", "Zq7Xk2Vm9Rb4Tn6W"].join("_");
const LEAKY = { version: 3, calls: [{ ...RECIPE.calls[0], query: { api_key: "hunter2" } }] };

function site({ mock, ...options }) {
  const log = [];
  const logger = { warn: (line) => log.push(line) };
  const route = createRoute({ branch: "feat/x", logger, mock: { preview: true, ...mock }, ...options });
  async function ask(path, body) {
    const init = body && { method: "POST", body: JSON.stringify(body) };
    return (await route(new Request(`http://127.0.0.1/api/maple/mock/${path}`, init))).json();
  }
  return { route, ask, log };
}

it("stores a recipe without its secrets, and serves an earlier one whole", async () => {
  const recipes = fileRecipes({ root: scratch() });
  const { ask } = site({ recipes });
  const { id, leftOut } = await ask("recipes", LEAKY);
  assert.deepEqual([await recipes.get(id), leftOut], [RECIPE, ["api_key"]]);
  const earlier = await recipes.put(LEAKY, { expiresAt: new Date(Date.now() + 60_000) });
  assert.deepEqual(await ask(`recipes/${earlier}`), LEAKY);
});

it("stores a comment without its secrets, and replays an earlier one whole", async () => {
  const store = memoryStore();
  const { ask } = site({ store });
  const url = `${PAGE}?code=EU&next=%2Fa%3Ftoken%3Dhunter2`;
  const { leftOut } = await ask("comments", { key: "draft-one", body: `It shows ${KEY}.`, url, mock: LEAKY });
  assert.deepEqual(leftOut, ["token", "api_key", "part of the comment"]);
  const [{ body, context }] = await listed(store);
  assert.deepEqual([body, context], ["It shows masked.", { url: `${PAGE}?code=EU&next=%2Fa`, mock: RECIPE }]);

  await store.append(comment(KEY, { context: { url, mock: LEAKY } }));
  assert.equal((await ask("comments")).comments.find((row) => row.body === KEY).replay, mockLink(url, LEAKY));
});

it("masks the log, and an error that quotes what was sent", async () => {
  const get = () => Promise.reject(new Error("no way to postgres://app:hunter2@db/shop"));
  const { ask, log } = site({ recipes: { get, put: get }, store: memoryStore() });
  await ask(`recipes/${"a".repeat(32)}`);
  assert.deepEqual(log, ["[maple-mock] The recipe store failed: no way to postgres://app:masked@db/shop"]);
  const { error } = await ask("comments", { key: "draft-one", body: "a", url: PAGE, viewportWidth: KEY });
  assert.match(error, /not a comment.*masked/);
});

it("shows a classifier no secret, from the route or the command", async (t) => {
  const sentences = [];
  const plan = ({ request }) => (sentences.push(request), Promise.reject(new Error("down")));
  const { ask, route } = site({ mock: { plan: { classifier: { name: "own", plan } } } });
  await ask("plan", { request: `no rows for ${KEY}`, route: "/", calls: [] });
  await maple(["mock", "plan", `${KEY} fails`, "--url", await listen(t, toNodeHandler(route))]);
  assert.deepEqual(sentences, ["no rows for masked", "masked fails"]);
});

it("makes a link without secrets and names them, and reads a link whole", async () => {
  assert.deepEqual(await maple(["mock", "link", JSON.stringify(LEAKY), "--url", `${PAGE}?token=a&key=A`]), {
    code: 0,
    stdout: `${mockLink(`${PAGE}?key=A`, RECIPE)}\n`,
    stderr: "warning: secrets were left out: token, api_key\n",
  });
  assert.deepEqual(JSON.parse((await maple(["mock", "link", mockLink(PAGE, LEAKY)])).stdout), LEAKY);
});

it("masks the command's errors and a note", async () => {
  assert.equal((await maple(["mock", "link", KEY])).stderr, "error: there is no file masked\n");
  assert.match((await maple([KEY])).stderr, /unrecognized subcommand 'masked'/);
  const cwd = repository();
  const store = fileStore({ cwd });
  const { id } = await store.append(comment("Too wide"));
  const { stderr } = await maple(["comments", "resolve", id, "--note", `Use ${KEY}`], { cwd, env: BARE_ENV });
  assert.equal(stderr, "warning: secrets were left out: part of the note\n");
  assert.equal((await listed(store))[0].resolution.note, "Use masked");
});
