// Starts the page module and guards every way into it. Rust reports an error by returning it, so
// whatever is really thrown out of wasm is a trap, after which a fresh instance takes over.
import { alert } from "./alert.js";
import * as page from "./generated/page.js";
import { type Starter, starter } from "./wasm.js";

type Exports = page.Exports;
type Mock = Starter<import("./generated/mock.js").Exports>;

type Callable = (...args: unknown[]) => unknown;

/** One call of a patched function. `result` is set once the call must not be made again. */
class Invocation {
  declare result?: unknown;

  constructor(
    readonly hook: number,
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

let fresh: Starter<Exports> = /* @__PURE__ */ starter(page);
let alive: Exports | undefined;

/** What the page module borrows. `kept` and `requests` are its own, and outlive a trap. */
export const host = {
  kept: {} as { disposed?: boolean },
  requests: new WeakMap(),
  alert,
  loadOverlay: () => import("./overlay.js"),
  mock: undefined as { start: Mock } | undefined,
  loadMock: () => import("./mock.js").then(({ startMock }) => void (host.mock = { start: startMock })),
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
        if (kept.disposed || !alive || only?.has(receiver) === false) return Reflect.apply(original, receiver, args);
        return host.invoke(new Invocation(hook, original, receiver, args));
      },
    });
  },

  invoke: (call: Invocation): unknown =>
    guard(
      (page) => page.enter(call.hook, call, false),
      () => ("result" in call ? call.result : guard((page) => page.enter(call.hook, call, true))),
    ),

  /** Starts the mock module in the page module's place. Throws, and changes nothing, if it cannot. */
  handOver(inventory: string | undefined, problems: string) {
    const { start } = host.mock as { start: Mock };
    const mock = start();
    [fresh, alive] = [start, mock];
    mock.start(host);
    guard(() => mock.takeOver(inventory, problems));
  },

  after(promise: PromiseLike<unknown>, id: number) {
    return promise.then(host.callback(id), host.callback(id, false));
  },

  afterText(promise: PromiseLike<string>, id: number) {
    return promise.then(host.callback(id, true, host.parseJson as Callable), host.callback(id, false));
  },

  callback(id: number, fulfilled = true, otherwise: Callable = (value) => value) {
    const owner = alive;
    return (value: unknown) => {
      const untouched = () => unwrap(fulfilled ? otherwise(value) : new Thrown(value));
      return owner === alive ? guard((page) => page.resume(id, fulfilled, value), untouched) : untouched();
    };
  },
};

function unwrap(value: unknown): unknown {
  if (value instanceof Thrown) throw value.error;
  return value;
}

/** The live instance. Throws where the page refuses or lacks WebAssembly. */
export function start(): Exports {
  if (!alive) {
    alive = fresh();
    alive.start(host);
  }
  return alive;
}

/** Calls into the page module. After a trap, gives what `otherwise` does, or throws the trap. */
export function guard<T>(call: (page: Exports) => unknown, otherwise?: () => unknown): T {
  const page = start();
  let value: unknown;
  try {
    value = call(page);
  } catch (trap) {
    // A nested call may have replaced this instance already.
    if (page === alive) {
      alive = undefined;
      start().recover(String(trap));
    }
    if (!otherwise) throw trap;
    return otherwise() as T;
  }
  return unwrap(value) as T;
}
