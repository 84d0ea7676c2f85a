// There is one installation, however many copies of the package a page loads.
import type { MockHandle } from "./handle.js";
import { installed } from "./installed.js";
import type { MockOptions } from "./options.js";
import { refuse } from "./refused.js";
import { guard, start } from "./runtime.js";

/**
 * Patches `fetch` and `XMLHttpRequest` and binds the shortcut, or gives the existing installation
 * these options. Returns nothing on a server, or where WebAssembly cannot run.
 */
export function installMock(options?: MockOptions): MockHandle | undefined {
  const existing = installed();
  const inherited = existing?.standDown();
  if (existing && !inherited) {
    if (options) existing.configure(options);
    return existing;
  }
  if (typeof document === "undefined") return undefined;
  try {
    start();
  } catch (error) {
    refuse(error);
    return undefined;
  }
  const handle = guard<MockHandle>((page) => page.install(inherited ?? options));
  if (inherited && options) handle.configure(options);
  return handle;
}
