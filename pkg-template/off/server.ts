// /server in a production build: each helper does what it does without `preview: true`.
import type * as real from "../server.js";

export const requestRecipe = ((request: unknown) =>
  typeof request === "function" ? Promise.resolve(undefined) : undefined) as typeof real.requestRecipe;
export const displayedIdentity: typeof real.displayedIdentity = (_, identity) => identity;
export const withMockFetch: typeof real.withMockFetch = (fetch) => fetch;
export const recordFlagUse: typeof real.recordFlagUse = () => undefined;
export const withFlagUse: typeof real.withFlagUse = (handler) => handler;
export const serverCallsHtml: typeof real.serverCallsHtml = () => "";
export const MapleServerCalls = () => null;
