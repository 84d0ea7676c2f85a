import { type BuiltInStore, connector } from "./store.js";

export * from "./classifiers.js";
export type { IdentityConnector, RecipeStore, Reviewer } from "./route-options.js";

export interface R2Options {
  bucket: string;
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
  /** A Cloudflare account, for R2. */
  accountId?: string;
  /** The address of any other S3 server. */
  endpoint?: string;
  /** Read from the endpoint when not given. */
  region?: string;
  /** The folder that `mock/ID.json` goes in. */
  prefix?: string;
  /** Sends the requests, instead of the global `fetch`. */
  fetch?: typeof fetch;
}

/** Keeps recipes in an R2, S3 or MinIO bucket. Throws on a wrong option. */
export const r2Recipes = (options: R2Options): BuiltInStore => connector("r2", (stores) => stores.s3(options));
