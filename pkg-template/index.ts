import type { BodyState, Recipe, ReshapeOptions, ReshapeResult } from "./generated/types.js";
import { installed } from "./installed.js";
import type { BuiltInCodec, TrpcOptions } from "./options.js";
import { guard } from "./runtime.js";
import { withStates } from "./states.js";

export { InvalidRecipeError } from "./errors.js";
export type * from "./generated/types.js";
export type { MockHandle } from "./handle.js";
export { installMock } from "./installation.js";
export type * from "./options.js";

export const restCodec = (): BuiltInCodec => ({ builtIn: "rest" });
export const graphqlCodec = (): BuiltInCodec => ({ builtIn: "graphql" });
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
  return guard((page) => page.parseRecipe(value));
}

/** A recipe as the value of `?maple-mock=`. */
export function encodeRecipe(recipe: Recipe): string {
  return guard((page) => page.encodeRecipe(recipe));
}

/** Reads the value of `?maple-mock=`. Throws `InvalidRecipeError`. */
export function decodeRecipe(value: string): Recipe {
  return guard((page) => page.decodeRecipe(value));
}

/** An address with this recipe in it, or with none. The rest of it is kept byte for byte. */
export function linkRecipe(url: string | URL, recipe: Recipe | undefined): string {
  return guard((page) => page.linkRecipe(url, recipe));
}

/** An address with the id of a recipe that the route has stored, in place of any recipe. */
export function linkRecipeId(url: string | URL, id: string): string {
  return guard((page) => page.linkRecipeId(url, id));
}

/** The recipe in an address; with none given, the page's link's or else the tab's. Throws `InvalidRecipeError`. */
export function readRecipe(url?: string | URL): Recipe | undefined {
  return guard((page) => page.readRecipe(url));
}

/** The recipe in force on this page's route. */
export function activeRecipe(): Recipe | undefined {
  return installed()?.current();
}
