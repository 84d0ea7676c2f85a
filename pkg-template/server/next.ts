// What Next is doing at this moment. It keeps that in an AsyncLocalStorage, which is found on
// `globalThis` so that no other host needs Next installed.

/** Where a call is made. `unknown` is under a Next that does not say. */
export type Place = "request" | "action" | "prerender" | "cache" | "unknown";

export interface Moment {
  place: Place;
  /** The same object throughout one request. */
  request?: object;
  /** That request's query string. */
  search?: string;
  /** Whether a prerender leaves a hole for whatever is still waiting when it ends. */
  leavesHoles?: boolean;
}

export interface NextStorage<Store = unknown> {
  getStore(): Store | undefined;
}
type Unit = { type: string; phase: string; url?: { search: string } };
/** Next's own `fetch` has this. */
type Patched = { __nextGetStaticStore?: () => NextStorage<{ page: string }> };

/** Next sets this as it patches `fetch`. */
const PATCHED = Symbol.for("next-patch");
/** Next's symbol has its version after this. */
const UNITS = "@next/work-unit-async-storage@";
let units: NextStorage<Unit> | undefined;

/** Puts an older Next's storage where a newer one keeps its own. */
export function shareStorage(storage: NextStorage): void {
  Reflect.set(globalThis, Symbol.for(`${UNITS}given`), storage);
}

function findStorage(): NextStorage<Unit> | undefined {
  const key = Object.getOwnPropertySymbols(globalThis).find((key) => key.description?.startsWith(UNITS));
  return key && Reflect.get(globalThis, key);
}

export function moment(): Moment {
  const works = (fetch as Patched).__nextGetStaticStore;
  units ??= findStorage();
  if (!units) return { place: works || PATCHED in globalThis ? "unknown" : "request" };
  const unit = units.getStore();
  if (!unit) return { place: "request" };
  if (unit.type.startsWith("prerender")) return { place: "prerender", leavesHoles: unit.type !== "prerender-legacy" };
  if (unit.type !== "request") return { place: "cache" };
  const isAction = unit.phase !== "render" && !works?.().getStore()?.page.endsWith("/route");
  return { place: isAction ? "action" : "request", request: unit, search: unit.url?.search };
}
