import { lasting, run } from "./backend.js";
import type { Exports } from "./generated/server.js";
import type { Recipe } from "./generated/types.js";

export interface BuiltInStore {
  name: string;
  put(recipe: Recipe, terms: { expiresAt: Date }): Promise<string>;
  get(id: string): Promise<Recipe | null>;
}

/** One of the module's stores, as a connector. */
export function connector(
  name: string,
  make: (stores: Exports["Store"]) => Exports["Store"]["prototype"],
): BuiltInStore {
  const store = lasting((server) => make(server.Store));
  return {
    name,
    put: (recipe, terms) => run(() => store().put(recipe, terms)),
    get: (id) => run(() => store().get(id)),
  };
}
