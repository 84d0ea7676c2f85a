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

function cases() {
  const lines = read("tuning.txt").split("\n");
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

/** The sentences whose draft differs from their label: `wrong` if it changes something, and otherwise `missed`. */
export async function score(classifier) {
  const all = cases();
  const [wrong, missed] = [[], []];
  for (const { page, sentence, ...meant } of all) {
    const got = draft(await classifier.plan(question(page, sentence)));
    [got, meant].forEach(({ keys }) => keys.sort());
    const [changes, shouldChange] = [got, meant].map(({ keys, extras }) => keys.length + extras.length > 0);
    if ((changes || shouldChange) && !isDeepStrictEqual(got, meant)) (changes ? wrong : missed).push({ sentence, got });
  }
  return { cases: all.length, wrong, missed };
}
