#!/usr/bin/env node
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { run } from "./wasm/server.js";
import { machine } from "./server/machine.js";
import { sweepTerminal } from "./sweep/terminal.js";

/** A package as the file `from` would find it. */
function find(name: string, from = resolve("package.json")): string | undefined {
  try {
    return createRequire(from).resolve(name);
  } catch {
    return undefined;
  }
}

const terminal = {
  ...machine,
  ...sweepTerminal,
  variable: (name: string) => process.env[name],
  importFrom: async (path: string, name: string) => (await import(pathToFileURL(path).href))[name],

  async input(most: number) {
    if (process.stdin.isTTY) return undefined;
    let bytes = Buffer.alloc(0);
    for await (const piece of process.stdin) if ((bytes = Buffer.concat([bytes, piece])).length > most) break;
    return bytes;
  },

  typescript() {
    const manifest = find("typescript/package.json", find("@trpc/openapi"));
    return manifest && createRequire(manifest)(manifest).version;
  },

  async generate(router: string, exportName: string) {
    const generator = find("@trpc/openapi");
    if (!generator) return undefined;
    const { generateOpenAPIDocument } = await import(pathToFileURL(generator).href);
    return JSON.stringify(await generateOpenAPIDocument(resolve(router), { exportName }));
  },
};

// The generator may run the router, which may print, and may open what would keep the process alive.
const print = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);
process.stdout.on("error", () => process.exit(1));
void run<{ code: number; stdout: string; stderr: string }>((server) =>
  server.command(terminal, process.argv.slice(2)),
).then(({ code, stdout, stderr }) => process.stderr.write(stderr, () => print(stdout, () => process.exit(code))));
