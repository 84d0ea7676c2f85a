// The one rule for a trap, in every module: an instance out of which anything was thrown is never entered again, and
// the next call starts a fresh one.
//
// Rust returns its errors, and the glue throws them once the instance has returned. So whatever passes through the
// instance's own exports is a trap, be it in a call of ours, a listener or a future.
import { compile, type Inlined } from "./inlined.js";

type Export = (...args: unknown[]) => unknown;
type Instance = new (module: WebAssembly.Module, imports: WebAssembly.Imports) => WebAssembly.Instance;

/** What the build writes for a module. */
export interface Generated<Exports> {
  bytes: Inlined;
  /** The glue's name for each export whose name was shortened. */
  longNames: Record<string, string>;
  instantiate(module: WebAssembly.Module, Instance: Instance): Exports;
}

const compiled = new WeakMap<Inlined, WebAssembly.Module>();

/** Compiles a module, once. Throws where the page refuses or lacks WebAssembly. */
export function compileOnce({ bytes }: Generated<unknown>): WebAssembly.Module {
  const module = compiled.get(bytes) ?? compile(bytes);
  compiled.set(bytes, module);
  return module;
}

/** A module's live instance. */
export class Restartable<Exports> {
  /** Absent until the first call, and after a trap. */
  alive: Exports | undefined;
  /** The last thing that was thrown out of an instance, by which a caller tells a trap from an error. */
  lastTrap: unknown = Symbol();
  private calls = 0;

  constructor(
    private readonly generated: Generated<Exports>,
    /** Runs while the trapped instance may still be on the stack. */
    private readonly onTrap?: (trap: unknown) => void,
  ) {}

  /** Calls into the live instance. Throws what Rust returned as an error, or a trap. */
  call<T>(call: (exports: Exports) => T): T {
    this.calls++;
    try {
      return call((this.alive ??= this.start()));
    } finally {
      this.calls--;
    }
  }

  private start(): Exports {
    let depth = 0;
    let trapped: { trap: unknown } | undefined;
    // With no caller of ours to catch it, a trap would be the page's error, or end a server's process. To the glue,
    // an empty list is a call that returned nothing.
    const leave = (trap: unknown) => {
      if (this.calls === 0) return [];
      throw trap;
    };
    const watched = (enter: Export): Export => {
      return (...args) => {
        if (trapped && depth === 0) return leave(trapped.trap);
        depth++;
        try {
          return enter(...args);
        } catch (trap) {
          this.lastTrap = trap;
          if (!trapped) {
            trapped = { trap };
            this.alive = undefined;
            this.onTrap?.(trap);
          }
          if (depth > 1) throw trap;
          return leave(trap);
        } finally {
          depth--;
        }
      };
    };
    const { longNames, instantiate } = this.generated;
    class Watched {
      exports: WebAssembly.Exports = {};

      constructor(module: WebAssembly.Module, imports: WebAssembly.Imports) {
        for (const [name, value] of Object.entries(new WebAssembly.Instance(module, imports).exports)) {
          this.exports[longNames[name] ?? name] = typeof value === "function" ? watched(value as Export) : value;
        }
      }
    }
    return instantiate(compileOnce(this.generated), Watched);
  }
}
