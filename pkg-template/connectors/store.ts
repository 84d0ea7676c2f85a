import { guard, lasting, run } from "../wasm/server.js";
import type { Exports } from "../generated/server.js";
import type { Recipe } from "../generated/types.js";

export interface BuiltInStore {
  name: string;
  put(recipe: Recipe, terms: { expiresAt: Date }): Promise<string>;
  get(id: string): Promise<Recipe | null>;
}

/** One of the module's stores, as a connector. @internal */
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

/** The connector that the function `maker` stands for. `lent` is what it keeps its data in. */
export function builtIn<T>(name: string, maker: string, options: object, lent?: object, more: string[] = []): T {
  const call =
    (method: string) =>
    (...args: unknown[]) =>
      run((server) => server.callBuiltIn(maker, options, lent, method, args));
  const methods = [...(guard((server) => server.checkBuiltIn(maker, options)) as string[]), ...more];
  return { name, ...Object.fromEntries(methods.map((method) => [method, call(method)])) } as T;
}
