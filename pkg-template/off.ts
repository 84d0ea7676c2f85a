// What a production build gets in place of the main entry: the same names, and no mock. off/ has the other entries.
import type * as real from "./index.js";

export { InvalidRecipeError } from "./page/errors.js";

const emptyRecipe = (): real.Recipe => ({ version: 2, calls: [] });

export const installMock: typeof real.installMock = () => undefined;
export const restCodec: typeof real.restCodec = () => ({ builtIn: "rest" });
export const graphqlCodec: typeof real.graphqlCodec = () => ({ builtIn: "graphql" });
export const jsonRpcCodec: typeof real.jsonRpcCodec = () => ({ builtIn: "jsonrpc" });
export const odataCodec: typeof real.odataCodec = () => ({ builtIn: "odata" });
export const trpcCodec: typeof real.trpcCodec = () => ({ builtIn: "trpc" });
export const reshape: typeof real.reshape = (body, _, options) => ({
  body: body as never,
  headers: Object.fromEntries(new Headers(options?.headers)),
  changed: false,
  note: "mocks are off in this build",
});
export const parseRecipe: typeof real.parseRecipe = emptyRecipe;
export const encodeRecipe: typeof real.encodeRecipe = () => "";
export const decodeRecipe: typeof real.decodeRecipe = emptyRecipe;
export const linkRecipe: typeof real.linkRecipe = (url) => String(url);
export const linkRecipeId: typeof real.linkRecipeId = (url) => String(url);
export const readRecipe: typeof real.readRecipe = () => undefined;
export const activeRecipe: typeof real.activeRecipe = () => undefined;
export const seenFlags: typeof real.seenFlags = () => [];
