// The module with which the Vite plugin installs the mock, and the project's config files that it takes options from.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { guard } from "../wasm/server.js";

export const CONFIG_FILES = ["maple.config.json", "maple.config.js"] as const;

/** The path of one of the package's own files. */
export const inPackage = (file: string) => fileURLToPath(new URL(`../${file}`, import.meta.url));

/** The options in `root`'s JSON config, if it has one. Throws an error that names the file. */
export function readJsonConfig(root: string): object {
  const file = join(root, CONFIG_FILES[0]);
  if (!existsSync(file)) return {};
  try {
    const bytes = readFileSync(file);
    return JSON.parse(guard((server) => server.readConfig("it", bytes))) as object;
  } catch (error) {
    throw new Error(`Maple Mock: cannot read ${file}: ${(error as Error).message}`, { cause: error });
  }
}

/** The module's source. An option comes from the last that has it: `defaults`, the JSON, the JS, `given`. */
export function installSource(root: string, defaults: object, given: object): string {
  const file = join(root, CONFIG_FILES[1]);
  const text = JSON.stringify;
  return [
    `import { installMock } from ${text(inPackage("page/installation.js"))};`,
    existsSync(file) ? `import config from ${text(file)};` : "const config = {};",
    `installMock({ ...${text({ ...defaults, ...readJsonConfig(root) })}, ...config, ...${text(given)} });`,
  ].join("\n");
}
