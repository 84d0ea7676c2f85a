// A flag provider for tests, and the checks that a provider passes if `withMockFlags` works on it.
import type { Recipe } from "../generated/types.js";
import { type FlagProvider, seenFlags, withMockFlags } from "../openfeature.js";

type Flags = Record<string, unknown>;
type Change = { flagsChanged?: string[] };
type Handler = (change?: Change) => unknown;
type Details<Value = unknown> = { value: Value; variant?: string; reason?: string; errorCode?: never };

const CHANGED = "PROVIDER_CONFIGURATION_CHANGED";

/** A provider over these values, for either SDK. `set` changes some of them and announces it. */
export function memoryFlagProvider(flags: Flags = {}) {
  const values = new Map(Object.entries(flags));
  const handlers = new Set<Handler>();
  // A server's SDK awaits what a page's takes as it is.
  const resolve = <Value>(key: string, fallback: Value) => {
    const value = values.get(key);
    const errorCode = !values.has(key) ? "FLAG_NOT_FOUND" : typeof value !== typeof fallback && "TYPE_MISMATCH";
    const details = errorCode ? { value: fallback, reason: "ERROR", errorCode } : { value, reason: "STATIC" };
    return details as Details<Value> & Promise<Details<Value>>;
  };
  return {
    metadata: { name: "memory" },
    resolveBooleanEvaluation: resolve<boolean>,
    resolveStringEvaluation: resolve<string>,
    resolveNumberEvaluation: resolve<number>,
    resolveObjectEvaluation: resolve,
    events: {
      addHandler: (event: string, handler: Handler) => void (event === CHANGED && handlers.add(handler)),
      removeHandler: (event: string, handler: Handler) => void (event === CHANGED && handlers.delete(handler)),
    } as never,
    set(changes: Flags): void {
      for (const [key, value] of Object.entries(changes)) values.set(key, value);
      for (const handler of [...handlers]) handler({ flagsChanged: Object.keys(changes) });
    },
  };
}

export interface FlagProviderContractOptions {
  name: string;
  /** Makes a provider that is ready and serves these values. */
  create(flags: Flags): FlagProviderUnderTest | Promise<FlagProviderUnderTest>;
}

export interface FlagProviderUnderTest {
  provider: FlagProvider;
  /** Changes values, and returns once the provider has announced it. Without it, changes are not checked. */
  set?(flags: Flags): unknown;
  cleanup?(): unknown;
}

/** Each type's real value, mocked value and default. */
const VALUES = {
  Boolean: [true, false, false],
  String: ["grid", "list", ""],
  Number: [3, 40, 0],
  Object: [{ columns: 2 }, { columns: 5 }, {}],
} as const;
type Type = keyof typeof VALUES;

const keyOf = (type: string) => `maple-contract-${type.toLowerCase()}`;
const quiet = { debug() {}, info() {}, warn() {}, error() {} };

/** Checks a provider under `withMockFlags`. Rejects, naming each promise that was broken. */
export async function runFlagProviderContract({ name, create }: FlagProviderContractOptions): Promise<void> {
  const types = Object.keys(VALUES) as Type[];
  const made = await create(Object.fromEntries(types.map((type) => [keyOf(type), VALUES[type][0]])));
  const broken: string[] = [];
  const check = (promise: string, got: unknown, expected: unknown) => {
    const [is, wanted] = [JSON.stringify(got), JSON.stringify(expected)];
    if (is !== wanted) broken.push(`${promise}: expected ${wanted}, got ${is}`);
  };
  const recipe: Recipe = { version: 2, calls: [] };
  const wrapped = withMockFlags(made.provider, { recipe: () => recipe });
  const evaluate = async (type: Type, flags: Flags, key = keyOf(type)): Promise<Details> => {
    recipe.flags = flags;
    const resolve = wrapped[`resolve${type}Evaluation`] as (...args: unknown[]) => Details;
    try {
      return await resolve(key, VALUES[type][2], {}, quiet);
    } catch (error) {
      return { value: String(error) };
    }
  };
  try {
    for (const type of types) {
      const [key, [real, mocked]] = [keyOf(type), VALUES[type]];
      check(`${key} keeps its real value when it is not named`, (await evaluate(type, {})).value, real);
      const { value, variant, reason } = await evaluate(type, { [key]: mocked });
      check(`${key} is answered when it is named`, [value, variant, reason], [mocked, "maple-mock", "STATIC"]);
      check(`${key} is listed with its real value`, seenFlags().find((flag) => flag.key === key)?.value, real);
      const { errorCode } = await evaluate(type, { [key]: type === "String" ? 1 : "text" });
      check(`${key} refuses a value of another type`, errorCode, "TYPE_MISMATCH");
    }
    const added = await evaluate("Boolean", { [keyOf("new")]: true }, keyOf("new"));
    check("a flag that only the recipe has is answered", added.value, true);
    if (made.set) {
      const heard: string[] = [];
      const { events } = wrapped as { events?: { addHandler(event: string, handler: Handler): void } };
      events?.addHandler(CHANGED, (change) => heard.push(...(change?.flagsChanged ?? [keyOf("String")])));
      recipe.flags = { [keyOf("Number")]: 40 };
      await made.set({ [keyOf("Number")]: 4, [keyOf("String")]: "table" });
      const told = ["Number", "String"].map((type) => heard.includes(keyOf(type)));
      check("a change is announced only for the flags that are not named", told, [false, true]);
    }
  } finally {
    await made.cleanup?.();
  }
  if (broken.length > 0) throw new Error(`${name} breaks the flag provider contract:\n- ${broken.join("\n- ")}`);
}
