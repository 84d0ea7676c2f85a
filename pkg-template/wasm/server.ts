// The server module. It is compiled as this file loads, the one moment at which workerd allows that.
// After a trap the calls under way fail, and the next call gets a new instance.
import * as generated from "../generated/server.js";
import { compileOnce, Restartable } from "./restart.js";

type Exports = generated.Exports;

compileOnce(generated);
const server = new Restartable(generated);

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

/** Starts a task, and settles each promise that it waits for. */
export async function run<T>(start: (server: Exports) => number): Promise<T> {
  // A store is called by the route, so the module may be on the stack.
  await undefined;
  const task = guard(start);
  const owner = server.alive;
  let settled: [fulfilled: boolean, value: unknown] = [true, undefined];
  while (owner === server.alive) {
    const [next, value] = guard((server) => server.step(task, ...settled)) as [string, unknown];
    if (next === "return") return value as T;
    if (next === "throw") throw value;
    settled = await Promise.resolve(value).then(
      (result) => [true, result],
      (error: unknown) => [false, error],
    );
  }
  throw new Error("Maple Mock was restarted after a fault in another call.");
}
