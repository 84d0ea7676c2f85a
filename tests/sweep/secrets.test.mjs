// A page's own words reach the report, the sheet and the terminal without their secrets.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { site, sweep, teamsPage } from "./support.mjs";

test("a token in an error or in quoted text is masked", async (t) => {
  const server = await site(t, {
    "/": teamsPage(`shown.then((text) => {
      if (text !== "No teams") return;
      const token = "ghp_" + "Zq7Xk2Vm9Rb4".repeat(3);
      main.textContent = "Key " + token + " belongs to undefined";
      throw new Error("No team for " + token + ", sorry");
    })`),
  });
  const { stdout, stderr, out, report } = await sweep([server.origin, "--states", "empty"]);
  assert.deepEqual(
    report.runs.flatMap(({ findings }) => findings.map(({ detail }) => detail)),
    ["Error: No team for masked, sorry", 'The page shows "Key masked belongs to undefined"'],
  );
  const files = ["report.json", "index.html"].map((name) => readFileSync(join(out, name), "utf8"));
  assert.doesNotMatch([stdout, stderr, ...files].join(), /Zq7X|9Rb4/);
});
