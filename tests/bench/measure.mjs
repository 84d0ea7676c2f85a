// The statistics and the units that every row uses.

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export const geometricMean = (values) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

export const ms = (value) => `${Math.abs(value) < 1 ? value.toFixed(3) : Number(value.toPrecision(3))} ms`;
export const times = (ratio) => `${ratio.toFixed(2)}x`;
export const kb = (bytes) => `${(bytes / 1000).toFixed(1)} KB`;

const BATCH_MS = 40;

/**
 * Milliseconds per job, round by round, for each runner. A runner does the job `count` times and gives the time
 * taken. Within a round they take turns, starting from a different one each time, so that drift is shared.
 */
export async function interleave(runners, rounds) {
  const counts = [];
  for (const run of runners) {
    // This doubles as the warm-up, which V8 needs before it optimises either JavaScript or wasm.
    let count = 1;
    for (let spent = 0; spent < 5 * BATCH_MS;) {
      const took = await run(count);
      spent += took;
      count = Math.min(4 * count, Math.ceil((count * BATCH_MS) / Math.max(took, 0.005)));
    }
    counts.push(count);
  }
  const samples = runners.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const turn of runners.keys()) {
      const at = (round + turn) % runners.length;
      samples[at].push((await runners[at](counts[at])) / counts[at]);
    }
  }
  return samples;
}
