export interface PlanOptions {
  /** How often a reviewer may plan, search or store, 40 times a minute by default. */
  rate?: number | { limit?: number; windowMs?: number };
}
