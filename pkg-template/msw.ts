import * as msw from "msw";
import { lasting, run } from "./wasm/server.js";
import type { Recipe } from "./generated/types.js";
import type { MockOptions } from "./page/options.js";
import type { ResolverOptions } from "./route/options.js";

export interface HandlerOptions extends ResolverOptions, Pick<MockOptions, "identity"> {
  /** What happens to a write once mocked data has been given out; `"block"` by default. */
  writes?: "send" | "block";
}

/**
 * MSW handlers that put the recipe's calls in their states. They go before the host's own, whose
 * answers they reshape. The recipe may be a pasted link. Throws on a wrong recipe or option.
 */
export function mockHandlers(recipe: Recipe | string, options?: HandlerOptions): msw.HttpHandler[] {
  if (!msw.http) throw new Error("mockHandlers needs MSW 2 or later.");
  const resolver = lasting((server) => new server.Handler(recipe, options));
  const others = new WeakSet<Request>();
  const handler = msw.http.all("*", async ({ request }) => {
    // MSW would answer an exception with a 500, which passes for the `error` state.
    const answer = await run<Response | boolean>(() => resolver().handle(request)).catch((error: unknown) => {
      console.error("[maple-mock]", error);
      return Response.error();
    });
    if (answer === false) others.add(request);
    return typeof answer === "boolean" ? undefined : answer;
  });
  // MSW counts a request as handled once any handler matches it, which would silence the host's
  // warning or error for a request that nothing answers.
  const match = handler.run.bind(handler);
  handler.run = async (args) => {
    const result = await match(args);
    return others.has(args.request) ? null : result;
  };
  return [handler];
}
