// The wrong way to install it: Next wraps this in its cache. It would empty the list for everybody.
import { withMockFetch } from "@maple-kit/mock/server";

export function register() {
  const recipe = { version: 3, calls: [{ key: "rest:GET /items", state: "empty", query: { via: "global" } }] };
  globalThis.fetch = withMockFetch(globalThis.fetch, { preview: true, recipe });
}
