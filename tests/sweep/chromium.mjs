// The command takes a browser's path, but no flags for it.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { findQuickChromium, OFFLINE_FLAGS } from "../support/index.mjs";

/** Writes a program into `folder` that starts Chromium able to reach only loopback, and gives its path. */
export function offlineChromium(folder) {
  const words = [findQuickChromium(), ...OFFLINE_FLAGS].map((word) => `'${word.replaceAll("'", "'\\''")}'`);
  const path = join(folder, "chromium");
  writeFileSync(path, `#!/bin/sh\nexec ${words.join(" ")} "$@"\n`, { mode: 0o755 });
  return path;
}
