import { fileURLToPath } from "node:url";
import type { FullMedia, FullStore } from "./connectors/types.js";
import { machine } from "./server/machine.js";
import type { SchemaDocument, SchemaOptions } from "./route/options.js";
import { type BuiltInStore, builtIn, connector } from "./connectors/store.js";

export interface FileOptions {
  /** The folder that holds `.maple`; the repository's main checkout by default. */
  root?: string;
  /** Where git is asked for the checkout and the branch. */
  cwd?: string;
  /** Names the folder where there is no branch. */
  url?: string;
  /** Names the folder instead of the branch that is checked out. */
  branch?: string;
}

const here = (options?: FileOptions) => ({ ...options, cwd: options?.cwd ?? process.cwd() });

/** Keeps recipes in `.maple/BRANCH/mock/`, for a server on a laptop. */
export const fileRecipes = (options?: FileOptions): BuiltInStore =>
  connector("file", (stores) => stores.file(machine, here(options)));

/** Keeps comments in `.maple/BRANCH/comments.json`, for a server on a laptop. */
export const fileStore = (options?: FileOptions): Omit<FullStore, "head"> & { branch(): Promise<string> } =>
  builtIn("file", "fileStore", here(options), machine);

/** Keeps screenshots in `.maple/BRANCH/media/`. */
export const fileMedia = (options?: FileOptions): FullMedia => builtIn("file", "fileMedia", here(options), machine);

/** An entry for `mock.schemas` that is read, with any file that it refers to, when a shape is first wanted. */
export function schemaFile(path: string | URL, options?: SchemaOptions): SchemaDocument {
  return Object.assign({ ...options, name: typeof path === "string" ? path : fileURLToPath(path) }, { files: machine });
}
