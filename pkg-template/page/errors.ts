import type { RecipeIssue } from "../generated/types.js";

/** A recipe that cannot be read, with every problem in it. */
export class InvalidRecipeError extends Error {
  override readonly name = "InvalidRecipeError";
  readonly issues: RecipeIssue[] = [];

  // By name, since any of the wasm modules, of any copy of the package, may have made it.
  static override [Symbol.hasInstance](error: unknown): error is InvalidRecipeError {
    return (error as Error | undefined)?.name === "InvalidRecipeError";
  }
}
