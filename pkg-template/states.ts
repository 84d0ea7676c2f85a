// The states module. It keeps nothing between calls, so after a trap a new instance is all it needs.
import { bytes, type Exports, instantiate } from "./generated/states.js";
import { compile } from "./wasm.js";

let compiled: WebAssembly.Module | undefined;
let alive: Exports | undefined;

/** Calls into the states module, starting it on first use. */
export function withStates<T>(call: (states: Exports) => unknown): T {
  alive ??= instantiate((compiled ??= compile(bytes)));
  try {
    return call(alive) as T;
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError) alive = undefined;
    throw error;
  }
}

/** What the page module calls. */
export function serve(order: string, body: Uint8Array, recording: Uint8Array): unknown {
  return withStates((states) => states.serve(order, body, recording));
}
