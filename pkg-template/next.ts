// What Next is doing at this moment. It keeps that in two AsyncLocalStorages, which are found on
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

interface Storage<Store> {
  getStore(): Store | undefined;
}
type Work = { page: string };
type Unit = { type: string; phase: string; url?: { search: string } };

const PATCHED = Symbol.for("next-patch");
let units: Storage<Unit> | undefined;
let works: Storage<Work> | undefined;

/** Its symbol ends in Next's version. */
function find<Store>(name: string): Storage<Store> | undefined {
  const key = Object.getOwnPropertySymbols(globalThis).find((key) => key.description?.startsWith(`@next/${name}@`));
  return key && Reflect.get(globalThis, key);
}

export function moment(): Moment {
  // Next sets this as it patches `fetch`, before it runs a page or a handler.
  if (!(PATCHED in globalThis)) return { place: "request" };
  units ??= find("work-unit-async-storage");
  works ??= find("work-async-storage");
  if (!units) return { place: "unknown" };
  const unit = units.getStore();
  if (!unit) return { place: "request" };
  if (unit.type.startsWith("prerender")) return { place: "prerender", leavesHoles: unit.type !== "prerender-legacy" };
  if (unit.type !== "request") return { place: "cache" };
  const isAction = unit.phase !== "render" && !works?.getStore()?.page.endsWith("/route");
  return { place: isAction ? "action" : "request", request: unit, search: unit.url?.search };
}
