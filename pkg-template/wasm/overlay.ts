// The box and the banner. Importing this costs only its bytes: the module is compiled on first use.
import { alert } from "../page/alert.js";
import type { MockHandle } from "../page/handle.js";
import { loadPlanner, Revived } from "./revived.js";

export interface MountedOverlay {
  open(): void;
  toggle(): void;
  unmount(): void;
}

// Kept on the handle, so that a page has one overlay however many copies of this module mount it.
const SHARED = Symbol.for("@maple-kit/mock.overlay");
type Shared = { [SHARED]?: { overlay: MountedOverlay; users: Set<MountedOverlay> } };

/** Draws whatever the page has to show, until everyone has unmounted. Throws where WebAssembly is refused. */
export function mountOverlay(handle: MockHandle & Shared): MountedOverlay {
  // Playwright's pictures are of the page alone.
  if (Symbol.for("@maple-kit/mock.unseen") in globalThis) return { open() {}, toggle() {}, unmount() {} };
  const { overlay, users } = (handle[SHARED] ??= { overlay: draw(handle), users: new Set() });
  const mounted = {
    ...overlay,
    unmount() {
      if (!users.delete(mounted) || users.size > 0) return;
      handle[SHARED] = undefined;
      overlay.unmount();
    },
  };
  users.add(mounted);
  return mounted;
}

function draw(handle: MockHandle): MountedOverlay {
  // A trapped instance cannot clean up after itself, so its element is made and removed here.
  let element: Element | undefined;
  let stopWarning: (() => void) | undefined;
  const overlay = new Revived(
    handle,
    ({ Overlay }) => {
      element?.remove();
      element = document.createElement("maple-mock");
      return new Overlay(element, handle, loadPlanner, !(Symbol.for("@maple-kit/mock.driven") in globalThis));
    },
    (isAlive) => {
      if (isAlive) return;
      element?.remove();
      stopWarning = warnWithoutWasm(handle);
    },
  );
  try {
    overlay.start();
  } catch (error) {
    element?.remove();
    throw error;
  }
  return {
    open: () => overlay.use((overlay) => overlay.open()),
    toggle: () => overlay.use((overlay) => overlay.toggle()),
    unmount() {
      overlay.stop();
      element?.remove();
      stopWarning?.();
    },
  };
}

/** Stands in for an overlay that cannot run: a mock gets an alert, and a write that would wait for ever fails. */
function warnWithoutWasm(handle: MockHandle): () => void {
  let shown: Element | undefined;
  function look() {
    const { recipe, guarding, questions } = handle.snapshot();
    for (const { id } of questions) handle.answer(id, false);
    if ((recipe || guarding) && !shown?.isConnected) {
      const message =
        "This page may show mocked data, and writes of it are blocked. The box has failed: reload the page.";
      shown = alert(message, () => handle.turnOff());
    }
  }
  look();
  const unsubscribe = handle.subscribe(look);
  return () => {
    unsubscribe();
    shown?.remove();
  };
}
