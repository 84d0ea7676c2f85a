// Bundles the demo against the built package and serves it on loopback.
import { once } from "node:events";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { tsImport } from "tsx/esm/api";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

const EXAMPLES = [
  ["No tickets", "/tickets", "rest:GET /api/tickets", "empty"],
  ["Text that overflows", "/tickets", "rest:GET /api/tickets", "long"],
  ["Everything loading", "/tickets", "any:reads", "loading"],
  ["A form that is refused", "/new", "rest:POST /api/tickets", "invalid"],
  ["Fifty customers (tRPC)", "/customers", "trpc:customer.list", "many"],
  ["A failure (GraphQL)", "/articles", "graphql:Articles", "error"],
];

async function bundle() {
  const { outputFiles } = await build({
    entryPoints: ["app/main.tsx", "app/index.html", "app/icon.svg"].map(here),
    alias: { "@maple-kit/mock/install": here("../pkg/install.js") },
    loader: { ".html": "copy", ".svg": "copy" },
    format: "esm",
    bundle: true,
    splitting: true,
    minify: true,
    outdir: here("dist"),
    write: false,
  });
  return new Map(outputFiles.map((file) => [basename(file.path), file.contents]));
}

/** Starts a demo with data of its own. Port 0 takes any free port. */
export async function startDemo({ port = 0 } = {}) {
  const { createDesk } = await tsImport("./server/desk.ts", import.meta.url);
  const server = createDesk(await bundle());
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

async function main() {
  const { values } = parseArgs({ options: { port: { type: "string", default: "4173" } } });
  const { linkRecipe } = await import("../pkg/index.js");
  const { url } = await startDemo({ port: Number(values.port) });
  const links = EXAMPLES.map(
    ([title, route, key, state]) =>
      `  ${title}\n  ${linkRecipe(url + route, { version: 3, calls: [{ key, state }], route })}\n`,
  );
  console.log([`\nThe demo is at ${url}\nPress m there, or open one of these:\n`, ...links].join("\n"));
}

if (process.argv[1] === here("serve.mjs")) {
  await main().catch((error) => {
    const hint = error.code === "EADDRINUSE" ? "\nChoose another with --port N, or --port 0 for any free one." : "";
    console.error(`The demo could not start: ${error.message}${hint}`);
    process.exitCode = 1;
  });
}
