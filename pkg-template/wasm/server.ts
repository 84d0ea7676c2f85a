// The server module. It is compiled as this file loads, the one moment at which workerd allows that.
// After a trap the calls under way fail, and the next call gets a new instance.
import * as generated from "../generated/server.js";
import { compileOnce, Restartable } from "./restart.js";

type Exports = generated.Exports;

compileOnce(generated);
/** How to reject each call that is under way. A trapped instance will never settle them. */
const underWay = new Set<(trap: unknown) => void>();
const server = new Restartable(generated, (trap) => {
  for (const reject of underWay) reject(trap);
  underWay.clear();
});

/** Calls into the module. */
export const guard = <T>(call: (server: Exports) => T): T => server.call(call);

/** Makes an object of the module's now, and gives a way to it that makes it again after a trap. */
export function lasting<T>(make: (server: Exports) => T): () => T {
  let made = guard(make);
  let owner = server.alive;
  return () => {
    if (owner !== server.alive || !server.alive) [made, owner] = [guard(make), server.alive];
    return made;
  };
}

/** Calls a function of the module's that gives a promise. Rejects if the module traps before that settles. */
export function run<T>(start: (server: Exports) => Promise<T>): Promise<T> {
  let fail: (trap: unknown) => void;
  return new Promise<T>((resolve, reject) => {
    underWay.add((fail = reject));
    guard(start).then(resolve, reject);
  }).finally(() => underWay.delete(fail));
}
