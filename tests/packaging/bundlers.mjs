// The bundlers that the docs name, and an app to give them.
import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import * as vite8 from "vite";
import * as vite6 from "vite6";
import * as vite7 from "vite7";
import webpack from "webpack";

export const VITES = { "Vite 6": vite6, "Vite 7": vite7, "Vite 8": vite8 };

/** `mapleMock`, from the copy of the package that the app at `root` has. */
export const pluginOf = async (root) =>
  (await import(pathToFileURL(join(root, "node_modules/@maple-kit/mock/pkg/vite.js")))).mapleMock;

/** A Vite config that is quiet and quick, and listens on loopback. */
export function viteConfig(root, { build, server, preview, ...rest } = {}) {
  const address = { host: "127.0.0.1", port: 0 };
  return {
    root,
    configFile: false,
    logLevel: "silent",
    build: { minify: false, reportCompressedSize: false, ...build },
    server: { ...address, ...server },
    preview: { ...address, ...preview },
    ...rest,
  };
}

/** Waits for a dev or a preview server, closes it after the test, and gives its address. */
export async function addressOf(t, starting) {
  const server = await starting;
  t.after(() => server.close());
  await server.listen?.();
  return server.resolvedUrls.local[0];
}

/** Builds the app at `context` into the folder `path`. */
export async function runWebpack(context, path, settings) {
  const defaults = { mode: "production", context, entry: "./main.js", output: { path, publicPath: "/" } };
  const stats = await promisify(webpack)({ ...defaults, ...settings });
  assert.deepEqual(stats.toJson().errors, []);
}
