// What the server module needs of Node.
/// <reference types="node" />
import { execFile } from "node:child_process";
import { createReadStream } from "node:fs";
import { mkdir, readdir, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";

function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT" && error.code !== "ENOTDIR") throw error;
}

export const machine = {
  read: (path: string, most: number): Promise<Uint8Array | undefined> =>
    buffer(createReadStream(path, { end: most, highWaterMark: 2 ** 20 })).catch(unlessMissing),
  list: (folder: string) => readdir(folder).catch(unlessMissing),
  remove: (path: string) => rm(path).catch(unlessMissing),
  git: async (cwd: string, args: string[]) => (await promisify(execFile)("git", args, { cwd })).stdout,

  async write(path: string, bytes: Uint8Array) {
    const draft = `${path}.${crypto.randomUUID()}.tmp`;
    await mkdir(dirname(path), { recursive: true });
    // A file that only its owner can read stays so.
    const mode = (await stat(path).catch(unlessMissing))?.mode;
    await writeFile(draft, bytes, { flush: true, mode })
      .then(() => rename(draft, path))
      .finally(() => rm(draft, { force: true }));
  },
};
