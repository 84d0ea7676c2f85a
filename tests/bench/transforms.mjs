// The rows that time `reshape` by itself. Their cases are in reshape.mjs, which runs in the page.
import { geometricMean, interleave, kb, median, ms, times } from "./measure.mjs";

const load = (list) => `import { ${list} } from "./bench/reshape.mjs"; globalThis.cases = ${list}();`;
const namesIn = (page) => page.evaluate(() => globalThis.cases.map(({ name }) => name));

async function medians(page, index, sides) {
  const runner = (side) => (count) =>
    page.evaluate(
      ([index, side, count]) => {
        const [job, start] = [globalThis.cases[index][side], performance.now()];
        for (let done = 0; done < count; done++) job();
        return performance.now() - start;
      },
      [index, side, count],
    );
  return (await interleave(sides.map(runner), 7)).map(median);
}

async function besidePlain(stage, cases) {
  const page = await stage.open(load(cases));
  const [table, ratios] = [[], []];
  for (const [index, name] of (await namesIn(page)).entries()) {
    const [ours, peer] = await medians(page, index, ["ours", "peer"]);
    ratios.push(peer / ours);
    table.push({
      Reshaped: name,
      "Maple Mock": ms(ours),
      "Parse, edit, stringify": ms(peer),
      Faster: times(peer / ours),
    });
  }
  await page.browserContext().close();
  const [mean, least] = [geometricMean(ratios), Math.min(...ratios)];
  return { table, mean, least, value: `${times(mean)} the plain way's speed, ${times(least)} at worst` };
}

export async function reshape(stage) {
  const { table, mean, least, value } = await besidePlain(stage, "reshapeCases");
  const [must, aim] = [
    ["2x, none under 1x", mean >= 2 && least >= 1],
    ["4x", mean >= 4],
  ];
  return { tables: [table], figures: [{ name: "`reshape`", value, must, aim }] };
}

export async function unusual(stage) {
  const { table, value } = await besidePlain(stage, "unusualCases");
  return { tables: [table], figures: [{ name: "`reshape`, on unusual bodies", value }] };
}

/** The size of wasm memory, which never shrinks, after one job in a fresh instance. */
async function peakMemory(stage, index, side) {
  const page = await stage.open(load("tenTimesCases"));
  const bytes = await page.evaluate(
    ([index, side]) => {
      let instance;
      WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
        construct: (Real, parts) => (instance = new Real(...parts)),
      });
      globalThis.cases[index][side]();
      return Object.values(instance.exports).find((one) => one instanceof WebAssembly.Memory).buffer.byteLength;
    },
    [index, side],
  );
  await page.browserContext().close();
  return bytes;
}

export async function tenTimes(stage) {
  const page = await stage.open(load("tenTimesCases"));
  const table = [];
  let [time, memory] = [0, 0];
  for (const [index, name] of (await namesIn(page)).entries()) {
    const [small, large] = await medians(page, index, ["small", "large"]);
    const [less, more] = [await peakMemory(stage, index, "small"), await peakMemory(stage, index, "large")];
    [time, memory] = [Math.max(time, large / small), Math.max(memory, more / less)];
    table.push({
      "Ten times the body": name,
      Time: `${ms(small)} to ${ms(large)}, ${times(large / small)}`,
      "Wasm memory": `${kb(less)} to ${kb(more)}, ${times(more / less)}`,
    });
  }
  await page.browserContext().close();
  const value = `${times(time)} the time and ${times(memory)} the memory, at worst`;
  return {
    tables: [table],
    figures: [{ name: "Ten times the body", value, must: ["12x", Math.max(time, memory) <= 12] }],
  };
}
