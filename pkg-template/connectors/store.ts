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
  make: (stores: Exports["Recipes"]) => Exports["Recipes"]["prototype"],
): BuiltInStore {
  const store = lasting((server) => make(server.Recipes));
  return {
    name,
    put: (recipe, terms) => run(() => store().put(recipe, terms)),
    get: (id) => run(() => store().get(id)),
  };
}

/** How the package made a connector. From this the module makes it again, and calls it without leaving wasm. */
interface Origin {
  maker: string;
  options?: object;
  /** What it keeps its data in: Node's machine, or a `Map`. */
  storage?: object;
}

/** A connector with these members and methods, which says where it came from. @internal */
export function assemble<T>(
  members: object,
  origin: Origin,
  names: string[],
  call: (server: Exports, method: string, args: unknown[]) => Promise<unknown>,
): T {
  const method =
    (name: string) =>
    (...args: unknown[]) =>
      run((server) => call(server, name, args));
  const methods = Object.fromEntries(names.map((name) => [name, method(name)]));
  return Object.defineProperty({ ...members, ...methods }, "madeBy", { value: { ...origin, methods } }) as T;
}

/** The connector that the function `maker` stands for. */
export function builtIn<T>(name: string, maker: string, options: object, storage?: object): T {
  const origin = { maker, options, storage };
  const names = guard((server) => server.checkBuiltIn(origin)) as string[];
  return assemble({ name }, origin, names, (server, method, args) => server.callBuiltIn(origin, method, args));
}
