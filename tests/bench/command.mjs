// What starting the server module costs, as the command shows it.
import { execFileSync } from "node:child_process";
import { fromRoot } from "../support/index.mjs";
import { median, ms } from "./measure.mjs";

function timed(...args) {
  const start = performance.now();
  execFileSync(process.execPath, args);
  return performance.now() - start;
}

export function command() {
  const rounds = Array.from({ length: 11 }, () => [timed(fromRoot("pkg/maple.js"), "--version"), timed("--eval", "")]);
  const [ours, node] = [0, 1].map((side) => ms(median(rounds.map((round) => round[side]))));
  return { figures: [{ name: `\`maple --version\` (Node alone: ${node})`, value: ours }] };
}
