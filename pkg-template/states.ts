// The functions that a host calls by itself, such as `reshape`.
import { type Exports, startPage } from "./page.js";

let alive: Exports | undefined;

/** Calls into an instance that keeps nothing between calls, so that a trap there costs the page nothing. */
export function withStates<T>(call: (states: Exports) => unknown): T {
  try {
    return call((alive ??= startPage())) as T;
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError) alive = undefined;
    throw error;
  }
}
