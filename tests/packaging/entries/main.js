// An app that uses each of the browser's entries with no condition, and shows what it got.
import { handle } from "./mock.js";
import { createClient } from "@launchdarkly/js-client-sdk";
import { activeRecipe, linkRecipe, reshape } from "@maple-kit/mock";
import { createMockClient } from "@maple-kit/mock/client";
import { launchDarklyUsage, launchDarklyUsageHook } from "@maple-kit/mock/launchdarkly";
import { withMockFlags } from "@maple-kit/mock/openfeature";
import { MapleMock, useMock } from "@maple-kit/mock/react";
import { InMemoryProvider, OpenFeature } from "@openfeature/web-sdk";
import { createElement } from "react";
import { createRoot } from "react-dom/client";

async function start() {
  const provider = new InMemoryProvider({ sale: { variants: { on: true }, defaultVariant: "on", disabled: false } });
  await OpenFeature.setProviderAndWait(withMockFlags(provider));

  const options = { inspectors: [launchDarklyUsage()], hooks: [launchDarklyUsageHook()] };
  const offline = { baseUri: location.origin, streaming: false, sendEvents: false, fetchGoals: false };
  const launchDarkly = createClient("id", { kind: "user", key: "robin" }, { ...options, ...offline });
  await launchDarkly.start({ bootstrap: { layout: "grid", $flagsState: {} } });

  const client = createMockClient();
  client.start();
  client.close();

  const got = {
    installed: Boolean(handle || activeRecipe() || client.getState()),
    items: (await (await fetch("/api/items.json")).json()).items.length,
    sale: OpenFeature.getClient().getBooleanValue("sale", false),
    layout: launchDarkly.variation("layout", "none"),
    reshaped: reshape("[1,2]", "one").body,
    link: linkRecipe("https://app.test/", undefined),
  };
  const App = () => [createElement(MapleMock, { key: 1 }), JSON.stringify({ ...got, hook: Boolean(useMock()) })];
  createRoot(document.body.appendChild(document.createElement("h1"))).render(createElement(App));
}

start();
