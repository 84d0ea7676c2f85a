// Seeded chance, so that a property test fails the same way on every run.

/** How many cases a property test tries. `PROPTEST_CASES` raises it, as it does for the Rust tests. */
export const CASES = Number(process.env.PROPTEST_CASES ?? 300);

/** A function that gives a whole number below its argument. */
export function randomFrom(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}
