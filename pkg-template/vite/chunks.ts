// A chunk's imports run before its own code, so an import that is first in the source may not be first in a build.
// It is if it has a chunk to itself that imports none of the app's. This makes that chunk, in Rollup and in Rolldown.
import { posix } from "node:path";

const NAME = "maple-mock";
/** Vite imports this ahead of a page's own scripts. */
const POLYFILL = "\0vite/modulepreload-polyfill.js";

type ChunkNamer = (id: string, meta: unknown) => unknown;
type Splitting = { groups?: unknown[] };

interface Output {
  format?: string;
  inlineDynamicImports?: boolean;
  preserveModules?: boolean;
  manualChunks?: ChunkNamer | Record<string, string[]>;
  codeSplitting?: boolean | Splitting;
  advancedChunks?: Splitting;
}

export interface Config {
  base: string;
  experimental?: { renderBuiltUrl?(file: string, place: object): unknown };
}

export interface Page {
  path: string;
  bundle?: Record<string, { type: string; name?: string }>;
}

interface Bundler {
  meta: { rolldownVersion?: string };
  getModuleIds(): Iterable<string>;
  getModuleInfo(id: string): { importedIds: readonly string[] } | null;
  resolve(id: string, importer: undefined, options: { isEntry: boolean }): Promise<{ id: string } | null>;
}

const isSplit = (output: Output) =>
  !(output.inlineDynamicImports || output.preserveModules || output.codeSplitting === false) &&
  !["iife", "umd"].includes(output.format ?? "es");

/** A built file's address, as Vite would write it into the page at `path`. */
function builtUrl({ base, experimental }: Config, file: string, path: string): string {
  const place = { type: "asset", hostType: "html", hostId: path.slice(1), ssr: false };
  const custom = experimental?.renderBuiltUrl?.(file, place) as string | { relative?: boolean } | undefined;
  if (custom && typeof custom === "string") return custom;
  const isRelative = (typeof custom === "object" ? custom.relative : undefined) ?? base === "./";
  return isRelative ? `./${posix.relative(posix.dirname(path), `/${file}`)}` : base + file;
}

/** A plugin that keeps the module `entry`, and all that it imports, in one chunk, and makes it each page's first. */
export function ownChunk(entry: string) {
  let config: Config;
  let ours = new Set<string>();
  let lists: Record<string, string[]> = {};
  const listed = new Map<string | undefined, string>();

  // A group takes any limit that it lacks from the app's options.
  const group = {
    name: NAME,
    test: (id: string) => ours.has(id),
    priority: 2 ** 31 - 1,
    minShareCount: 1,
    minSize: 0,
    minModuleSize: 0,
    maxSize: Number.MAX_SAFE_INTEGER,
    maxModuleSize: Number.MAX_SAFE_INTEGER,
  };
  const withGroup = (splitting: Splitting) => ({ ...splitting, groups: [group, ...(splitting.groups ?? [])] });

  function splitForRolldown({ manualChunks, ...output }: Output): Output {
    const { codeSplitting, advancedChunks } = output;
    if (typeof codeSplitting === "object") return { ...output, codeSplitting: withGroup(codeSplitting) };
    if (advancedChunks) return { ...output, advancedChunks: withGroup(advancedChunks) };
    // Rolldown reads `manualChunks` as this group, whose chunks would take our modules along as their dependencies.
    const groups = manualChunks ? [{ name: manualChunks, debugName: "manualChunks" }] : [];
    return { ...output, codeSplitting: withGroup({ groups }) };
  }

  function splitForRollup({ manualChunks = {}, ...output }: Output): Output {
    lists = typeof manualChunks === "function" ? {} : manualChunks;
    const theirs = typeof manualChunks === "function" ? manualChunks : (id: string) => listed.get(id);
    return { ...output, manualChunks: (id, meta) => (ours.has(id) ? NAME : theirs(id, meta)) };
  }

  return {
    name: "maple-mock:chunk",
    apply: "build" as const,
    configResolved: (resolved: Config) => void (config = resolved),

    buildEnd(this: unknown) {
      const bundler = this as Bundler;
      ours = new Set([...bundler.getModuleIds()].includes(entry) ? [entry, POLYFILL] : []);
      for (const id of ours) bundler.getModuleInfo(id)?.importedIds.forEach((imported) => ours.add(imported));
    },

    outputOptions: {
      // Other plugins set `manualChunks` too.
      order: "post" as const,
      handler<Given extends object>(this: unknown, output: Given) {
        const split = (this as Bundler).meta.rolldownVersion ? splitForRolldown : splitForRollup;
        return isSplit(output) ? (split(output) as Given) : undefined;
      },
    },

    // Rollup takes either lists or a function, so the app's lists are looked up by ours.
    async renderStart(this: unknown) {
      listed.clear();
      for (const [name, ids] of Object.entries(lists)) {
        for (const id of ids)
          listed.set((await (this as Bundler).resolve(id, undefined, { isEntry: false }))?.id, name);
      }
    },

    // Vite puts its own tags last in the head, after any script that it does not bundle.
    transformIndexHtml: {
      order: "post" as const,
      handler(_: string, { path, bundle = {} }: Page) {
        const file = Object.keys(bundle).find((file) => bundle[file]?.type === "chunk" && bundle[file].name === NAME);
        if (!file) return [];
        const attrs = { type: "module", crossorigin: true, src: builtUrl(config, file, path) };
        return [{ tag: "script", attrs, injectTo: "head-prepend" as const }];
      },
    },
  };
}
