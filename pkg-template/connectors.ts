import type { FullMedia } from "./connectors/types.js";
import { type BuiltInStore, builtIn, connector } from "./connectors/store.js";

export * from "./connectors/classifiers.js";
export type * from "./connectors/types.js";
export * from "./connectors/github.js";
export * from "./connectors/review.js";
export type { IdentityConnector, RecipeStore, Reviewer } from "./route/options.js";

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
  /** The folder that `mock/` and `media/` go in. */
  prefix?: string;
  /** Sends the requests, instead of the global `fetch`. */
  fetch?: typeof fetch;
}

/** Keeps recipes in an R2, S3 or MinIO bucket. Throws on a wrong option. */
export const r2Recipes = (options: R2Options): BuiltInStore => connector("r2", (stores) => stores.s3(options));

/** Keeps screenshots in such a bucket, which can stay private. Throws on a wrong option. */
export const r2Media = (options: R2Options): FullMedia => builtIn("r2", "r2Media", options);
