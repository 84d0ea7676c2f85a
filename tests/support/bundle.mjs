// Turns a few lines of app code into a script for a test page.
import { build } from "esbuild";
import { fromRoot } from "./paths.mjs";

// From the root, esbuild resolves the package's own name through its `exports`, as a user's bundler does.
const ownPackage = {
  name: "own-package",
  setup: (plugin) =>
    plugin.onResolve({ filter: /^@maple-kit\/mock/ }, ({ path, kind, pluginData }) =>
      pluginData ? undefined : plugin.resolve(path, { kind, resolveDir: fromRoot(), pluginData: true }),
    ),
};

/**
 * The text of a classic script that runs `source`, which may import `@maple-kit/mock`, anything in
 * tests/node_modules, and files relative to tests/. `options` go to esbuild.
 */
export async function bundle(source, options = {}) {
  const { outputFiles } = await build({
    stdin: { contents: source, resolveDir: fromRoot("tests") },
    bundle: true,
    write: false,
    format: "iife",
    logLevel: "silent",
    plugins: [ownPackage],
    ...options,
  });
  return outputFiles[0].text;
}
