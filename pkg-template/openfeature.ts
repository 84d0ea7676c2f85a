// OpenFeature, on the web and on a server. Providers are typed by their form, so neither SDK is imported.
import { source, withFlags } from "./wasm/flags.js";
import type { Recipe, SeenFlag } from "./generated/types.js";
import { installed } from "./page/installed.js";
import type { FlagSource } from "./page/options.js";

type Callable = (...args: unknown[]) => unknown;
type Handler = (details?: { flagsChanged?: string[] }) => unknown;
type Resolver = `resolve${"Boolean" | "String" | "Number" | "Object"}Evaluation`;

/** A web or a server provider. */
export type FlagProvider = { metadata: { name: string } } & Record<Resolver, (...args: never[]) => unknown>;

export interface MockFlagsOptions {
  /** The recipe for an evaluation; by default the page's. A promise is for server providers only. */
  recipe?: () => Recipe | undefined | Promise<Recipe | undefined>;
  /** The values that the box offers for a flag, by its key. */
  variants?: Record<string, unknown[]>;
  /** Told the key of each flag that is evaluated, as `recordFlagUse` needs to be. */
  onEvaluate?: (key: string) => void;
}

const CHANGED = "PROVIDER_CONFIGURATION_CHANGED";

const isPromise = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as PromiseLike<unknown> | undefined)?.then === "function";

/** `target` with other members. Its own methods run on itself, where their private fields are. */
function overlaid<T extends object>(target: T, members: Record<string, unknown>): T {
  return new Proxy(Object.create(target) as T, {
    get(_, name) {
      const member: unknown = Reflect.get(Object.hasOwn(members, name) ? members : target, name);
      return typeof member === "function" && name !== "constructor" ? member.bind(target) : member;
    },
    set: (_, name, value) => Reflect.set(target, name, value),
  });
}

/** A provider that answers the flags which the recipe names, and leaves all else to `provider`. */
export function withMockFlags<Provider extends FlagProvider>(
  provider: Provider,
  { recipe = () => installed()?.current(), variants, onEvaluate }: MockFlagsOptions = {},
): Provider {
  const members: Record<string, unknown> = {};
  for (const type of ["Boolean", "String", "Number", "Object"] as const) {
    const name: Resolver = `resolve${type}Evaluation`;
    members[name] = (key: string, fallback: unknown, ...rest: unknown[]) => {
      onEvaluate?.(key);
      // A provider may fail for a flag that exists only in the recipe.
      const answer = (mock: unknown, real: unknown, failure?: { error: unknown }) => {
        const mocked = withFlags((flags) =>
          flags.evaluate(key, type.toLowerCase(), fallback, real, mock, variants?.[key]),
        );
        if (failure && !mocked) throw failure.error;
        return mocked ?? real;
      };
      const resolve = (mock: unknown) => {
        const failed = (error: unknown) => answer(mock, undefined, { error });
        let real;
        try {
          real = (provider[name] as Callable)(key, fallback, ...rest);
        } catch (error) {
          return failed(error);
        }
        // The web SDK gets no value from a promise, so only the provider's own is kept one.
        return isPromise(real) ? real.then((details) => answer(mock, details), failed) : answer(mock, real);
      };
      const mock = recipe();
      return isPromise(mock) ? mock.then(resolve) : resolve(mock);
    };
  }
  const { events } = provider as { events?: Record<"addHandler" | "removeHandler", Callable> };
  if (events) {
    const filters = new WeakMap<Handler, Handler>();
    const filtered = (event: string, handler: Handler) => {
      if (event !== CHANGED) return handler;
      const filter: Handler = (details) => {
        if (!details?.flagsChanged) return handler(details);
        const { flagsChanged: all } = details;
        const mock = recipe();
        // A recipe that has to be waited for is one request's, and a change is news to all of them.
        if (isPromise(mock)) mock.then(undefined, () => undefined);
        const flagsChanged = withFlags<string[] | null>((flags) => flags.unnamed(all, mock), all);
        return flagsChanged && handler({ ...details, flagsChanged });
      };
      return filters.get(handler) ?? filters.set(handler, filter).get(handler);
    };
    members.events = overlaid(events, {
      addHandler: (event: string, handler: Handler) => events.addHandler(event, filtered(event, handler)),
      removeHandler: (event: string, handler: Handler) => events.removeHandler(event, filtered(event, handler)),
    });
  }
  return overlaid(provider, members);
}

/** Every flag that has been evaluated or offered, with its real value. */
export function seenFlags(): SeenFlag[] {
  return installed()?.flags() ?? withFlags((flags) => flags.seenFlags(), []);
}

/** A source for `installMock({ flags })`, which answers OFREP evaluations under `baseUrl`, or anywhere. */
export function ofrepFlags({ baseUrl }: { baseUrl?: string } = {}): FlagSource {
  if (typeof document !== "undefined") withFlags((flags) => flags.offerKept());
  return source("ofrep", baseUrl);
}
