// The row about the sweep: the whole command, on every page of the demo in every state.
import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { startDemo } from "../../www/serve.mjs";
import { fromRoot } from "../support/index.mjs";
import { offlineChromium } from "../sweep/chromium.mjs";

const PAGES = ["/tickets", "/tickets/2137", "/new", "/customers", "/articles"];

export async function sweep() {
  const demo = await startDemo();
  const out = mkdtempSync(join(tmpdir(), "sweep-"));
  try {
    const args = [...PAGES.map((path) => demo.url + path), "--out", out, "--browser", offlineChromium(out)];
    const start = performance.now();
    // A finding is exit code 1, which throws.
    await promisify(execFile)(process.execPath, [fromRoot("pkg/maple.js"), "mock", "sweep", ...args]);
    const seconds = (performance.now() - start) / 1000;
    const { runs, skipped } = JSON.parse(readFileSync(join(out, "report.json"), "utf8"));
    const rate = runs.length / seconds;
    const name = `sweeping the demo: ${runs.length} runs, and ${skipped.length} states skipped`;
    return { figures: [{ name, value: `${rate.toFixed(2)} runs a second`, must: ["2 a second", rate >= 2] }] };
  } finally {
    rmSync(out, { recursive: true });
    await demo.close();
  }
}
