// The whole set-up for a Vite app. Its types are structural, so that any version of Vite takes them.
import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileMedia, fileRecipes, fileStore, schemaFile } from "./local.js";
import type { MockOptions } from "./page/options.js";
import { createRoute, type RouteOptions, type SchemaDocument, type Schemas, toNodeHandler } from "./route.js";
import { type Config as ChunkConfig, ownChunk } from "./vite/chunks.js";
import { inPackage, CONFIG_FILES, installSource, readJsonConfig } from "./vite/install.js";

type MockRouteOptions = Partial<NonNullable<RouteOptions["mock"]>>;

export interface MapleMockOptions extends Omit<RouteOptions, "mock" | "recipes" | "store" | "media"> {
  /** Whether `vite build` makes a preview. Unless it is `true`, a build has nothing of the package. */
  preview?: boolean;
  /** Documents to read shapes from. A string is a file, from Vite's root. */
  schemas?: Schemas | readonly (string | SchemaDocument)[];
  /** Keeps the recipes behind short links: `fileRecipes()` by default, `false` for none. */
  recipes?: RouteOptions["recipes"] | false;
  /** Keeps comments: `fileStore()` by default, `false` for none. */
  store?: RouteOptions["store"] | false;
  /** Keeps their screenshots: `fileMedia()` beside the default store, `false` for none. */
  media?: RouteOptions["media"] | false;
  /** The rest of the route's options. */
  mock?: MockRouteOptions;
  /** Those of `installMock`'s options that are plain data. They win over the project's config file. */
  install?: Omit<MockOptions, "logger" | "shape" | "codecs" | "ignore"> & { ignore?: string | string[] };
}

interface Config extends ChunkConfig {
  command: string;
  root: string;
  build: { outDir: string };
}

type Middleware = (request: never, response: never, next: () => void) => unknown;

interface Server {
  middlewares: { use(handler: ReturnType<typeof toNodeHandler>): unknown; stack: { handle: object }[] };
  watcher?: { on(event: "all", listener: (event: string, path: string) => void): unknown };
}

interface DevServer extends Server {
  moduleGraph: { getModuleById(id: string): object | undefined; invalidateModule(module: object): void };
  ws: { send(payload: { type: "full-reload" }): void };
}

const ENTRY = "/@maple-mock";
const ENTRY_ID = `\0${ENTRY}`;
const MARK = "maple-mock-preview";

/** Aliases, unlike a plugin's hooks, also reach the build of a worker. */
const productionAliases = () => [
  { find: /^@maple-kit\/mock$/, replacement: inPackage("off.js") },
  { find: /^@maple-kit\/mock\/script$/, replacement: inPackage("off/install.js") },
  {
    find: /^@maple-kit\/mock\/(install|client|react|openfeature|launchdarkly|server)$/,
    replacement: inPackage("off/$1.js"),
  },
];

/** Vite 5 and 6 check the `Host` header only after the plugins' middleware has run. Later versions do it before. */
function lateHostCheck({ middlewares }: Server): Middleware | undefined {
  return middlewares.stack
    .map(({ handle }) => handle as Middleware)
    .find(({ name }) => name === "viteHostCheckMiddleware");
}

function plain(key: string, value: unknown): unknown {
  if (typeof value !== "function" && !(value instanceof RegExp)) return value;
  throw new TypeError(`Maple Mock: install must be plain data, and "${key}" is not. Put it in maple.config.js.`);
}

/** Installs the mock before the app's own code, and mounts the route in `vite` and `vite preview`. */
export function mapleMock(options: MapleMockOptions = {}) {
  const { preview = options.mock?.preview, schemas = options.mock?.schemas, install, ...rest } = options;
  const isAsked = schemas || options.basePath || options.mock?.identity || options.mock?.plan?.classifier;
  const route = isAsked ? (options.basePath ?? "/api/maple") : undefined;
  const given = JSON.parse(JSON.stringify({ ...install }, plain)) as object;
  let config: Config;
  const isOn = ({ command }: { command: string }) => command === "serve" || preview === true;

  function mount(server: Server) {
    const file = (entry: string | SchemaDocument) =>
      typeof entry === "string" ? schemaFile(resolve(config.root, entry)) : entry;
    const mock = {
      ...options.mock,
      preview: true,
      schemas: Array.isArray(schemas) ? schemas.map(file) : (schemas as Schemas),
    };
    const place = { cwd: config.root };
    const recipes = (rest.recipes ?? fileRecipes(place)) || undefined;
    const store = (rest.store ?? fileStore(place)) || undefined;
    // Others read a shared store's comments, and could not open a screenshot on this disk.
    const media = (rest.media ?? (!rest.store && fileMedia(place))) || undefined;
    const create = () => createRoute({ ...rest, recipes, store, media, mock });
    let endpoints = create();
    // A route reads its documents once, so one that is edited needs a new route.
    server.watcher?.on("all", (_, path) => {
      if (schemas && /(?<!mock.[0-9a-f]{32}|\.maple.+comments)\.(json|ya?ml|graphqls?|gql)$/.test(path))
        endpoints = create();
    });
    server.middlewares.use(async (request, response, next) => {
      const answer = () => toNodeHandler(endpoints)(request, response, next);
      const check =
        (request.originalUrl ?? request.url)?.startsWith(`${endpoints.basePath}/mock/`) && lateHostCheck(server);
      await (check ? check(request as never, response as never, answer) : answer());
    });
  }

  function reloadWithConfig({ watcher, moduleGraph, ws }: DevServer) {
    watcher?.on("all", (_, path) => {
      const entry = moduleGraph.getModuleById(ENTRY_ID);
      if (!entry || !CONFIG_FILES.some((name) => resolve(config.root, name) === resolve(path))) return;
      moduleGraph.invalidateModule(entry);
      ws.send({ type: "full-reload" });
    });
  }

  const plugin = {
    name: "maple-mock",
    enforce: "pre" as const,
    config: (_: unknown, env: { command: string }) =>
      isOn(env) ? undefined : { resolve: { alias: productionAliases() } },
    configResolved: (resolved: Config) => void (config = resolved),

    configureServer(server: DevServer) {
      // A broken file stops the server, rather than leave each page without the mock.
      readJsonConfig(config.root);
      reloadWithConfig(server);
      mount(server);
    },

    configurePreviewServer(server: Server) {
      const page = resolve(config.root, config.build.outDir, "index.html");
      if (preview === true || (existsSync(page) && readFileSync(page, "utf8").includes(MARK))) mount(server);
    },

    resolveId: (id: string, _: unknown, { ssr }: { ssr?: boolean } = {}) =>
      id === ENTRY || (id === "@maple-kit/mock/install" && !ssr) ? ENTRY_ID : undefined,
    load: (id: string) => (id === ENTRY_ID ? installSource(config.root, { route }, given) : undefined),

    transformIndexHtml: {
      order: "pre" as const,
      handler: () =>
        isOn(config)
          ? [
              { tag: "meta", attrs: { name: MARK, content: "on" }, injectTo: "head" as const },
              { tag: "script", attrs: { type: "module", src: ENTRY }, injectTo: "head-prepend" as const },
            ]
          : [],
    },
  };
  return preview === true ? [plugin, ownChunk(ENTRY_ID)] : [plugin];
}
