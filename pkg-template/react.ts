"use client";
// React's view of the mock. It finds the installation rather than importing it, and fetches the
// overlay module only where there is one, so it may stay in a production build.
import * as React from "react";
import type { MockClient } from "./client.js";
import type { MockClientState } from "./generated/types.js";
import { installed } from "./page/installed.js";
import type { MountedOverlay } from "./wasm/overlay.js";

/** The client's actions, and its current state. */
export type Mock = Omit<MockClient, "start" | "getState" | "subscribe"> & { state: MockClientState };

const listeners = new Set<() => void>();
let current: Mock | undefined;
let connecting: Promise<void> | undefined;

// One client for the page's life, so that components share a draft and it outlasts their mounting.
async function connect() {
  const client = (await import("./client.js")).createMockClient();
  client.subscribe(() => {
    const state = client.getState();
    current = state && { ...client, state };
    for (const listener of listeners) listener();
  });
  client.start();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  if (installed()) connecting ??= connect().catch(reportError);
  return () => void listeners.delete(listener);
}

/** The mock's state and actions. Undefined on a server, where the mock is not installed, and until it has loaded. */
export function useMock(): Mock | undefined {
  if (!React.useSyncExternalStore) throw new Error(`useMock needs React 18 or later, and this is ${React.version}.`);
  return React.useSyncExternalStore(
    subscribe,
    () => current,
    () => undefined,
  );
}

export interface MapleMockProps {
  /** Opens the box when the component mounts. */
  defaultOpen?: boolean;
}

/** Has the box ready before the first `m`. It renders nothing into React's tree. */
export function MapleMock({ defaultOpen = false }: MapleMockProps): null {
  const opens = React.useRef(defaultOpen);
  React.useEffect(() => {
    const handle = installed();
    if (!handle) return;
    let wanted = true;
    let overlay: MountedOverlay | undefined;
    import("./wasm/overlay.js")
      .then(({ mountOverlay }) => {
        if (wanted) overlay = mountOverlay(handle);
        if (opens.current) overlay?.open();
      })
      .catch(reportError);
    return () => {
      wanted = false;
      overlay?.unmount();
    };
  }, []);
  return null;
}
