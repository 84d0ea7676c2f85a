// node tests/eval/main.mjs: what the embedding model adds to the keywords, on invented pages.
import { keywordClassifier } from "../../pkg/connectors.js";
import { modelClassifier } from "./model.mjs";
import { score } from "./score.mjs";

const rows = [];
for (const classifier of [keywordClassifier(), await modelClassifier()]) {
  const { cases, wrong, missed } = await score(classifier);
  rows.push({ planner: classifier.name, cases, wrong: wrong.length, missed: missed.length });
  for (const { sentence, got } of [...wrong, ...missed]) {
    console.log(`${classifier.name}: "${sentence}" gave ${Object.values(got).join(" ")}`);
  }
}
console.table(rows);
