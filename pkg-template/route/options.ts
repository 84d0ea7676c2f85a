// What a host can pass to `createRoute`. These hold functions, so they cannot be generated from Rust.
import type {
  CommentStore,
  GateConnector,
  MediaConnector,
  PreviewEnvironment,
  PreviewRequest,
  StoreConnector,
} from "../connectors/types.js";
import type { GateOptions, Recipe } from "../generated/types.js";
import type { IdentityOptions } from "./identity-options.js";
import type { MockOptions, Shape } from "../page/options.js";
import type { PlanOptions } from "./plan-options.js";

export interface RouteOptions extends Pick<GateOptions, "blockOn" | "requireApproval"> {
  /** Where the route is mounted, `/api/maple` by default. */
  basePath?: string;
  /** Says who is asking. With none, whoever can open the preview may read its shapes. */
  identity?: IdentityConnector;
  /** Keeps the recipes behind short links. With none, links carry their recipe. */
  recipes?: RecipeStore;
  /** Keeps comments, or gives each request a store with its reviewer's credential. With none, the box has no Comment. */
  store?: Store | ((request: PreviewRequest) => Awaitable<Store | null | undefined>);
  /** Keeps their screenshots. */
  media?: MediaConnector;
  /** Gets the verdict after each comment and each resolve. */
  gate?: GateConnector;
  /** What names a request's review: by default the store's `branch()`, or else the request's host. */
  branch?: string | PreviewEnvironment | ((request: PreviewRequest) => Awaitable<string | null | undefined>);
  /** Gets the warnings that would go to the console. */
  logger?: { warn(message: string): void };
  mock?: {
    /** The host's preview switch. Unless it is `true`, every endpoint answers 404. */
    preview: boolean;
    schemas?: Schemas;
    /** How long a short link lasts, 30 days by default. */
    recipes?: { ttlDays?: number };
    plan?: PlanOptions;
    identity?: IdentityOptions;
  };
}

/** The first document that describes a call wins. A function is called once, when a shape is first wanted. */
export type Schemas = readonly SchemaDocument[] | (() => Awaitable<readonly SchemaDocument[] | undefined>);

/** What `mockHandlers` and `withMockFetch` both take. */
export interface ResolverOptions extends Pick<
  MockOptions,
  "logger" | "ignore" | "codecs" | "reads" | "paths" | "errorBody" | "calls" | "shape"
> {
  /** Documents to read shapes from, as the route takes them. */
  schemas?: Schemas;
}

/** What may be said of a document. Whatever is left out is read from it. */
export interface SchemaOptions extends Pick<Shape, "source" | "superjson"> {
  codec?: "rest" | "trpc" | "graphql";
  /** What comes before the document's paths in a request; its servers' paths by default. */
  prefix?: string;
}

export interface SchemaDocument extends SchemaOptions {
  /** OpenAPI, Swagger, GraphQL SDL or an introspection result: parsed, as text, or as bytes. */
  document?: unknown;
  /** What messages call it. */
  name?: string;
}

export interface Reviewer {
  id: string;
  name: string;
  email?: string;
  avatarUrl?: string;
}

export interface IdentityConnector {
  name?: string;
  /** The signed-in reviewer, or `null`. Header names are in lower case. */
  resolveUser(request: PreviewRequest): Awaitable<Reviewer | null | undefined>;
}

export interface RecipeStore {
  name?: string;
  /** Gives the new recipe's id: 32 random hex digits, in lower case. */
  put(recipe: Recipe, terms: { expiresAt: Date }): Awaitable<string>;
  /** Gives nothing for an id that is unknown or expired. */
  get(id: string): Awaitable<Recipe | null | undefined>;
}

type Store = StoreConnector | CommentStore;
type Awaitable<T> = T | Promise<T>;
