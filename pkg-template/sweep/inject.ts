// Putting Maple Mock into a page that Playwright drives.
/// <reference types="node" />
import { readFileSync } from "node:fs";
import type { MockHandle } from "../page/handle.js";
import type { MockOptions } from "../page/options.js";

/** A value as source text. Functions travel as their own text, as they do for `page.evaluate`. */
function source(value: unknown): string {
  if (value === console) return "console";
  if (value instanceof RegExp) return String(value);
  if (Array.isArray(value)) return `[${value.map(source).join()}]`;
  if (typeof value === "function") {
    const isMethod = /^(async\s+)?(?!(async|function)\b)[\w$]+\s*\(/.test(String(value));
    return isMethod ? `Object.values({${String(value)}})[0]` : `(${String(value)})`;
  }
  if (typeof value !== "object" || !value) return String(JSON.stringify(value));
  return `{${Object.entries(value).map(([name, member]) => `[${JSON.stringify(name)}]:${source(member)}`)}}`;
}

function standIn(options: MockOptions) {
  const handle = (globalThis as Record<symbol, MockHandle | undefined>)[Symbol.for("@maple-kit/mock.installed")];
  if (!handle) throw new Error("Maple Mock could not start. If the page's CSP refuses WebAssembly, set bypassCSP.");
  handle.configure(options);
}

/** Tells every copy of overlay.ts in the page, the app's own included, to draw nothing. */
const UNSEEN = 'globalThis[Symbol.for("@maple-kit/mock.unseen")] = true;';
/** Tells them to draw no launcher, which nobody is there to click. */
const DRIVEN = 'globalThis[Symbol.for("@maple-kit/mock.driven")] = true;';

/** A script that installs Maple Mock until the app installs its own. */
export function installation(options: MockOptions | undefined, overlay = false): string {
  const script = readFileSync(new URL("../script.js", import.meta.url), "utf8");
  const given = source({ ...options, writes: options?.writes ?? "block", standIn: true });
  return `${script}\n${overlay ? DRIVEN : UNSEEN}(${standIn})(${given});`;
}

/** In a page: makes a recipe the tab's, or none. */
export function keepRecipe(json: string | null | undefined): void {
  if (json) sessionStorage.setItem("maple-mock", json);
  else sessionStorage.removeItem("maple-mock");
}
