// The box's model with nothing drawn, for a host that wants controls of its own.
import type { Exports } from "./generated/overlay.js";
import type { MockClientState, MockList, MockModifier, State } from "./generated/types.js";
import type { MockHandle } from "./page/handle.js";
import { installed } from "./page/installed.js";
import { loadPlanner, Revived } from "./wasm/revived.js";

export type {
  MockBanner,
  MockClientState,
  MockComment,
  MockField,
  MockLayerRow,
  MockModifier,
  MockPlan,
  MockQuestion,
  MockRow,
  PlanReading,
} from "./generated/types.js";

export { readPlan } from "./wasm/planner.js";

export interface MockClientOptions {
  /** By default, the handle that the installation left on the page. */
  handle?: MockHandle;
}

export type MockClient = ReturnType<typeof createMockClient>;

/** `Arguments` in src/overlay/model.rs. */
interface Arguments {
  id?: number;
  name?: string;
  value?: string;
  on?: boolean;
}

/** A controller for the page's mock. It touches nothing until `start()`, so a server may create one. */
export function createMockClient(options: MockClientOptions = {}) {
  const listeners = new Set<() => void>();
  let model: Revived<InstanceType<Exports["Model"]>> | undefined;
  let state: MockClientState | undefined;

  function publish() {
    state = undefined;
    // Listeners run once the module has returned, so they may throw, act or stop.
    for (const listener of listeners) queueMicrotask(() => listeners.has(listener) && listener());
  }

  function stop() {
    model?.stop();
    model = undefined;
    publish();
  }

  function started() {
    if (model) return model;
    throw new Error("The mock client is not started: call start() on a page that has installed the mock");
  }

  const send = (action: string, args: Arguments = {}): void => started().use((model) => model.send(action, args));

  return {
    /** Follows the page's installation, if it has one. Returns the way to stop. */
    start(): () => void {
      const handle = options.handle ?? installed();
      if (handle) model ??= new Revived(handle, ({ Model }) => new Model(handle, loadPlanner, publish), publish);
      model?.start();
      publish();
      return stop;
    },
    /** The same object until something changes; undefined unless started on a page with a mock installed. */
    getState: () => (state ??= model?.use((model) => model.state() as MockClientState)),
    /** Returns the way to unsubscribe. */
    subscribe(listener: () => void): () => void {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    open: () => send("open"),
    close: () => send("close"),
    toggle: () => send("toggle"),
    /** Closes the innermost thing that is open: a search or the comments, and last the box. */
    escape: () => send("escape"),
    /** Sets the field: a sentence, which is planned once typing pauses, or a filter. */
    setFilter: (filter: string) => send("setFilter", { value: filter }),
    /** Plans the sentence now. */
    plan: () => send("plan"),
    /** Sets a call's state in the draft, by a row's id or by a key. Null is Real. */
    pick: (call: number | string, to: State | null) =>
      send("pick", { [typeof call === "string" ? "name" : "id"]: call, value: to === null ? undefined : String(to) }),
    /** Moves a row to its next state, or to the one before. */
    step: (row: number, by: 1 | -1 = 1) => send("step", { id: row, on: by > 0 }),
    /** Sets a modifier as a person would type it: `300`, `"page=2"`, or `""` for none. */
    modify: (row: number, name: MockModifier, value: string | number) =>
      send("modify", { id: row, name, value: String(value) }),
    /** Lists a row's call once more, for another query or origin. */
    repeat: (row: number) => send("repeat", { id: row }),
    /** Folds a row's details out or away. While they are out and the box is open, it has its comparison. */
    toggleDetails: (row: number) => send("toggleDetails", { id: row }),
    /** Folds a list out or away. Of the calls, only the background folds. */
    unfold: (list: MockList) => send("unfold", { name: list }),
    showMore: (list: MockList) => send("showMore", { name: list }),
    /** Opens "Search all" on a list. Null cancels it. */
    search: (list: "calls" | "flags" | null) => send("search", { name: list ?? undefined }),
    setSearch: (text: string) => send("setSearch", { value: text }),
    /** Null is the real role. */
    setRole: (role: string | null) => send("setRole", { value: JSON.stringify(role ?? undefined) }),
    /** Null is what the reviewer really has. */
    setPermission: (name: string, granted: boolean | null) =>
      send("setPermission", { name, value: JSON.stringify(granted ?? undefined) }),
    /** Sets a flag to any JSON value. Undefined is its real one. */
    setFlag: (key: string, value: unknown) => send("setFlag", { name: key, value: JSON.stringify(value) }),
    /** Sets a flag as a person would type it. */
    typeFlag: (key: string, text: string) => send("typeFlag", { name: key, value: text }),
    setEverywhere: (everywhere: boolean) => send("setEverywhere", { on: !!everywhere }),
    /** Puts the draft in force. It reloads the page if that has an answer which the draft changes. */
    apply: () => send("apply"),
    /** Puts the draft in force without a reload, if `canApplyInPlace`. */
    applyInPlace: () => send("applyInPlace"),
    turnOff: () => send("turnOff"),
    copyLink: () => send("copyLink"),
    copyRecipe: () => send("copyRecipe"),
    /** Replaces the draft with a recipe or a link: by default, the clipboard's. */
    paste: (text?: string) => send("paste", { value: text }),
    /** Showing the comments loads them, which `sendComment` waits for. */
    showComments: (shown: boolean) => send("showComments", { on: !!shown }),
    setComment: (text: string) => send("setComment", { value: text }),
    /** Gives the comment a screenshot. Null takes it away. */
    attach: (image: Blob | null): void => started().use((model) => model.attach(image)),
    sendComment: () => send("sendComment"),
    resolve: (comment: string) => send("resolve", { name: comment }),
    reopen: (comment: string) => send("reopen", { name: comment }),
    replay: (comment: string) => send("replay", { name: comment }),
    /** Tries again to load a short link that failed. */
    retry: () => send("retry"),
    release: () => send("release"),
    /** Ticks a row of the question, or leaves it out of the answer. */
    choose: (row: number, chosen: boolean) => send("choose", { id: row, on: !!chosen }),
    /** Ticks "Don't ask again" for the next answer. */
    setRemember: (remember: boolean) => send("setRemember", { on: !!remember }),
    /** Sends or blocks the question's chosen rows, or says that they only read. */
    answer: (question: number, sendIt: boolean | "reads") =>
      send("answer", { id: question, on: !!sendIt, value: String(sendIt) }),
    /** Takes back one of the `standing` answers. */
    takeBack: (name: string) => send("takeBack", { name }),
    dismiss: () => send("dismiss"),
  };
}
