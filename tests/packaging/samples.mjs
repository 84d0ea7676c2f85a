// The samples of the docs, so that a test runs the very text that a reader would copy.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { fromRoot } from "../support/paths.mjs";

/** The one code block of `page` that holds `text`. */
export function sample(page, text) {
  const blocks = [...readFileSync(fromRoot(page), "utf8").matchAll(/^```\w+\n(.*?)^```$/gms)].map(([, code]) => code);
  const found = blocks.filter((code) => code.includes(text));
  assert.equal(found.length, 1, `${page} should have one sample with ${text}`);
  return found[0];
}

/** What a sample that imports nothing calls `name`, when it is run with these environment variables. */
export const valueIn = (code, name, env = {}) => new Function("process", `${code}\nreturn ${name};`)({ env });
