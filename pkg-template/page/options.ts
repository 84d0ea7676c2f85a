// What a host can pass to `installMock`. These hold functions, so they cannot be generated from Rust.
import type { CallHints, Identity, Recipe, Writes } from "../generated/types.js";

export interface MockOptions {
  /** Gets the warnings that would go to the console. */
  logger?: { warn(message: string): void };
  /** Requests that are not the page's data: never listed, mocked or held. A string is a path or URL prefix. */
  ignore?: IgnoreRule | IgnoreRule[];
  /** Replaces the default codecs: GraphQL, tRPC, then REST. */
  codecs?: (Codec | BuiltInCodec | (() => BuiltInCodec))[];
  /** The key that opens the box, `"m"` by default; `false` for none. */
  shortcut?: string | false | null;
  /** What happens to a write once the page has been given mocked data; `"ask"` by default. */
  writes?: Writes;
  /** Keys or operation names that only read, though they are posted. One that ends in `*` is a prefix. */
  reads?: string[];
  /** Keys or operation names that write, whatever their method or form says. */
  mutations?: string[];
  /** Path templates such as `/posts/:slug`, for identifiers that look like words. */
  paths?: string[];
  /** The body of this API's errors, for when none has been recorded. */
  errorBody?: unknown;
  /** Corrections to what is guessed about a call's answers, by key. */
  calls?: Record<string, CallHints>;
  /** Where Maple's route is mounted, for shapes, identity rules and short links. Short links alone default to `/api/maple`. */
  route?: string;
  /** A call's shape, asked for before the route is. */
  shape?: (key: string) => Shape | undefined | Promise<Shape | undefined>;
  /** `false` keeps the box's field a filter, where it would read a sentence. */
  plan?: boolean;
  /** For a tool that injects the script: the app's own installation replaces this one, and keeps its `writes`. */
  standIn?: boolean;
  /** Who the reviewer is, and what each call needs. Without it, `route` is asked. */
  identity?: IdentityRules;
  /** The vendors whose flags are answered on the wire. */
  flags?: FlagSource[];
  /** Runs before Apply reloads the page, to clear caches that outlive it. A promise is given 3 seconds. */
  onApply?: (recipe: Recipe) => unknown;
  /** The same, before Turn off does. */
  onTurnOff?: () => unknown;
}

/** The host's rules about who the reviewer is. */
export interface IdentityRules {
  /** The key of the call that says who the reviewer is. */
  call?: string;
  role?: IdentityField;
  /** A list of names, or an object of booleans. */
  permissions?: IdentityField;
  /** What a call needs, by its key: any one of `roles`, or `permission`. */
  requires?: Record<string, { roles?: string[]; permission?: string }>;
  /** Who a server render says the reviewer is, in place of a call. */
  server?: { current: Identity | null };
}

export interface IdentityField {
  /** A dotted path into the call's answer. */
  path?: string;
  /** The host's words for it, besides those that `requires` names. */
  values?: string[];
}

/** A vendor's flags on the wire. Every method is synchronous. */
export interface FlagSource {
  name: string;
  /** Whether a request asks for flag values. */
  claims(request: { method: string; url: string }): boolean;
  /** The flags in a JSON answer. */
  read(body: string): OfferedFlag[];
  /** The body of a 200 with these values in it, or nothing to leave the answer as it is. */
  write(answer: { url: string; status: number; body: string }, flags: Record<string, unknown>): string | undefined;
  /** Called, perhaps more than once, in a page whose flags are mocked or are about to be. */
  start?(): void;
}

export interface OfferedFlag {
  key: string;
  value: unknown;
  /** The values that it can have. */
  variants?: unknown[];
}

/** What a call's answers look like. */
export interface Shape {
  /** A JSON Schema of its data. */
  schema: object | boolean;
  source?: "supplied" | "router" | "validator" | "introspection" | "sample";
  /** Whether its data travels in superjson. */
  superjson?: boolean;
  /** A JSON Schema of its errors. */
  error?: object;
}

export type IgnoreRule = string | RegExp | ((url: URL) => boolean);

export interface TrpcOptions {
  /** The path or URL of an endpoint that is not recognised by itself. */
  endpoint?: string;
  /** Learnt from the answers when not given. */
  transformer?: "superjson" | "none";
  pathSeparator?: "." | "_" | "~" | "-";
}

export interface BuiltInCodec extends TrpcOptions {
  builtIn: "rest" | "trpc" | "graphql" | "jsonrpc" | "odata";
}

export interface PlainRequest {
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: string;
}

export interface PlainResponse {
  status: number;
  headers: Record<string, string>;
  body: string;
}

export interface CodecCall {
  /** The codec's name in lower case, a colon, and the call. */
  key: string;
  /** When not given, only a safe method such as GET is a read. */
  write?: boolean;
  /** What a recipe's `query` is matched against. */
  input?: unknown;
}

export interface CodecAnswer {
  status: number;
  /** The call's data, or its error, as JSON text. */
  body: string;
}

/** A protocol of the host's own. Every method is synchronous. */
export interface Codec<Call extends CodecCall = CodecCall> {
  /** The request's calls, or nothing if it is another codec's. */
  split(request: PlainRequest): Call[] | undefined;
  /** An answer for each of the calls that were sent, or nothing if the response cannot be read. */
  read(response: PlainResponse, calls: Call[]): CodecAnswer[] | undefined;
  /** The response that gives each call its answer. `real` is the server's, without its body. */
  join(calls: Call[], answers: CodecAnswer[], real?: PlainResponse): Partial<PlainResponse>;
  /** The request to send when its response will be rewritten, carrying only these calls. */
  prepare?(request: PlainRequest, calls: Call[]): PlainRequest;
}
