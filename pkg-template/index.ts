import type { BodyState, Recipe, ReshapeOptions, ReshapeResult, SeenFlag } from "./generated/types.js";
import { installed } from "./page/installed.js";
import type { BuiltInCodec, TrpcOptions } from "./page/options.js";
import { withStates } from "./wasm/states.js";

export { InvalidRecipeError } from "./page/errors.js";
export type * from "./generated/types.js";
export type { MockHandle } from "./page/handle.js";
export { installMock } from "./page/installation.js";
export type * from "./page/options.js";

export const restCodec = (): BuiltInCodec => ({ builtIn: "rest" });
export const graphqlCodec = (): BuiltInCodec => ({ builtIn: "graphql" });
export const jsonRpcCodec = (): BuiltInCodec => ({ builtIn: "jsonrpc" });
export const odataCodec = (): BuiltInCodec => ({ builtIn: "odata" });
export const trpcCodec = (options?: TrpcOptions): BuiltInCodec => ({ ...options, builtIn: "trpc" });

/** Puts a JSON body in a state. The result's body is of the type given. */
export function reshape<Body extends string | Uint8Array>(
  body: Body,
  state: BodyState,
  options?: ReshapeOptions,
): Omit<ReshapeResult, "body"> & { body: Body extends string ? string : Uint8Array } {
  return withStates((states) => states.reshape(body, state, options));
}

/** Validates a recipe, given as an object or as pasted text. Throws `InvalidRecipeError`. */
export function parseRecipe(value: unknown): Recipe {
  return withStates((states) => states.parseRecipe(value));
}

/** A recipe as the value of `?maple-mock=`. */
export function encodeRecipe(recipe: Recipe): string {
  return withStates((states) => states.encodeRecipe(recipe));
}

/** Reads the value of `?maple-mock=`. Throws `InvalidRecipeError`. */
export function decodeRecipe(value: string): Recipe {
  return withStates((states) => states.decodeRecipe(value));
}

/** An address with this recipe in it, or with none. The rest of it is kept byte for byte. */
export function linkRecipe(url: string | URL, recipe: Recipe | undefined): string {
  return withStates((states) => states.linkRecipe(url, recipe));
}

/** An address with the id of a recipe that the route has stored, in place of any recipe. */
export function linkRecipeId(url: string | URL, id: string): string {
  return withStates((states) => states.linkRecipeId(url, id));
}

/** The recipe in an address; with none given, the page's link's or else the tab's. Throws `InvalidRecipeError`. */
export function readRecipe(url?: string | URL): Recipe | undefined {
  return withStates((states) => states.readRecipe(url));
}

/** The recipe in force on this page's route. */
export function activeRecipe(): Recipe | undefined {
  return installed()?.current();
}

/** Every flag that has been evaluated or offered, with its real value. */
export function seenFlags(): SeenFlag[] {
  return installed()?.flags() ?? withStates((states) => states.seenFlags());
}
