// The functions that a host calls by itself, such as `reshape`.
import * as generated from "../generated/page.js";
import { Restartable } from "./restart.js";

// It is not the installation's instance, so a trap here costs the page nothing.
const states = /* @__PURE__ */ new Restartable(generated);

export const withStates = <T>(call: (states: generated.Exports) => unknown) => states.call(call) as T;
