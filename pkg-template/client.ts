// The box's model with nothing drawn, for a host that wants controls of its own.
import type { Exports } from "./generated/overlay.js";
import type { MockClientState, MockModifier, State } from "./generated/types.js";
import type { MockHandle } from "./handle.js";
import { installed } from "./installed.js";
import { startOverlayModule } from "./overlay.js";

export type { MockBanner, MockClientState, MockField, MockModifier, MockQuestion, MockRow } from "./generated/types.js";

export interface MockClientOptions {
  /** By default, the handle that the installation left on the page. */
  handle?: MockHandle;
}

export type MockClient = ReturnType<typeof createMockClient>;

/** A controller for the page's mock. It touches nothing until `start()`, so a server may create one. */
export function createMockClient(options: MockClientOptions = {}) {
  const listeners = new Set<() => void>();
  let model: InstanceType<Exports["Model"]> | undefined;
  let state: MockClientState | undefined;

  function publish() {
    state = model?.state() as MockClientState | undefined;
    // Listeners run once the module has returned, so they may throw, act or stop.
    for (const listener of listeners) queueMicrotask(() => listeners.has(listener) && listener());
  }

  function stop() {
    model?.free();
    model = undefined;
    publish();
  }

  function send(action: string, ...args: unknown[]) {
    if (!model) throw new Error("The mock client is not started: call start() on a page that has installed the mock");
    model.send(action, args);
  }

  return {
    /** Follows the page's installation, if it has one. Returns the way to stop. */
    start(): () => void {
      const handle = options.handle ?? installed();
      if (handle) model ??= new (startOverlayModule().Model)(handle, publish);
      publish();
      return stop;
    },
    /** The same object until something changes; undefined unless started on a page with a mock installed. */
    getState: () => state,
    /** Returns the way to unsubscribe. */
    subscribe(listener: () => void): () => void {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    open: () => send("open"),
    close: () => send("close"),
    toggle: () => send("toggle"),
    setFilter: (filter: string) => send("setFilter", filter),
    /** Sets a call's state in the draft, by a row's id or by a key. Null is Real. */
    pick: (call: number | string, to: State | null) => send("pick", call, to),
    /** Sets a modifier as a person would type it: `300`, `"page=2"`, or `""` for none. */
    modify: (row: number, name: MockModifier, value: string | number) => send("modify", row, name, String(value)),
    /** Lists a row's call once more, for another query or origin. */
    repeat: (row: number) => send("repeat", row),
    /** Folds a row's details out or away. While they are out and the box is open, it has its comparison. */
    toggleDetails: (row: number) => send("toggleDetails", row),
    setEverywhere: (everywhere: boolean) => send("setEverywhere", everywhere),
    /** Reloads the page into the draft. */
    apply: () => send("apply"),
    turnOff: () => send("turnOff"),
    copyLink: () => send("copyLink"),
    copyRecipe: () => send("copyRecipe"),
    /** Tries again to load a short link that failed. */
    retry: () => send("retry"),
    release: () => send("release"),
    answer: (question: number, sendIt: boolean) => send("answer", question, sendIt),
    dismiss: () => send("dismiss"),
  };
}
