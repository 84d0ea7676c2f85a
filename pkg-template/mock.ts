// The mock module: all that a recipe needs, and the functions that a host calls by itself.
import * as mock from "./generated/mock.js";
import { starter } from "./wasm.js";

export const startMock = /* @__PURE__ */ starter(mock);

let alive: mock.Exports | undefined;

/** Calls into an instance that keeps nothing between calls, so that a trap there costs the page nothing. */
export function withStates<T>(call: (states: mock.Exports) => unknown): T {
  try {
    return call((alive ??= startMock())) as T;
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError) alive = undefined;
    throw error;
  }
}
