// What a host can pass as the route's `mock.identity`.
import type { IdentityRules } from "../page/options.js";

/** Rules whose source is a call that the page makes, or else the request that the server renders. */
export type IdentityOptions = Omit<IdentityRules, "server"> | ReadIdentityOptions;

export interface ReadIdentityOptions extends Pick<IdentityRules, "requires"> {
  /** Who the reviewer really is, or `null` when nobody is signed in. */
  read(request: Request): RealIdentity | null | undefined | Promise<RealIdentity | null | undefined>;
  /** The words that the box offers, besides those that `requires` names. */
  roles?: readonly string[];
  permissions?: readonly string[];
}

/** The part of a host's session that says who someone is. */
export interface RealIdentity {
  role?: string | null;
  roles?: Iterable<string>;
  /** A list or a `Set` of those granted, or an object of booleans. */
  permissions?: Iterable<string> | Record<string, boolean>;
}
