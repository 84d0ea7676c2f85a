import { lasting, run } from "./wasm/server.js";
import type { RouteOptions, SchemaDocument, SchemaOptions } from "./route/options.js";

export { toNodeHandler } from "./route/node-handler.js";
export type * from "./route/identity-options.js";
export type * from "./route/plan-options.js";
export type * from "./route/options.js";

export interface Route {
  (request: Request): Promise<Response>;
  readonly basePath: string;
}

/** Maple's endpoints, for any server that speaks `Request` and `Response`. Throws on a wrong option. */
export function createRoute(options: RouteOptions = {}): Route {
  const endpoints = lasting((server) => new server.Endpoints(options));
  const route = (request: Request) => run<Response>(() => endpoints().answer(request));
  return Object.assign(route, { basePath: endpoints().basePath });
}

/** An entry for `mock.schemas`, from a document that the host has loaded. */
export function readSchemaDocument(document: unknown, options?: SchemaOptions & { name?: string }): SchemaDocument {
  return { ...options, document };
}
