// The box and the banner. Importing this costs only its bytes: the module is compiled on first use.
import * as generated from "../generated/overlay.js";
import type { MockHandle } from "../page/handle.js";
import { Restartable } from "./restart.js";

type Exports = generated.Exports;

/** A fresh instance of the overlay module. */
export const startOverlayModule = () => new Restartable(generated).call((exports) => exports);

export const loadPlanner = () => import("./planner.js");

export interface MountedOverlay {
  open(): void;
  toggle(): void;
  unmount(): void;
}

// Kept on the handle, so that a page has one overlay however many copies of this module mount it.
const SHARED = Symbol.for("@maple-kit/mock.overlay");
type Shared = { [SHARED]?: { overlay: InstanceType<Exports["Overlay"]>; users: Set<MountedOverlay> } };

/** Draws whatever the page has to show, until everyone has unmounted. Throws where WebAssembly is refused. */
export function mountOverlay(handle: MockHandle & Shared): MountedOverlay {
  // Playwright's pictures are of the page alone.
  if (Symbol.for("@maple-kit/mock.unseen") in globalThis) return { open() {}, toggle() {}, unmount() {} };
  const { overlay, users } = (handle[SHARED] ??= {
    overlay: new (startOverlayModule().Overlay)(handle, loadPlanner),
    users: new Set(),
  });
  const mounted = {
    open: () => overlay.open(),
    toggle: () => overlay.toggle(),
    unmount() {
      if (!users.delete(mounted) || users.size > 0) return;
      handle[SHARED] = undefined;
      overlay.free();
    },
  };
  users.add(mounted);
  return mounted;
}
