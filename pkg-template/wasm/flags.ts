// The flags module, and what its sources share. It is compiled as this file loads, the one moment
// at which workerd allows that. Where it cannot run, every flag keeps its real value.
import * as generated from "../generated/flags.js";
import { installed } from "../page/installed.js";
import type { FlagSource, OfferedFlag } from "../page/options.js";
import { compileOnce, Restartable } from "./restart.js";

let flags: Restartable<generated.Exports> | undefined;

const warn = (error: unknown) => console.warn(`[maple-mock] Flags keep their real values: ${String(error)}`);

try {
  compileOnce(generated);
  flags = new Restartable(generated);
} catch (error) {
  warn(error);
}

/** Calls into the flags module, which keeps nothing between calls. */
export function withFlags<T>(call: (flags: generated.Exports) => unknown, otherwise?: T): T {
  try {
    if (flags) return flags.call(call) as T;
  } catch (error) {
    warn(error);
  }
  return otherwise as T;
}

/** A built-in source. `start` does whatever else its vendor needs while flags are mocked. */
export function source(name: string, base: string | undefined, start?: () => void): FlagSource {
  let started = false;
  return {
    name,
    claims: ({ method, url }) => withFlags((flags) => flags.claims(name, method, url, base), false),
    read: (body) => withFlags<OfferedFlag[]>((flags) => flags.read(name, body), []),
    write: ({ url, status, body }, values) => withFlags((flags) => flags.write(name, url, status, body, values)),
    start() {
      if (started) return;
      started = true;
      hideCache(name);
      start?.();
    },
  };
}

// Every tab shares an SDK's cache, and it outlives the mock. So a mocked value is never put in it,
// and its real values are not shown while the first answer is on its way.
function hideCache(vendor: string): void {
  for (const method of ["getItem", "setItem"] as const) {
    Storage.prototype[method] = new Proxy(Storage.prototype[method], {
      apply: (original, storage, args: unknown[]) =>
        withFlags((flags) => flags.isCache(vendor, String(args[0]))) && storage === localStorage && installed()
          ? null
          : Reflect.apply(original, storage, args),
    }) as never;
  }
}
