// Starts the page module and guards every way into it. After a trap, a fresh instance takes over.
import * as generated from "../generated/page.js";
import { Restartable } from "../wasm/restart.js";
import { alert } from "./alert.js";
import type { MockHandle } from "./handle.js";

type Callable = (...args: unknown[]) => unknown;

/** One call of a patched function. `result` is set once the call must not be made again. */
class Invocation {
  declare result?: unknown;

  constructor(
    readonly original: Callable,
    readonly receiver: unknown,
    readonly args: unknown[],
    /** The class that is being constructed, if this is a `new`. */
    readonly constructed?: Callable,
  ) {}

  arg(index: number) {
    return this.args[index];
  }

  pass() {
    const { original, receiver, args, constructed } = this;
    this.result = constructed
      ? Reflect.construct(original, args, constructed)
      : Reflect.apply(original, receiver, args);
    return this.result;
  }
}

/** What outlives a trap. src/page/kept.rs has the rest of its members, and says what each is for. */
class Kept {
  disposed = false;
  readonly groups = new Set<number>();
  readonly functions = new Map<number, Callable>();
  readonly patches: object[] = [];
  readonly marked = new WeakSet();
  readonly pending = new Set<Callable>();
  readonly responses = new WeakMap();
  readonly subscribers = new Set<Callable>();
  readonly shapes = new Map<string, object>();
}

const page = /* @__PURE__ */ new Restartable(generated);
const nothing = () => undefined;

/** What the page module borrows. */
export const host = {
  kept: undefined as unknown as Kept,
  /** The notes on each XMLHttpRequest, which outlive an installation. */
  requests: new WeakMap(),
  nothing,
  parseJson: JSON.parse,
  alert: (message: string, handle: MockHandle) => alert(message, handle.turnOff),
  loadOverlay: (loaded: Callable, failed: Callable) => import("../wasm/overlay.js").then(loaded, failed),

  async fetchRules(url: string) {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`the route answered ${response.status}`);
    return ((await response.json()) as { identity: unknown }).identity ?? undefined;
  },

  disarm(event: Event) {
    const inert = { value: nothing, writable: true };
    Object.defineProperties(event, { preventDefault: inert, returnValue: inert });
  },

  defer() {
    let settlers;
    const promise = new Promise((resolve, reject) => (settlers = { resolve, reject }));
    return Object.assign({ promise }, settlers);
  },

  /** A function or a constructor that enters a hook. With `only`, a call on any other receiver goes straight on. */
  trampoline(hook: number, original: Callable, only?: WeakSet<object>): Callable {
    const { kept } = host;
    const enter = (call: Invocation) =>
      kept.disposed || !page.alive || only?.has(call.receiver as object) === false
        ? call.pass()
        : guard(
            (exports) => exports.enter(hook, call, false),
            () => ("result" in call ? call.result : guard((exports) => exports.enter(hook, call, true))),
          );
    const proxy: Callable = new Proxy(original, {
      apply: (_, receiver, args) => enter(new Invocation(original, receiver, args)),
      construct: (_, args, target) =>
        enter(new Invocation(original, undefined, args, target === proxy ? original : (target as Callable))) as object,
    });
    return proxy;
  },

  after(promise: PromiseLike<unknown>, id: number) {
    return promise.then(host.callback(id), host.callback(id, false));
  },

  afterText(promise: PromiseLike<string>, id: number) {
    return promise.then(host.callback(id, true, host.parseJson as Callable), host.callback(id, false));
  },

  callback(id: number, fulfilled = true, otherwise: Callable = (value) => value) {
    const owner = page.alive;
    return (value: unknown) => {
      const untouched = () => {
        if (!fulfilled) throw value;
        return otherwise(value);
      };
      return owner === page.alive ? guard((exports) => exports.resume(id, fulfilled, value), untouched) : untouched();
    };
  },
};

/** Readies the module for a new installation. Throws where the page refuses or lacks WebAssembly. */
export function start(): void {
  host.kept = new Kept();
  page.call((exports) => exports.start(host));
}

/** Calls into the page module. After a trap, gives what `otherwise` does, or throws the trap. */
export function guard<T>(call: (exports: generated.Exports) => unknown, otherwise?: () => unknown): T {
  try {
    return page.call(call) as T;
  } catch (error) {
    if (error !== page.lastTrap) throw error;
    // A nested call may have replaced this instance already.
    if (!page.alive) {
      page.call((exports) => {
        exports.start(host);
        exports.recover(String(error));
      });
    }
    if (!otherwise) throw error;
    return otherwise() as T;
  }
}
