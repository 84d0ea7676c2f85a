// /openfeature in a production build: every flag is the provider's own.
import type * as real from "../openfeature.js";

export { seenFlags } from "../off.js";
export { noSource as ofrepFlags } from "./flags.js";

export const withMockFlags: typeof real.withMockFlags = (provider) => provider;
