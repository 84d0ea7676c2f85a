// embeddingClassifier with the real model, which is downloaded by name.
import assert from "node:assert/strict";
import { test } from "node:test";
import { keywordClassifier } from "../../pkg/connectors.js";
import { createRoute } from "../../pkg/route.js";
import { runClassifierContract } from "../../pkg/testing.js";
import { modelClassifier } from "../eval/model.mjs";
import { question, score } from "../eval/score.mjs";

const classifier = await modelClassifier();

test("it keeps the contract", () =>
  runClassifierContract({ name: "embedding", create: () => ({ connector: classifier }) }));

test("on the route, it reads a noun and a state that the keywords do not know", async () => {
  const route = createRoute({ mock: { preview: true, plan: { classifier } } });
  for (const [sentence, ...meant] of [
    ["120 trucks", "many", "rest:GET /api/v1/vehicles"],
    ["we ran out of drivers", "empty", "rest:GET /api/v1/drivers"],
    ["export to csv", "none"],
  ]) {
    const body = JSON.stringify(question("fleet", sentence));
    const { plan } = await (
      await route(new Request("http://127.0.0.1/api/maple/mock/plan", { method: "POST", body }))
    ).json();
    assert.deepEqual([plan.state, ...plan.calls.filter((call) => call.concerned).map((call) => call.key)], meant);
  }
});

test("it misses fewer of the tuning cases than the keywords do", async () => {
  const [keywords, { cases, wrong, missed }] = [await score(keywordClassifier()), await score(classifier)];
  assert.ok(missed.length < keywords.missed.length && wrong.length < cases * 0.02, JSON.stringify({ wrong, missed }));
});
