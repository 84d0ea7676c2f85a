// Planning a sentence. The overlay imports this when one is first typed.
import * as generated from "../generated/planner.js";
import type { MockPlan, PlanReading } from "../generated/types.js";
import { Restartable } from "./restart.js";

const planner = /* @__PURE__ */ new Restartable(generated);

/** @internal */
export const plan: generated.Exports["plan"] = (...args) => planner.call(({ plan }) => plan(...args));

/** What the box would put in its draft for a plan: nothing, unless the plan is sure enough. */
export const readPlan = (plan: MockPlan | null) =>
  planner.call(({ readPlan }) => readPlan(JSON.stringify(plan ?? null))) as PlanReading;
