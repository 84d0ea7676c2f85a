import { guard } from "../wasm/server.js";
import { assemble } from "./store.js";
import type {
  Approval,
  Capabilities,
  Comment,
  CommentStore,
  ConnectorKinds,
  GateOptions,
  GateVerdict,
  PreviewEnvironment,
  StoreConnector,
  StoreErrorReason,
} from "./types.js";

/** A store's failure, after any retries. Its `cause` is what the connector threw. */
export class MapleStoreError extends Error {
  override readonly name = "MapleStoreError";
  declare readonly connector: string;
  declare readonly operation: string;
  declare readonly attempts: number;
  declare readonly reason: StoreErrorReason;
  declare readonly retryAfterMs?: number;

  // By name, since the wasm module makes it.
  static override [Symbol.hasInstance](error: unknown): error is MapleStoreError {
    return (error as Error | undefined)?.name === "MapleStoreError";
  }
}

/** Which of a kind's methods a connector has. */
export const capabilitiesOf = <Kind extends keyof ConnectorKinds>(kind: Kind, connector: object): Capabilities<Kind> =>
  guard((server) => server.capabilitiesOf(kind, connector));

/** A connector behind a time-out and retries: 10 seconds and 3 attempts by default. Throws if it is no store. */
export function createCommentStore(
  connector: StoreConnector,
  options?: { timeoutMs?: number; attempts?: number },
): CommentStore {
  const capabilities = guard((server) => server.checkStore(connector, options)) as Capabilities<"store">;
  return assemble(
    { name: connector.name, connector, capabilities },
    { maker: "createCommentStore", options },
    Object.keys(capabilities),
    (server, method, args) => server.callStore(connector, options, method, args),
  );
}

export const keepsApprovals = (store: CommentStore): boolean => store.capabilities.approvals;

/** The gate's verdict. `comments` is `undefined` when they could not be read. */
export const decideGate = (comments: readonly Comment[] | undefined, options?: GateOptions): GateVerdict =>
  guard((server) => server.decideGate(comments, options));

/** The table of a ledger, and its fence. A summary passes `fence: false`, so that nothing takes it for the ledger. */
export const exportMarkdown = (
  comments: readonly Comment[],
  options?: { branch?: string; approvals?: readonly Approval[]; fence?: boolean },
): string => guard((server) => server.exportMarkdown(comments, options));

/** Names a review by its mirrord session. `env` stands for `process.env`. */
export const mirrord = (options?: { env?: Record<string, string | undefined> }): PreviewEnvironment => ({
  name: "mirrord",
  identify: (request) => guard((server) => server.mirrordIdentify(options, request)),
  matches: (head, key) => guard((server) => server.mirrordMatches(head, key)),
});
