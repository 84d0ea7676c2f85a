// The vendors' own SDKs in the page, against flag services on loopback.
/* global mock, client, connect, seenFlags */
import assert from "node:assert/strict";
import { test } from "node:test";
import { apps } from "../support/app.mjs";
import { bundle, sendJson } from "../support/index.mjs";

const open = apps();
const mocking = (flags, rest) => ({ version: 2, calls: [], flags, ...rest });
const reloaded = (page, action) => Promise.all([page.waitForEvent("load"), page.evaluate(action)]);
const stored = (page) => page.evaluate(() => JSON.stringify(localStorage));
const listed = (page) =>
  page.evaluate(() => Object.fromEntries(seenFlags().map(({ key, value, used }) => [key, [value, used]])));

const launchDarkly = (sdk, create) =>
  bundle(`
    import { installMock, seenFlags } from "@maple-kit/mock";
    import * as maple from "@maple-kit/mock/launchdarkly";
    import * as sdk from "${sdk}";
    const here = location.origin + "/ld", context = { kind: "user", anonymous: true };
    installMock({ flags: [maple.launchDarklyFlags({ baseUri: here, streamUri: here })] });
    globalThis.seenFlags = seenFlags;
    globalThis.connect = async ({ usage, ...options } = {}) => {
      if (usage === "inspector") options.inspectors = [maple.launchDarklyUsage()];
      if (usage === "hook") options.hooks = [maple.launchDarklyUsageHook()];
      Object.assign(options, { sendEvents: false, diagnosticOptOut: true, fetchGoals: false });
      ${create}
      return client.allFlags();
    };`);
const SDKS = {
  3: await launchDarkly(
    "launchdarkly-js-client-sdk",
    `globalThis.client = sdk.initialize("env", context,
       { baseUrl: here, streamUrl: here, eventsUrl: here, bootstrap: "localStorage", ...options });
     await client.waitForInitialization(10);`,
  ),
  4: await launchDarkly(
    "@launchdarkly/js-client-sdk",
    `const { bootstrap, ...rest } = options;
     globalThis.client = sdk.createClient("env", context, { baseUri: here, streamUri: here, eventsUri: here, ...rest });
     await client.start({ bootstrap });`,
  ),
};

function launchDarklyService() {
  const flags = {
    checkout: { value: false, version: 4, flagVersion: 2, variation: 1, reason: { kind: "OFF" } },
    layout: { value: "grid", version: 4, variation: 0 },
  };
  let opened;
  const stream = new Promise((resolve) => (opened = resolve));
  const emit = async (event, data) => (await stream).write(`event: ${event}\ndata: ${JSON.stringify(data)}\n\n`);
  const api = (request, response) => {
    if (request.path.startsWith("/ld/sdk/evalx/")) return sendJson(response, flags);
    response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
    opened(response);
  };
  return { api, flags, emit };
}

for (const [version, script] of Object.entries(SDKS)) {
  test(`LaunchDarkly ${version}: a poll is answered, and the SDK's cache keeps only real values`, async (t) => {
    const { page, snapshot, errors } = await open(t, { script, api: launchDarklyService().api });
    const real = { checkout: false, layout: "grid" };
    assert.deepEqual(await page.evaluate(() => connect()), real);
    await page.waitForFunction(() => JSON.stringify(localStorage).includes("grid"));
    assert.deepEqual(await listed(page), { checkout: [false, true], layout: ["grid", true] });
    assert.deepEqual((await snapshot()).calls, []);
    const [cache, visitor] = [await stored(page), await page.evaluate(() => client.getContext().key)];

    await reloaded(page, () => mock.apply({ version: 2, calls: [], flags: { layout: "mocked-list", added: 7 } }));
    assert.deepEqual(await page.evaluate(() => connect()), { checkout: false, layout: "mocked-list", added: 7 });
    assert.equal(await page.evaluate(() => client.getContext().key), visitor);
    assert.deepEqual((await listed(page)).layout, ["grid", true]);
    const { layers, guarding } = await snapshot();
    assert.deepEqual([layers.unanswered, guarding], [[], false]);

    await reloaded(page, () => mock.turnOff());
    assert.deepEqual(JSON.parse(await stored(page)), JSON.parse(cache));
    assert.deepEqual(await page.evaluate(() => connect()), real);
    assert.deepEqual(errors, []);
  });

  test(`LaunchDarkly ${version}: the stream changes every flag but a named one`, async (t) => {
    const { api, flags, emit } = launchDarklyService();
    const { page } = await open(t, { script, api, calls: mocking({ checkout: true }) });
    await page.evaluate(() => connect({ streaming: true }));
    const becomes = async (layout) => {
      await page.waitForFunction((layout) => client.variation("layout") === layout, layout);
      assert.equal(await page.evaluate(() => client.variation("checkout", "gone")), true);
    };
    await emit("put", { ...flags, layout: { value: "table", version: 5 } });
    await becomes("table");
    await emit("patch", { key: "checkout", value: "real" });
    await emit("delete", { key: "checkout", version: 7 });
    await emit("patch", { key: "layout", value: "cards", version: 8 });
    await becomes("cards");
    assert.deepEqual(await listed(page), { checkout: ["real", true], layout: ["cards", true] });
    assert.doesNotMatch(await stored(page), /checkout/);
  });

  test(`LaunchDarkly ${version}: a REPORT is answered, again after a ping, and is no write`, async (t) => {
    const { api, flags, emit } = launchDarklyService();
    const calls = mocking({ checkout: true }, { version: 3, calls: [{ key: "any:writes", state: "error" }] });
    const { page, reached } = await open(t, { script, api, calls });
    assert.equal((await page.evaluate(() => connect({ useReport: true, streaming: true }))).checkout, true);
    flags.layout = { value: "table", version: 5 };
    await emit("ping", "");
    await page.waitForFunction(() => client.variation("layout") === "table");
    assert.equal(await page.evaluate(() => client.variation("checkout")), true);
    assert.equal(reached().filter((line) => line === "REPORT /ld/sdk/evalx/env/context").length, 2);
  });

  for (const usage of ["inspector", "hook"]) {
    test(`LaunchDarkly ${version}: the ${usage} lists the flags read on this route`, async (t) => {
      const { page } = await open(t, { script, api: launchDarklyService().api, calls: mocking({ checkout: true }) });
      await page.evaluate((usage) => connect({ usage }), usage);
      assert.equal(await page.evaluate(() => client.variation("checkout", false)), true);
      assert.deepEqual(await listed(page), { checkout: [false, true], layout: ["grid", false] });
      await page.evaluate(() => (history.pushState(null, "", "/other"), client.variation("layout")));
      assert.deepEqual(await listed(page), { checkout: [false, false], layout: ["grid", true] });
    });
  }

  test(`LaunchDarkly ${version}: a bootstrapped client makes no poll, and the snapshot admits it`, async (t) => {
    const calls = mocking({ checkout: true });
    const { page, snapshot } = await open(t, { script, api: launchDarklyService().api, calls });
    assert.deepEqual(await page.evaluate(() => connect({ bootstrap: { checkout: false } })), { checkout: false });
    await page.waitForFunction(() => mock.snapshot().layers.unanswered.length > 0);
    assert.deepEqual((await snapshot()).layers.unanswered, ["checkout"]);
  });
}

const openFeature = await bundle(`
  import { installMock } from "@maple-kit/mock";
  import { ofrepFlags, seenFlags, withMockFlags } from "@maple-kit/mock/openfeature";
  import { InMemoryProvider, OpenFeature } from "@openfeature/web-sdk";
  import { OFREPWebProvider } from "@openfeature/ofrep-web-provider";
  installMock({ flags: [ofrepFlags()] });
  const flag = (value) => ({ variants: { real: value }, defaultVariant: "real", disabled: false });
  Object.assign(globalThis, { seenFlags, flag, client: OpenFeature.getClient() });
  globalThis.connect = ({ remote, wrapped }) => {
    globalThis.provider = remote
      ? new OFREPWebProvider({ baseUrl: location.origin })
      : new InMemoryProvider({ checkout: flag(false), layout: flag("grid") });
    return OpenFeature.setProviderAndWait(
      wrapped ? withMockFlags(provider, { variants: { layout: ["grid", "list"] } }) : provider);
  };`);

test("OpenFeature's web SDK gets the page's recipe, on the recipe's route only", async (t) => {
  const calls = mocking({ checkout: true, layout: 3, unread: 1 }, { route: "/" });
  const { page, snapshot } = await open(t, { script: openFeature, calls });
  await page.evaluate(() => connect({ wrapped: true }));
  const details = await page.evaluate(() =>
    [client.getBooleanDetails("checkout", false), client.getStringDetails("layout", "plain")].map(
      ({ value, variant, reason, errorCode }) => [value, variant ?? errorCode, reason],
    ),
  );
  assert.deepEqual(details, [
    [true, "maple-mock", "STATIC"],
    ["plain", "TYPE_MISMATCH", "ERROR"],
  ]);
  const common = { source: "openfeature", server: false, used: true };
  assert.deepEqual(await page.evaluate(() => mock.flags()), [
    { ...common, key: "checkout", type: "boolean", value: false, answered: true },
    { ...common, key: "layout", type: "string", value: "grid", answered: false, variants: ["grid", "list"] },
  ]);
  await page.waitForFunction(() => mock.snapshot().layers.unanswered.length > 0);
  assert.deepEqual((await snapshot()).layers.unanswered, ["layout", "unread"]);
  await page.evaluate(() => history.pushState(null, "", "/other"));
  assert.equal(await page.evaluate(() => client.getBooleanValue("checkout", true)), false);
});

test("a short link reloads a page that read its flag before the recipe came", async (t) => {
  const id = "a".repeat(32);
  let release;
  const read = new Promise((resolve) => (release = resolve));
  const recipe = (_, response) => read.then(() => sendJson(response, mocking({ checkout: true })));
  const api = { [`/api/maple/mock/recipes/${id}`]: recipe };
  const { page } = await open(t, { script: openFeature, api, at: `/?maple-mock-id=${id}` });
  const checkout = () =>
    page.evaluate(() => connect({ wrapped: true }).then(() => client.getBooleanValue("checkout", true)));
  assert.equal(await checkout(), false);
  await Promise.all([page.waitForEvent("load"), release()]);
  assert.equal(await checkout(), true);
});

test("a subscriber hears of a flag that is first read later", async (t) => {
  const { page } = await open(t, { script: openFeature });
  await page.evaluate(() => connect({ wrapped: true }));
  const heard = await page.evaluate(
    () =>
      new Promise((resolve) => {
        mock.subscribe(() => mock.flags().length > 0 && resolve(mock.flags()[0].key));
        setTimeout(() => client.getBooleanValue("checkout", false), 100);
      }),
  );
  assert.equal(heard, "checkout");
});

function ofrepService(request, response) {
  if (request.path.endsWith("/flags/layout")) return sendJson(response, { key: "layout", value: "grid" });
  if (!request.path.endsWith("/flags")) return sendJson(response, { errorCode: "FLAG_NOT_FOUND" }, 404);
  if (request.headers["if-none-match"] === '"1"') return response.writeHead(304).end();
  const flags = [
    { key: "layout", value: "grid", reason: "TARGETING_MATCH", variant: "a", metadata: { team: "web" } },
    { key: "checkout", value: false, reason: "STATIC" },
  ];
  return sendJson(response, { flags, metadata: { set: "shop" } }, 200, { etag: '"1"' });
}

for (const wrapped of [false, true]) {
  test(`OFREP's web provider${wrapped ? ", wrapped too," : ""} is answered in spite of its ETag and cache`, async (t) => {
    const { page, snapshot } = await open(t, { script: openFeature, api: ofrepService });
    const layout = async () => {
      await page.evaluate((wrapped) => connect({ remote: true, wrapped }), wrapped);
      const { value, flagMetadata } = await page.evaluate(() => client.getStringDetails("layout", "none"));
      assert.deepEqual((await listed(page)).layout, ["grid", true]);
      return [value, flagMetadata.team];
    };
    assert.deepEqual(await layout(), ["grid", "web"]);
    await page.reload();
    assert.deepEqual(await layout(), ["grid", "web"]);
    await reloaded(page, () => mock.apply({ version: 2, calls: [], flags: { layout: "mocked-list" } }));
    assert.deepEqual(await layout(), ["mocked-list", wrapped ? undefined : "web"]);
    assert.deepEqual((await snapshot()).calls, []);
    assert.doesNotMatch(await stored(page), /mocked-list/);
    await reloaded(page, () => mock.turnOff());
    assert.deepEqual(await layout(), ["grid", "web"]);
  });
}

test("OFREP: one flag is answered, even one that the service lacks", async (t) => {
  const { call } = await open(t, { script: openFeature, api: ofrepService, calls: mocking({ "new/one": [1] }) });
  const ask = (key) => call(`/ofrep/v1/evaluate/flags/${encodeURIComponent(key)}`, { method: "POST", body: "{}" });
  assert.deepEqual(await ask("new/one"), {
    status: 200,
    body: { key: "new/one", value: [1], reason: "STATIC", variant: "maple-mock" },
  });
  assert.deepEqual(await ask("layout"), { status: 200, body: { key: "layout", value: "grid" } });
  assert.equal((await ask("missing")).status, 404);
});

test("a host's own source is listed and answered, and its exception is not the page's", async (t) => {
  const options = `{ flags: [{
    name: "toggles",
    claims: ({ url }) => { if (url.endsWith("/odd")) throw new Error("odd"); return url.endsWith("/toggles"); },
    read: (body) => Object.entries(JSON.parse(body)).map(([key, value]) => ({ key, value, variants: ["a", "b"] })),
    write: ({ body }, flags) => JSON.stringify({ ...JSON.parse(body), ...flags }),
  }] }`;
  const api = { "/toggles": { theme: "a" } };
  const { page, call, warnings } = await open(t, { options, api, calls: mocking({ theme: "b" }) });
  assert.deepEqual((await call("/toggles")).body, { theme: "b" });
  assert.deepEqual(await page.evaluate(() => mock.flags()), [
    {
      key: "theme",
      type: "string",
      value: "a",
      variants: ["a", "b"],
      source: "toggles",
      server: false,
      answered: true,
      used: true,
    },
  ]);
  assert.equal((await call("/odd")).status, 200);
  assert.deepEqual(warnings, ["[maple-mock] A flag source threw: odd"]);
  await assert.rejects(
    page.evaluate(() => mock.configure({ flags: [{}] })),
    /flags must be a list of flag sources/,
  );
});

test("where WebAssembly is refused, a wrapped provider gives its real values", async (t) => {
  const headers = { "content-security-policy": "script-src 'self'" };
  const { page, errors } = await open(t, { script: openFeature, headers });
  await page.evaluate(() => connect({ wrapped: true }));
  assert.equal(await page.evaluate(() => client.getStringValue("layout", "none")), "grid");
  assert.deepEqual(errors, []);
});
