// Inertia's router in the page. Its form is mocked as invalid, so no server has a part in this.
import assert from "node:assert/strict";
import { test } from "node:test";
import { apps } from "../support/app.mjs";
import { bundle } from "../support/index.mjs";

const open = apps();
const script = await bundle(`
  import "@maple-kit/mock/install";
  import { router } from "@inertiajs/core";

  router.init({
    initialPage: { component: "Teams/New", url: "/teams/new", version: "1", props: { errors: {}, plans: ["Free"] } },
    resolveComponent: (name) => name,
    swapComponent: async ({ page }) => void (globalThis.shown = page),
  });
  globalThis.submit = (data, options) =>
    new Promise((resolve) =>
      router.post("/teams", data, {
        ...options,
        onError: resolve,
        onSuccess: () => resolve("saved"),
        onHttpException: ({ status }) => resolve(status),
      }),
    );`);

const INVALID = "This value is not valid.";

async function start(t, state) {
  const app = await open(t, { calls: [{ key: "rest:POST /teams", state }], script, at: "/teams/new" });
  await app.page.waitForFunction(() => globalThis.history.state?.page);
  return { ...app, submit: (...args) => app.page.evaluate((args) => globalThis.submit(...args), args) };
}

test("an invalid form keeps its page, and has an error under each field", async (t) => {
  const app = await start(t, "invalid");
  const errors = { name: INVALID, email: INVALID };
  for (const options of [{}, { forceFormData: true }, { errorBag: "team" }]) {
    assert.deepEqual(await app.submit({ name: "", email: "a" }, options), errors);
  }
  const { component, props } = await app.page.evaluate(() => globalThis.shown);
  assert.deepEqual([component, props], ["Teams/New", { plans: ["Free"], errors: { team: errors } }]);
  assert.equal(new URL(app.page.url()).pathname, "/teams/new");
  assert.deepEqual([app.reached(), app.errors], [[], []]);
});

test("another failure is an HTTP error, as a real one is", async (t) => {
  assert.equal(await (await start(t, "error")).submit({ name: "" }), 500);
});
