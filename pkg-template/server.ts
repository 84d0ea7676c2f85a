// For a host's own server code. Each helper is off unless it is told `preview: true`.
import { guard, lasting, run } from "./wasm/server.js";
import type { Fetcher } from "./generated/server-glue.js";
import type { Recipe } from "./generated/types.js";
import type { RealIdentity } from "./route/identity-options.js";
import { shareStorage, moment, type NextStorage } from "./server/next.js";
import { accountsOf, currentScope, Scope, scopes } from "./server/request-scope.js";
import type { ResolverOptions } from "./route/options.js";

export type { RealIdentity };

type HeaderList = { get(name: string): string | null } | Record<string, string | string[] | undefined>;
type Awaitable<T> = T | Promise<T>;
type Fetch = (input: never, init?: never) => Promise<Response>;

/** A `Request`, Node's request, or a request's `Headers` alone. */
export type ServerRequest = { url?: string | URL; headers: HeaderList } | Pick<Headers, "get" | "getSetCookie">;

export interface PreviewOptions {
  /** The host's preview switch. Unless it is `true`, nothing is read or changed. */
  preview: boolean;
}

export interface MockFetchOptions extends PreviewOptions, ResolverOptions {
  /** One request's recipe, or a function that gives that of the request being served. */
  recipe: Recipe | string | undefined | (() => Awaitable<Recipe | string | undefined>);
  /** What happens to a write after the same request has read mocked data; `"block"` by default. */
  writes?: "send" | "block";
  /** Next's `workUnitAsyncStorage`, which a Next before 16.4 does not show by itself. */
  nextStorage?: NextStorage;
}

/** The recipe of a request, from a link in its address or else from its cookie. */
export function requestRecipe(request: ServerRequest, options: PreviewOptions): Recipe | undefined;
/** The same, from a function such as Next's `headers`. It is not called in production, nor in a cache's scope. */
export function requestRecipe(
  request: () => Awaitable<ServerRequest>,
  options: PreviewOptions,
): Promise<Recipe | undefined>;
export function requestRecipe(request: ServerRequest | (() => Awaitable<ServerRequest>), options: PreviewOptions) {
  const now = moment();
  const isOn = options?.preview === true && now.place !== "cache";
  if (typeof request === "function")
    return (async () => (isOn ? requestRecipe(await request(), options) : undefined))();
  if (!isOn) return undefined;
  const recipe = guard((server) => server.requestRecipe(request, now.search) as Recipe | undefined);
  const scope = currentScope(now);
  scopes.preview = true;
  if (scope) {
    [scope.preview, scope.recipe] = [true, recipe ?? null];
    scope.hasRecipe ||= recipe !== undefined;
    scope.onChange?.();
  }
  return recipe;
}

/** `real`, as the recipe's `as` has it shown. For display only: anyone can set the cookie, so never authorise with it. */
export function displayedIdentity<Real extends RealIdentity | null | undefined>(
  request: ServerRequest,
  real: Real,
  options: PreviewOptions & { roles?: readonly string[] },
): Real {
  const recipe = requestRecipe(request, options);
  return recipe ? guard((server) => server.displayedIdentity(recipe, real, options.roles) as Real) : real;
}

/** A `fetch` that puts a server's own calls in the recipe's states. Throws on a wrong option. */
export function withMockFetch<Wrapped extends Fetch>(fetch: Wrapped, options: MockFetchOptions): Wrapped {
  if (options?.preview !== true) return fetch;
  scopes.preview = true;
  const unscoped = lasting((server) => new server.Fetcher(fetch, options));
  if (options.nextStorage) shareStorage(options.nextStorage);
  const scoped = new WeakMap<Scope, () => Fetcher>();
  function fetcherOf(scope: Scope) {
    if (!scoped.has(scope)) {
      const fetcher = lasting(() => unscoped().fork());
      scoped.set(scope, fetcher);
      scope.accounts.push(() => guard(() => fetcher().account()));
    }
    return scoped.get(scope) as () => Fetcher;
  }
  return (async (...args: unknown[]) => {
    const now = moment();
    const scope = currentScope(now);
    if (!scope) return run(() => unscoped().fetch(fetch, options, args, now.place, undefined));
    scope.preview = true;
    scope.pending++;
    return run(() => fetcherOf(scope)().fetch(fetch, options, args, now.place, scope)).finally(() => {
      scope.pending--;
      scope.onChange?.();
    });
  }) as Fetch as Wrapped;
}

/** Notes that the request being served has read a flag, so that the box lists it. */
export function recordFlagUse(key: string): void {
  const scope = currentScope();
  if (!scope || scope.flags.has(key)) return;
  scope.flags.add(String(key));
  scope.onChange?.();
}

type NodeResponse = { headersSent: boolean; setHeader(name: string, value: string): unknown };

/**
 * A handler whose response names the flags that it read. It also tells one request's calls from another's, which
 * Next does by itself. It may give a `Response`, or take Node's `(request, response)`.
 */
export function withFlagUse<Args extends unknown[], Result>(
  handler: (...args: Args) => Result,
  options: PreviewOptions,
): (...args: Args) => Result | Promise<Awaited<Result>> {
  if (options?.preview !== true) return handler;
  scopes.preview = true;
  return async function (this: unknown, ...args): Promise<Awaited<Result>> {
    const scope = new Scope();
    const headers = () =>
      guard((server) => server.responseHeaders([...scope.flags], scope.hasRecipe) as [string, string][]);
    const node = args[1] as NodeResponse | undefined;
    scope.preview = true;
    if (typeof node?.setHeader === "function") {
      scope.onChange = () => node.headersSent || headers().forEach((header) => node.setHeader(...header));
    }
    const result = await scopes.storage.run(scope, () => handler.apply(this, args));
    // A `Response` can be constructed only with such a status.
    if (!(result instanceof Response) || result.status < 200 || !headers().length) return result;
    // The handler's own may be immutable, or be shared with other requests.
    const copy = new Response(result.body, result);
    headers().forEach((header) => copy.headers.set(...header));
    return copy as Awaited<Result>;
  };
}

/** What `<MapleServerCalls />` renders, for a server without React. Put it in the page's body once its data is read. */
export function serverCallsHtml(): string {
  return accountsOf(currentScope())
    .map((account) => guard((server) => server.accountHtml(account)))
    .join("");
}

/** Tells the page which calls and flags the server used for it. A React Server Component, of server-react.ts. */
export function MapleServerCalls(): never {
  throw new TypeError(
    "Maple Mock: <MapleServerCalls /> must be in a server component. Elsewhere, use serverCallsHtml().",
  );
}
