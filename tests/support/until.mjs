// Waiting for something that no event announces.
import { setTimeout as sleep } from "node:timers/promises";

/** Waits until `check` gives something, for at most 15 s. */
export async function until(check) {
  for (const end = Date.now() + 15_000; Date.now() < end; await sleep(20)) {
    const found = await check();
    if (found) return found;
  }
  throw new Error(`This never held: ${check}`);
}
