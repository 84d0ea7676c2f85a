// OpenFeature's own SDKs and providers in Node, under `withMockFlags`.
import assert from "node:assert/strict";
import { AsyncLocalStorage } from "node:async_hooks";
import { test } from "node:test";
import { OFREPProvider } from "@openfeature/ofrep-provider";
import * as server from "@openfeature/server-sdk";
import * as web from "@openfeature/web-sdk";
import { seenFlags, withMockFlags } from "../../pkg/openfeature.js";
import { memoryFlagProvider, runFlagProviderContract } from "../../pkg/testing.js";
import { sendJson, serve } from "../support/server.mjs";

const mocking = (flags) => ({ version: 2, calls: [], flags });
const configured = (flags) =>
  Object.fromEntries(
    Object.entries(flags).map(([key, real]) => [key, { variants: { real }, defaultVariant: "real", disabled: false }]),
  );

test("the memory provider passes the contract", () =>
  runFlagProviderContract({
    name: "memory",
    create(flags) {
      const provider = memoryFlagProvider(flags);
      return { provider, set: provider.set };
    },
  }));

test("the contract names what a provider gets wrong", () =>
  assert.rejects(
    runFlagProviderContract({ name: "forgetful", create: () => ({ provider: memoryFlagProvider(), set() {} }) }),
    /forgetful breaks.*maple-contract-string keeps its real value.*expected "grid".*a change is announced/s,
  ));

for (const [name, { InMemoryProvider, OpenFeature, ProviderEvents }] of Object.entries({ web, server })) {
  test(`the ${name} SDK's in-memory provider passes the contract`, () =>
    runFlagProviderContract({
      name,
      create(flags) {
        const provider = new InMemoryProvider(configured(flags));
        return { provider, set: (changes) => provider.putConfiguration(configured({ ...flags, ...changes })) };
      },
    }));

  test(`the ${name} SDK hears of a change only to flags that are not named`, async () => {
    const provider = memoryFlagProvider({ named: 1, other: 1 });
    await OpenFeature.setProviderAndWait("changes", withMockFlags(provider, { recipe: () => mocking({ named: 9 }) }));
    const [client, heard] = [OpenFeature.getClient("changes"), []];
    client.addHandler(ProviderEvents.ConfigurationChanged, ({ flagsChanged }) => heard.push(flagsChanged));
    provider.set({ named: 2 });
    provider.set({ named: 3, other: 3 });
    assert.deepEqual([await client.getNumberValue("named", 0), await client.getNumberValue("other", 0)], [9, 3]);
    await OpenFeature.setProviderAndWait("changes", memoryFlagProvider());
    provider.set({ other: 4 });
    assert.deepEqual(heard, [["other"]]);
  });

  test(`the ${name} SDK reaches a wrapped provider's own members, private fields and all`, async () => {
    class Vendor extends InMemoryProvider {
      #log = [];
      hooks = [{ after: () => void this.#log.push("hook") }];
      initialize = async (_, domain) => void this.#log.push(domain);
      track(event) {
        this.#log.push(event);
      }
      async onClose() {
        this.log = this.#log;
      }
    }
    const provider = new Vendor(configured({ constructor: "real" }));
    await OpenFeature.setProviderAndWait("own", withMockFlags(provider, { recipe: () => mocking({}) }));
    const client = OpenFeature.getClient("own");
    assert.equal(await client.getStringValue("constructor", ""), "real");
    assert.equal((await client.getStringDetails("missing", "")).errorCode, "FLAG_NOT_FOUND");
    client.track("paid");
    await OpenFeature.clearProviders();
    assert.deepEqual(provider.log, ["own", "hook", "paid"]);
  });
}

test("two requests at once each get their own recipe from one remote provider", async (t) => {
  const service = await serve((_, response) => setTimeout(sendJson, 20, response, { key: "layout", value: "grid" }));
  t.after(() => server.OpenFeature.clearProviders().then(service.close));
  const [rendering, evaluated] = [new AsyncLocalStorage(), []];
  const provider = withMockFlags(new OFREPProvider({ baseUrl: service.origin }), {
    recipe: async () => rendering.getStore(),
    onEvaluate: (key) => evaluated.push(key),
  });
  await server.OpenFeature.setProviderAndWait(provider);
  const render = (recipe) => rendering.run(recipe, () => server.OpenFeature.getClient().getStringValue("layout", ""));
  const recipes = [mocking({ layout: "list" }), undefined, mocking({ layout: "table" })];
  assert.deepEqual(await Promise.all(recipes.map(render)), ["list", "grid", "table"]);
  assert.deepEqual(evaluated, ["layout", "layout", "layout"]);
  assert.equal(seenFlags().find(({ key }) => key === "layout").value, "grid");
});
