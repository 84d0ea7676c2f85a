// Planning a sentence. The overlay imports this when one is first typed.
import { bytes, instantiate, type Exports } from "./generated/planner.js";
import type { MockPlan, PlanReading } from "./generated/types.js";
import { compile } from "./wasm.js";

let started: Exports | undefined;
const planner = () => (started ??= instantiate(compile(bytes)));

/** @internal */
export const plan: Exports["plan"] = (...args) => planner().plan(...args);

/** What the box would put in its draft for a plan: nothing, unless the plan is sure enough. */
export const readPlan = (plan: MockPlan | null) => planner().readPlan(JSON.stringify(plan ?? null)) as PlanReading;
