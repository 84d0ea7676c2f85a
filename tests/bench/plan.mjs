// The row about planning: a sentence to a plan through the route, in Node, with no cache.
import { gzipSync } from "node:zlib";
import { keywordClassifier } from "../../pkg/connectors.js";
import { createRoute } from "../../pkg/route.js";
import { PAGES } from "../eval/score.mjs";
import { median, ms } from "./measure.mjs";

const SENTENCE = "as an owner with the new checkout off, deleting an order fails";

export async function plan() {
  const options = { classifier: keywordClassifier(), cacheSize: 0, rate: 1e6 };
  const route = createRoute({ mock: { preview: true, plan: options } });
  const known = Object.values(PAGES).flatMap((page) => Object.values(page.calls));
  const figures = [];
  for (const [size, flagCount, request] of [
    [10, 10, SENTENCE],
    [100, 500, SENTENCE],
    [100, 500, `${SENTENCE}, `.repeat(8).slice(0, 500)],
  ]) {
    const calls = Array.from({ length: size }, (_, at) => known[at % known.length]);
    const flags = Array.from({ length: flagCount }, (_, at) => ({ key: `experiment-${at}`, type: "boolean" }));
    const body = gzipSync(JSON.stringify({ request, route: "/orders", calls, flags }));
    const init = { method: "POST", headers: { "content-encoding": "gzip" }, body };
    const rounds = [];
    while (rounds.length < 41) {
      const start = performance.now();
      const answer = await (await route(new Request("http://127.0.0.1/api/maple/mock/plan", init))).json();
      rounds.push(performance.now() - start);
      if (answer.plan?.state !== "error") throw new Error(`The route answered ${JSON.stringify(answer)}`);
    }
    const name = `a keyword plan: ${size} calls, ${flagCount} flags, ${request.length} characters`;
    figures.push({ name, value: ms(median(rounds)) });
  }
  return { figures };
}
