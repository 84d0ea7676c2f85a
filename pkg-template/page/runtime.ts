// Starts the page module and guards every way into it. Rust reports an error by returning it, so
// whatever is really thrown out of wasm is a trap, after which a fresh instance takes over.
import { alert } from "./alert.js";
import * as generated from "../generated/page.js";
import { Restartable } from "../wasm/restart.js";

type Exports = generated.Exports;

type Callable = (...args: unknown[]) => unknown;

/** One call of a patched function. `result` is set once the call must not be made again. */
class Invocation {
  declare result?: unknown;

  constructor(
    readonly original: Callable,
    readonly receiver: unknown,
    readonly args: unknown[],
  ) {}

  arg(index: number) {
    return this.args[index];
  }

  pass() {
    return (this.result = Reflect.apply(this.original, this.receiver, this.args));
  }
}

class Thrown {
  constructor(readonly error: unknown) {}
}

const page = /* @__PURE__ */ new Restartable(generated);

/** What the page module borrows. `kept` and `requests` are its own, and outlive a trap. */
export const host = {
  kept: {} as { disposed?: boolean },
  requests: new WeakMap(),
  alert,
  loadOverlay: () => import("../wasm/overlay.js"),
  async fetchRules(url: string) {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`the route answered ${response.status}`);
    return ((await response.json()) as { identity: unknown }).identity ?? undefined;
  },
  nothing: () => undefined,
  parseJson: JSON.parse,
  thrown: (error: unknown) => new Thrown(error),

  defer() {
    let settlers;
    const promise = new Promise((resolve, reject) => (settlers = { resolve, reject }));
    return Object.assign({ promise }, settlers);
  },

  /** With `only`, a call on any other receiver goes straight to the original. */
  trampoline(hook: number, original: Callable, only?: WeakSet<object>): Callable {
    const { kept } = host;
    return new Proxy(original, {
      apply(_, receiver: object, args: unknown[]) {
        if (kept.disposed || !page.alive || only?.has(receiver) === false)
          return Reflect.apply(original, receiver, args);
        const call = new Invocation(original, receiver, args);
        return guard(
          (page) => page.enter(hook, call, false),
          () => ("result" in call ? call.result : guard((page) => page.enter(hook, call, true))),
        );
      },
    });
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
      const untouched = () => unwrap(fulfilled ? otherwise(value) : new Thrown(value));
      return owner === page.alive ? guard((page) => page.resume(id, fulfilled, value), untouched) : untouched();
    };
  },
};

function unwrap(value: unknown): unknown {
  if (value instanceof Thrown) throw value.error;
  return value;
}

/** Starts an instance if none is alive, and gives it the host. Throws where the page refuses or lacks WebAssembly. */
export function start(): void {
  page.call((exports) => exports.start(host));
}

/** Calls into the page module. After a trap, gives what `otherwise` does, or throws the trap. */
export function guard<T>(call: (page: Exports) => unknown, otherwise?: () => unknown): T {
  let value: unknown;
  try {
    value = page.call(call);
  } catch (trap) {
    // A nested call may have replaced this instance already.
    if (!page.alive) {
      start();
      page.call((exports) => exports.recover(String(trap)));
    }
    if (!otherwise) throw trap;
    return otherwise() as T;
  }
  return unwrap(value) as T;
}
