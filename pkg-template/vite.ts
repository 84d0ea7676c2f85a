// The whole set-up for a Vite app. Its types are structural, so that any version of Vite takes them.
import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { fileMedia, fileRecipes, fileStore, schemaFile } from "./local.js";
import type { MockOptions } from "./options.js";
import { createRoute, type RouteOptions, type SchemaDocument, type Schemas, toNodeHandler } from "./route.js";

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
  /** Those of `installMock`'s options that are plain data. */
  install?: Omit<MockOptions, "logger" | "shape" | "codecs" | "ignore"> & { ignore?: string | string[] };
}

interface Config {
  command: string;
  root: string;
  build: { outDir: string };
}

interface Server {
  middlewares: { use(handler: ReturnType<typeof toNodeHandler>): unknown };
  watcher?: { on(event: "all", listener: (event: string, path: string) => void): unknown };
}

const ENTRY = "/@maple-mock";
const MARK = "maple-mock-preview";
const beside = (file: string) => fileURLToPath(new URL(file, import.meta.url));

function plain(key: string, value: unknown): unknown {
  if (typeof value !== "function" && !(value instanceof RegExp)) return value;
  throw new TypeError(
    `Maple Mock: install must be plain data, and "${key}" is not. Pass it to installMock in the app.`,
  );
}

/** Installs the mock before the app's own code, and mounts the route in `vite` and `vite preview`. */
export function mapleMock(options: MapleMockOptions = {}) {
  const { preview = options.mock?.preview, schemas = options.mock?.schemas, install, ...rest } = options;
  const isAsked = schemas || options.basePath || options.mock?.identity || options.mock?.plan?.classifier;
  const route = isAsked ? (options.basePath ?? "/api/maple") : undefined;
  const installed = JSON.stringify({ route, ...install }, plain);
  let config: Config;
  const isOn = () => config.command === "serve" || preview === true;

  function mount({ middlewares, watcher }: Server) {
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
    const create = () => toNodeHandler(createRoute({ ...rest, recipes, store, media, mock }));
    let handle = create();
    // A route reads its documents once, so one that is edited needs a new route.
    watcher?.on("all", (_, path) => {
      if (schemas && /(?<!mock.[0-9a-f]{32}|\.maple.+comments)\.(json|ya?ml|graphqls?|gql)$/.test(path))
        handle = create();
    });
    middlewares.use((...args) => handle(...args));
  }

  return {
    name: "maple-mock",
    enforce: "pre" as const,
    configResolved: (resolved: Config) => void (config = resolved),
    configureServer: mount,

    configurePreviewServer(server: Server) {
      const page = resolve(config.root, config.build.outDir, "index.html");
      if (preview === true || (existsSync(page) && readFileSync(page, "utf8").includes(MARK))) mount(server);
    },

    resolveId(id: string) {
      if (id === "@maple-kit/mock/install" && !isOn()) return beside("off.js");
      return id === ENTRY ? `\0${ENTRY}` : undefined;
    },

    load(id: string) {
      if (id !== `\0${ENTRY}`) return undefined;
      return `import { installMock } from ${JSON.stringify(beside("installation.js"))};\ninstallMock(${installed});`;
    },

    transformIndexHtml: {
      order: "pre" as const,
      handler: () =>
        isOn()
          ? [
              { tag: "meta", attrs: { name: MARK, content: "on" }, injectTo: "head" as const },
              { tag: "script", attrs: { type: "module", src: ENTRY }, injectTo: "head-prepend" as const },
            ]
          : [],
    },
  };
}
