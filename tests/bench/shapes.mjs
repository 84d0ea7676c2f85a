// The row about the route: how soon GitHub's description of its API gives a shape, in Node.
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { fromRoot } from "../support/paths.mjs";
import { median, ms } from "./measure.mjs";

const DOCUMENT = fromRoot("tests/hosts/node_modules/@octokit/openapi/generated/api.github.com.json");
const SELF = fileURLToPath(import.meta.url);

/** The time to import the route, and then to answer each of the document's keys in turn. */
async function measure() {
  const timed = async (job, start = performance.now()) => [await job(), performance.now() - start];
  const [[{ createRoute }, { schemaFile }], load] = await timed(() =>
    Promise.all([import("../../pkg/route.js"), import("../../pkg/local.js")]),
  );
  const route = createRoute({ mock: { preview: true, schemas: [schemaFile(DOCUMENT)], plan: { rate: 1000 } } });
  const ask = async (path) => (await route(new Request(`http://127.0.0.1/api/maple/mock/${path}`))).text();
  const shape = (key) => timed(() => ask(`schema?key=${encodeURIComponent(key)}`));
  const [answer, first] = await shape("rest:GET /repos/cli/cli/pulls");
  if (!answer.includes("pull-request-simple")) throw new Error(`The route answered ${answer}`);
  const later = [];
  for (let page = { next: 0 }; "next" in page;) {
    page = JSON.parse(await ask(`calls?cursor=${page.next}`));
    for (const { key } of page.calls) later.push((await shape(key))[1]);
  }
  return { load, first, later };
}

export function shapes() {
  // A process each, so that every first shape is from a cold module.
  const runs = Array.from({ length: 5 }, () => JSON.parse(execFileSync(process.execPath, [SELF])));
  const [load, first] = ["load", "first"].map((name) => median(runs.map((run) => run[name])));
  const later = runs[0].later.map((_, at) => median(runs.map((run) => run.later[at])));
  const [size, slowest] = [(statSync(DOCUMENT).size / 1e6).toFixed(1), Math.max(...later)];
  return {
    figures: [
      { name: "importing /route, in Node", value: ms(load) },
      { name: `first shape of GitHub's description, ${size} MB`, value: ms(first), must: ["1 s", first <= 1000] },
      { name: `later shapes, median of ${later.length}`, value: ms(median(later)) },
      { name: "later shapes, the slowest", value: ms(slowest), must: ["10 ms", slowest <= 10] },
    ],
  };
}

if (process.argv[1] === SELF) console.log(JSON.stringify(await measure()));
