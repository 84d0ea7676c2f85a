// Finding the page's installation, for code that must not carry the page module to do so.
import type { MockHandle } from "./handle.js";

/** The page's installation, if it has one. */
export function installed(): MockHandle | undefined {
  return (globalThis as Record<symbol, MockHandle | undefined>)[Symbol.for("@maple-kit/mock.installed")];
}
