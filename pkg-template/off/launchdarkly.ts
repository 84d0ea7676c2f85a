// /launchdarkly in a production build. The SDK checks the form of its inspectors and hooks, so these keep it.
import type * as real from "../launchdarkly.js";

export { noSource as launchDarklyFlags } from "./flags.js";

export const launchDarklyUsage: typeof real.launchDarklyUsage = () => ({
  type: "flag-used",
  name: "off",
  synchronous: true,
  method() {},
});

export const launchDarklyUsageHook: typeof real.launchDarklyUsageHook = () => ({
  getMetadata: () => ({ name: "off" }),
  afterEvaluation: (_, data) => data,
});
