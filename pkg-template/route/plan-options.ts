// What a host can pass as `mock.plan`. These hold functions, so they cannot be generated from Rust.
import type { MockPlan, PlanQuestion } from "../generated/types.js";

export interface PlanOptions {
  /** Reads sentences. With none, or one that has no `plan`, the box reads them itself. */
  classifier?: ClassifierConnector;
  /** How many plans are remembered, 200 by default. */
  cacheSize?: number;
  /** How often a reviewer may plan, search or store, 40 times a minute by default. */
  rate?: number | { limit?: number; windowMs?: number };
  /** How many of a page's flags are planned, 100 by default. */
  flags?: { limit?: number };
}

/** A sentence and the page's names. The route aborts `signal` after 30 s. */
export type MockPlanRequest = PlanQuestion & { signal?: AbortSignal };

export interface ClassifierConnector {
  name: string;
  plan?(request: MockPlanRequest): MockPlan | Promise<MockPlan>;
}
