// The rows that time whole requests, from the call to the parsed answer.
import assert from "node:assert/strict";
import { SIZES, ticket } from "./bodies.mjs";
import { geometricMean, interleave, median, ms, times } from "./measure.mjs";

const CLIENT = 'import "./bench/page/client.mjs";';
const OURS = `import "@maple-kit/mock/install"; ${CLIENT}`;

const cases = (jobs, sizes) => jobs.flatMap((job) => sizes.map((size) => [job, size]));
const REST = cases(["fetch", "XHR"], Object.keys(SIZES));
/** The size is that of each of the ten answers. */
const TRPC = cases(["tRPC batch", "tRPC stream"], ["2 KB", "50 KB", "500 KB"]);
const GRAPHQL = cases(["GraphQL"], ["2 KB", "50 KB", "500 KB"]);
const CROWD = cases(["100 at once"], ["2 KB", "50 KB"]);

/** What shows that a contestant really did the job. */
const DID = {
  nothing: ({ length, title }) => length > 1 && title === ticket(0).title,
  one: ({ length }) => length === 1,
  long: ({ title }) => title.length > ticket(0).title.length,
};

const runner = (page, state, job, size) => async (count) => {
  const result = await page.evaluate((order) => globalThis.repeat(order), [job, size, count]);
  assert.ok(DID[state](result), `${job}, ${size} was not put in the state "${state}"`);
  return result.took;
};

/** For each job, each contestant's samples. One process is often a little quicker than the next, so each has three. */
async function unmockedSamples(stage, jobs) {
  const sources = [CLIENT, OURS, `import "./bench/page/interceptors.mjs"; ${CLIENT}`];
  const samples = jobs.map(() => sources.map(() => []));
  for (let set = 0; set < 3; set++) {
    const pages = await Promise.all(sources.map((source) => stage.open(source)));
    for (const [at, [job, size]] of jobs.entries()) {
      const rounds = await interleave(
        pages.map((page) => runner(page, "nothing", job, size)),
        31,
      );
      rounds.forEach((took, contestant) => samples[at][contestant].push(...took));
    }
    await Promise.all(pages.map((page) => page.browserContext().close()));
  }
  return samples;
}

async function addedTime(stage, name, jobs) {
  const [table, shares] = [[], []];
  for (const [at, [native, ...patched]] of (await unmockedSamples(stage, jobs)).entries()) {
    const [ours, peer] = patched.map((samples) => median(samples.map((sample, round) => sample - native[round])));
    // A peer that adds nothing measurable leaves no share to be under.
    shares.push(peer > 0 ? ours / peer : Infinity);
    table.push({
      Unmocked: jobs[at].join(", "),
      Unpatched: ms(median(native)),
      "Maple Mock adds": ms(ours),
      "Interceptors add": ms(peer),
      Share: shares.at(-1).toFixed(2),
    });
  }
  const worst = Math.max(...shares);
  const value = `${worst.toFixed(2)} of the interceptors' at worst, median ${median(shares).toFixed(2)}`;
  return { table, figure: { name, value, must: ["1/3", worst <= 1 / 3], aim: ["1/10", worst <= 1 / 10] } };
}

async function speedUp(stage, name, jobs, key) {
  const [table, ratios] = [[], []];
  for (const state of ["one", "long"]) {
    const pages = [
      await stage.open(OURS, [{ key, state }]),
      await stage.open(`import { start } from "./bench/page/msw.mjs"; ${CLIENT} await start("${state}");`),
    ];
    for (const [job, size] of jobs) {
      const [ours, peer] = (
        await interleave(
          pages.map((page) => runner(page, state, job, size)),
          11,
        )
      ).map(median);
      ratios.push(peer / ours);
      table.push({
        Mocked: `${state}, ${job}, ${size}`,
        "Maple Mock": ms(ours),
        MSW: ms(peer),
        Faster: times(peer / ours),
      });
    }
    await Promise.all(pages.map((page) => page.browserContext().close()));
  }
  const mean = geometricMean(ratios);
  return {
    table,
    figure: { name, value: `${times(mean)} MSW's speed`, must: ["2.5x", mean >= 2.5], aim: ["3.5x", mean >= 3.5] },
  };
}

const row = (...parts) => ({ tables: parts.map(({ table }) => table), figures: parts.map(({ figure }) => figure) });

export const unmocked = async (stage) => row(await addedTime(stage, "Time added to an unmocked request", REST));
export const mocked = async (stage) => row(await speedUp(stage, "A mocked request", REST, "rest:GET /api/list"));
export const trpc = async (stage) =>
  row(
    await addedTime(stage, "Time added to ten unmocked tRPC calls", TRPC),
    await speedUp(stage, "Ten tRPC calls, one mocked", TRPC, "trpc:list0"),
  );

/** The targets are for single requests, so these only report. */
const reported = ({ table, figure: { name, value } }) => ({ table, figure: { name, value } });
export const graphql = async (stage) =>
  row(
    reported(await addedTime(stage, "Time added to an unmocked GraphQL query", GRAPHQL)),
    reported(await speedUp(stage, "A mocked GraphQL query", GRAPHQL, "graphql:List")),
  );
export const crowd = async (stage) =>
  row(
    reported(await addedTime(stage, "Time added to 100 unmocked requests at once", CROWD)),
    reported(await speedUp(stage, "100 mocked requests at once", CROWD, "rest:GET /api/list")),
  );
