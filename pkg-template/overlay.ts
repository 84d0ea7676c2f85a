// The box and the banner. Importing this costs only its bytes: the module is compiled on first use.
import { bytes, instantiate, type Exports } from "./generated/overlay.js";
import type { MockHandle } from "./handle.js";
import { compile } from "./wasm.js";

let compiled: WebAssembly.Module | undefined;

/** A fresh instance of the overlay module. */
export function startOverlayModule(): Exports {
  return instantiate((compiled ??= compile(bytes)));
}

/** Draws whatever the page has to show, until `unmount`. Throws where WebAssembly is refused. */
export function mountOverlay(handle: MockHandle): { toggle(): void; unmount(): void } {
  const overlay = new (startOverlayModule().Overlay)(handle);
  return { toggle: () => overlay.toggle(), unmount: () => overlay.free() };
}
