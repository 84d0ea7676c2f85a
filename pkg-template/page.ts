// The page module, compiled once for the installation and for the functions that a host calls by itself.
import * as page from "./generated/page.js";
import { starter } from "./wasm.js";

export type Exports = page.Exports;

/** A fresh instance. */
export const startPage = /* @__PURE__ */ starter(page);
