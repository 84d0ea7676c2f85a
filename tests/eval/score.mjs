// Scores a classifier on model-labelled sentences, by the draft that its plans would make.
import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";

const read = (file) => readFileSync(new URL(file, import.meta.url), "utf8");
export const PAGES = JSON.parse(read("pages.json"));
const CALLS = Object.values(PAGES).flatMap(({ calls }) => Object.values(calls));
const WRITES = new Set(CALLS.filter(({ summary }) => summary === "mutation").map(({ key }) => key));
const FLOOR = 0.4;
const MODIFIERS = ["count", "delayMs", "status", "times"];

/** The question that the route would put for a sentence on a page. */
export const question = (page, request) => ({ ...PAGES[page], request, calls: Object.values(PAGES[page].calls) });

function cases(set) {
  const lines = read(`${set}.txt`).split("\n");
  return lines
    .filter((line) => line && !line.startsWith("#"))
    .map((line) => {
      const [page, sentence, state, names, extras = ""] = line.split("|").map((cell) => cell.trim());
      const { calls } = PAGES[page];
      const reads = Object.keys(calls).filter((name) => calls[name].summary !== "mutation");
      const keys = ({ "*": reads, "-": [] }[names] ?? names.split(" ")).map((name) => calls[name].key);
      return { page, sentence, state, keys, extras: extras.split(" ").filter(Boolean).sort() };
    });
}

/** A plan under the floor changes nothing, and so counts as `none`. */
function draft(plan) {
  const state = plan.confidence < FLOOR ? "none" : plan.state;
  // A `*` in a label is the whole page, and does not say whether its writes are meant too.
  const isWhole = plan.unlisted?.some(({ key }) => key === "any:reads");
  const calls = plan.calls.filter((call) => call.concerned && state !== "none" && !(isWhole && WRITES.has(call.key)));
  const extras = [
    ...MODIFIERS.filter((name) => calls[0]?.[name]).map((name) => `${name}=${calls[0][name]}`),
    ...(plan.flags ?? []).filter((flag) => flag.concerned).map((flag) => `${flag.key}=${JSON.stringify(flag.value)}`),
    ...(plan.role ? [`role=${plan.role.role}`] : []),
  ];
  return { state, keys: calls.map((call) => call.key), extras: extras.sort() };
}

/** Percentages: of states right, the F1 over all verdicts on calls, and of drafts right in every part. */
export async function score(classifier, set) {
  const all = cases(set);
  const sum = { states: 0, shared: 0, named: 0 };
  const misses = [];
  for (const { page, sentence, ...meant } of all) {
    const got = draft(await classifier.plan(question(page, sentence)));
    sum.states += got.state === meant.state;
    sum.shared += got.keys.filter((key) => meant.keys.includes(key)).length;
    sum.named += got.keys.length + meant.keys.length;
    [got, meant].forEach(({ keys }) => keys.sort());
    if (!isDeepStrictEqual(got, meant)) misses.push({ sentence, meant, got });
  }
  return {
    cases: all.length,
    state: (100 * sum.states) / all.length,
    calls: (200 * sum.shared) / sum.named,
    whole: 100 - (100 * misses.length) / all.length,
    misses,
  };
}
