import type { RecipeIssue } from "./generated/types.js";

/** A recipe that cannot be read, with every problem in it. */
export class InvalidRecipeError extends Error {
  override readonly name = "InvalidRecipeError";

  constructor(
    message: string,
    readonly issues: RecipeIssue[],
  ) {
    super(message);
  }
}
