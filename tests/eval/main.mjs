// node tests/eval/main.mjs [SET...]: both planners' scores. Only the tuning set's misses are shown.
import { keywordClassifier } from "../../pkg/connectors.js";
import { modelClassifier } from "./model.mjs";
import { score } from "./score.mjs";

const sets = process.argv.length > 2 ? process.argv.slice(2) : ["tuning"];
const rows = [];
for (const classifier of [keywordClassifier(), await modelClassifier()]) {
  for (const set of sets) {
    const { misses, cases, state, calls, whole } = await score(classifier, set);
    const [accuracy, f1, exact] = [state, calls, whole].map((figure) => figure.toFixed(1));
    rows.push({ planner: classifier.name, set, cases, "state %": accuracy, "call F1": f1, "whole draft %": exact });
    for (const { sentence, got } of set === "tuning" ? misses : []) {
      console.log(`${classifier.name}: "${sentence}" gave ${Object.values(got).join(" ")}`);
    }
  }
}
console.table(rows);
