// Answers that a state once got wrong. Each file has a body, what is expected, and a check over the result, `out`.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { reshape } from "../../pkg/index.js";

const FOLDER = new URL("../reshape/faults/", import.meta.url);

for (const file of readdirSync(FOLDER)) {
  const { state, body, options, expect, check } = JSON.parse(readFileSync(new URL(file, FOLDER), "utf8"));
  test(expect, () => {
    const result = reshape(JSON.stringify(body), state, options);
    assert.equal(runInNewContext(check, { out: JSON.parse(result.body) }), true, `${result.note}: ${result.body}`);
  });
}
