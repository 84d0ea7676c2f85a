// The contracts of connectors. These hold functions, so they cannot be generated from Rust.
import type {
  Approval,
  Comment,
  CommentPage,
  CommentResolution,
  CommentStatus,
  GateVerdict,
  ListQuery,
  MediaRef,
} from "../generated/types.js";
import type { ClassifierConnector } from "../route/plan-options.js";
import type { IdentityConnector } from "../route/options.js";

export type {
  Approval,
  Comment,
  CommentAuthor,
  CommentContext,
  CommentPage,
  CommentResolution,
  CommentStatus,
  GateOptions,
  GateVerdict,
  ListQuery,
  MediaRef,
  StoreErrorReason,
} from "../generated/types.js";

export type NewComment = Omit<Comment, "id" | "status"> & { status?: CommentStatus };
export type NewApproval = Omit<Approval, "id">;

export interface StoreConnector {
  name: string;
  /** Oldest first. Rejects a bad limit or cursor with a `RangeError`. */
  list(query: ListQuery): Promise<CommentPage>;
  append(comment: NewComment): Promise<Comment>;
  appendMany?(comments: readonly NewComment[]): Promise<Comment[]>;
  /** A store that cannot keep the resolution sets the status alone. */
  setStatus?(id: string, status: CommentStatus, resolution?: CommentResolution): Promise<Comment>;
  /** The branch's commit, or nothing where it has no review. */
  head?(branch: string): Promise<string | undefined>;
  /** A long poll, which gives an empty page when its window closes. */
  watch?(query: ListQuery, signal: AbortSignal): Promise<CommentPage>;
  /** Newest first. */
  approvals?(branch: string): Promise<Approval[]>;
  approve?(approval: NewApproval): Promise<Approval>;
  unapprove?(id: string): Promise<void>;
}

export interface MediaConnector {
  name: string;
  putBlob(blob: { data: Uint8Array; contentType: string; filename?: string }): Promise<MediaRef>;
  /** An `http`, `https` or `data:` URL. */
  getUrl(blob: MediaRef): Promise<string>;
  remove?(blob: MediaRef): Promise<void>;
}

/** A moment in a recorded session. */
export interface ReplayQuery {
  sessionId: string;
  at: string;
  viewId?: string;
}

export interface ObservabilityConnector {
  name: string;
  getReplayLink(query: ReplayQuery): Promise<string | null>;
  fetchEvents?(query: ReplayQuery): Promise<{ type: string; at: string; detail?: unknown }[]>;
}

export interface GateConnector {
  name: string;
  publish(report: { branch: string; sha: string; verdict: GateVerdict; reviewUrl?: string }): Promise<void>;
  read?(target: { branch: string; sha: string }): Promise<GateVerdict | undefined>;
}

export interface ConnectorKinds {
  store: StoreConnector;
  media: MediaConnector;
  observability: ObservabilityConnector;
  identity: IdentityConnector;
  gate: GateConnector;
  classifier: ClassifierConnector;
}

export type Capabilities<Kind extends keyof ConnectorKinds> = Record<
  Exclude<keyof ConnectorKinds[Kind], "name">,
  boolean
>;

/** A store's method, or what stands for it in a store that has none. */
type Or<Method extends keyof StoreConnector, Missing> =
  NonNullable<StoreConnector[Method]> extends (...args: infer Args) => Promise<infer Answer>
    ? (...args: Args) => Promise<Answer | Missing>
    : never;

/** Has every method, whatever its connector has. */
export interface CommentStore extends Pick<FullStore, "name" | "list" | "append" | "appendMany"> {
  readonly connector: StoreConnector;
  readonly capabilities: Capabilities<"store">;
  setStatus: Or<"setStatus", null>;
  head: Or<"head", undefined>;
  watch: Or<"watch", undefined>;
  approvals: Or<"approvals", undefined>;
  approve: Or<"approve", null>;
  unapprove(id: string): Promise<boolean>;
}

/** What the built-in connectors have. */
export type FullStore = Required<Omit<StoreConnector, "watch">>;
export type FullMedia = Required<MediaConnector>;

/** Header names are in lower case. */
export interface PreviewRequest {
  headers: Record<string, string>;
  url: string;
}

/** Names the session that a request to a deployment belongs to. */
export interface PreviewEnvironment {
  name: string;
  identify(request: PreviewRequest | Request): { key: string; source: string } | null;
  /** Whether a pull request's branch is a session's: a rule for `pull.matches`. */
  matches(head: string, key: string): boolean;
}
