import { guard, run } from "../wasm/server.js";
import type { GitHubTokenRequest } from "../generated/types.js";
import type { FullStore, GateConnector } from "./types.js";
import { builtIn } from "./store.js";

export type { GitHubTokenRequest };

/** Gives a token. It is called for each call or request, and again if GitHub answers 401. */
export type GitHubToken = (request: GitHubTokenRequest) => string | Promise<string>;

export interface GitHubAppOptions {
  /** The App's id, or its client id. */
  appId: number | string;
  /** The text of the App's `.pem` file. */
  privateKey: string;
  /** Sends the requests for tokens, instead of the global `fetch`. */
  fetch?: typeof fetch;
}

export interface GitHubOptions {
  owner: string;
  repo: string;
  /** A token, or a function such as `githubApp()` gives. */
  token: string | GitHubToken;
  /** For GitHub Enterprise Server, such as `https://github.example.com/api/v3`. */
  baseUrl?: string;
  /** Sends the requests, instead of the global `fetch`. */
  fetch?: typeof fetch;
}

export interface GitHubStoreOptions extends GitHubOptions {
  /** Ways to find the pull request, tried in this order. The review's name, as a branch, comes before `matches`. */
  pull?: {
    pullRequest?: number | string;
    branch?: string;
    commit?: string;
    /** Never take a closed pull request. */
    openOnly?: boolean;
    matches?(head: string, identifier: string): boolean | Promise<boolean>;
  };
  cache?: PullCache;
  /** The only accounts whose ledger is read. By default: members, collaborators and the repository's apps. */
  trust?: readonly string[];
}

export type PullCache = Pick<Map<string, string>, "clear" | "size">;

/** Several open pull requests match a preview. */
export class AmbiguousPullError extends Error {
  override readonly name = "AmbiguousPullError";

  // By name, since the wasm module makes it.
  static override [Symbol.hasInstance](error: unknown): error is AmbiguousPullError {
    return (error as Error | undefined)?.name === "AmbiguousPullError";
  }
}

/** Remembers which pull request a preview has. Make one for the process, and give it to every store. */
export const createPullCache = (): PullCache => new Map();

/** A `token` that a GitHub App renews with its own key. Make one for the process. Throws on a wrong option. */
export function githubApp(options: GitHubAppOptions): GitHubToken {
  guard((server) => server.checkGitHubApp(options));
  const tokens = new Map<string, string>();
  return (request) => run((server) => server.githubAppToken(options, tokens, request));
}

/** Keeps a review in one comment on its pull request. Throws on a wrong option. */
export const githubStore = (options: GitHubStoreOptions): FullStore => builtIn("github", "githubStore", options);

/** Publishes verdicts as the check `maple/visual-review`. Throws on a wrong option. */
export const githubGate = (options: GitHubOptions): Required<GateConnector> => builtIn("github", "githubGate", options);
