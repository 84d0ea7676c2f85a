// Where the checkout and the machine's programs are.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

/** The absolute path of a file in the checkout. */
export const fromRoot = (...parts) => join(fileURLToPath(new URL("../..", import.meta.url)), ...parts);

/** The program that the environment variable `setting` names, else the first of `names` on PATH or on disk. */
export function findProgram(setting, names) {
  const folders = [...process.env.PATH.split(delimiter), "/"];
  const found =
    process.env[setting] || names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new Error(`${names[0]} is not on PATH. Install it, or set ${setting} to its path.`);
  return found;
}

const CHROMIUMS = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "Applications/Chromium.app/Contents/MacOS/Chromium",
  "Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

export const findChromium = () => findProgram("CHROMIUM", CHROMIUMS);

/** The same, or better its headless shell, which opens a context in half the time since it has no address bar to draw. */
export const findQuickChromium = () => findProgram("CHROMIUM", ["chromium-headless-shell", ...CHROMIUMS]);

/** With these, Chromium reaches loopback and nothing else. */
export const OFFLINE_FLAGS = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-gpu",
  "--disable-quic",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
  "--no-first-run",
  "--no-proxy-server",
];
