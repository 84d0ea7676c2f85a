// The rows about what a page pays before any request: bytes, and time on the main thread.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { bundle, fromRoot } from "../support/index.mjs";
import { kb, median, ms, times } from "./measure.mjs";

const gzipped = (content) => gzipSync(content, { level: 9 }).length;

const under = (name, value, unit, must, aim) => ({
  name,
  value: unit(value),
  must: [unit(must), value <= must],
  aim: aim && [unit(aim), value < aim],
});

/** The gzipped size of what an app's bundler makes of the install import: at once, and each module loaded later. */
async function downloads() {
  const options = {
    absWorkingDir: fromRoot(),
    bundle: true,
    minify: true,
    splitting: true,
    format: "esm",
    outdir: "out",
  };
  const { metafile, outputFiles } = await build({
    ...options,
    entryPoints: ["pkg/install.js"],
    write: false,
    metafile: true,
  });
  const { outputs } = metafile;
  const withImports = (file) => [
    file,
    ...outputs[file].imports.filter(({ kind }) => kind !== "dynamic-import").flatMap(({ path }) => withImports(path)),
  ];
  const filesOf = (name) =>
    withImports(Object.keys(outputs).find((file) => outputs[file].entryPoint === `pkg/${name}.js`));
  const weigh = (name, loaded = []) =>
    outputFiles
      .filter(({ path }) => filesOf(name).some((file) => fromRoot(file) === path && !loaded.includes(file)))
      .reduce((sum, { contents }) => sum + gzipped(contents), 0);
  const atOnce = filesOf("install");
  return { atOnce: weigh("install"), overlay: weigh("wasm/overlay", atOnce) };
}

const sourceBytes = (folder, suffix) =>
  readdirSync(fromRoot(folder), { recursive: true })
    .filter((file) => file.endsWith(suffix) && !file.startsWith("generated"))
    .reduce((sum, file) => sum + statSync(fromRoot(folder, file)).size, 0);

export async function size() {
  const { atOnce, overlay } = await downloads();
  const msw = await bundle(
    'export { bypass, http, HttpResponse } from "msw"; export { setupWorker } from "msw/browser";',
    {
      minify: true,
      format: "esm",
    },
  );
  const peer = gzipped(msw) + gzipped(readFileSync(fromRoot("tests/node_modules/msw/lib/mockServiceWorker.js")));
  const percent = (share) => `${Math.round(share * 100)}%`;
  return {
    figures: [
      under(`Loaded at once, gzipped (MSW: ${kb(peer)})`, atOnce, kb, 470e3, 300e3),
      under("The overlay, gzipped", overlay, kb, 170e3, 120e3),
      ...["planner", "flags", "server"].map((name) => ({
        name: `The ${name} module, gzipped`,
        value: kb(gzipped(readFileSync(fromRoot(`pkg/generated/${name}.js`)))),
      })),
      under(
        "The shim's source, beside the Rust",
        sourceBytes("pkg-template", ".ts") / sourceBytes("src", ".rs"),
        percent,
        0.2,
      ),
    ],
  };
}

/** The results of `measure` on fresh pages, where nothing has been compiled or cached. */
async function firstTime(stage, measure) {
  const samples = [];
  for (let round = 0; round < 11; round++) {
    const page = await stage.open("");
    // A process that has only just started is still busy with that.
    await sleep(1000);
    samples.push(await measure(page));
    await page.browserContext().close();
  }
  return samples;
}

export async function install(stage) {
  const external = ["../wasm/overlay.js"];
  const atOnce = await bundle('import "../pkg/install.js";', { minify: true, external });
  const took = await firstTime(stage, async (page) => {
    const session = await page.createCDPSession();
    await session.send("Performance.enable");
    const spent = async () => {
      const { metrics } = await session.send("Performance.getMetrics");
      const counted = metrics.filter(({ name }) => ["ScriptDuration", "V8CompileDuration"].includes(name));
      return counted.reduce((sum, { value }) => sum + value * 1000, 0);
    };
    const before = await spent();
    await page.evaluate(async (src) => {
      const native = fetch;
      globalThis.held = [];
      globalThis.requestIdleCallback = (task) => globalThis.held.push(task);
      await new Promise((onload) =>
        document.head.append(Object.assign(document.createElement("script"), { src, onload })),
      );
      if (fetch === native) throw new Error("Nothing was installed.");
    }, stage.host(atOnce));
    const installed = await spent();
    await page.evaluate(async () => {
      for (const task of globalThis.held) setTimeout(task);
      await new Promise((resolve) => setTimeout(resolve, 100));
    });
    return { atOnce: installed - before, later: (await spent()) - installed };
  });
  return {
    figures: [
      under("Install, on the main thread", median(took.map(({ atOnce, later }) => atOnce + later)), ms, 20, 10),
      { name: "Of that, what it leaves for idle time", value: ms(median(took.map(({ later }) => later))) },
    ],
  };
}

export async function firstAnswer(stage) {
  const app = `import "../pkg/install.js";
    globalThis.answered = fetch("/api/list?size=50 KB")
      .then((response) => response.json())
      .then((body) => ({ at: performance.now(), size: JSON.stringify(body).length }));`;
  stage.host(await bundle(app, { minify: true, format: "esm", external: ["../wasm/overlay.js"] }));
  const took = { mocked: [], unmocked: [] };
  for (let round = 0; round < 22; round++) {
    const isMocked = round % 2 === 1;
    const page = await stage.open("");
    await sleep(1000);
    await stage.visit(page, isMocked && [{ key: "rest:GET /api/list", state: "one" }]);
    const { at, size } = await page.evaluate(() => globalThis.answered);
    if (size < 1000 !== isMocked) throw new Error("The answer is not in the state that it should be.");
    took[isMocked ? "mocked" : "unmocked"].push(at);
    await page.browserContext().close();
  }
  const [mocked, unmocked] = [median(took.mocked), median(took.unmocked)];
  const name = `A mocked page's first answer (${ms(mocked)}), beside an unmocked one's (${ms(unmocked)})`;
  return { figures: [under(name, mocked / unmocked, times, 1.25, 1.1)] };
}

const openBox = (stage, flags) =>
  firstTime(stage, async (page) => {
    await page.evaluate(async (flags) => {
      const pressed = new Promise((resolve) =>
        addEventListener("keydown", ({ timeStamp }) => resolve(timeStamp), true),
      );
      await import("/pkg/install.js");
      for (let call = 1; call <= 50; call++) await (await fetch(`/api/list-${"x".repeat(call)}?size=2 KB`)).json();
      if (flags > 0) {
        const { withMockFlags } = await import("/pkg/openfeature.js");
        const provider = withMockFlags({ resolveBooleanEvaluation: () => ({ value: false }) });
        for (let flag = 0; flag < flags; flag++) provider.resolveBooleanEvaluation(`experiment-${flag}`, false);
      }
      const rows = () =>
        [...document.querySelectorAll("*")].flatMap((host) => [
          ...(host.shadowRoot?.querySelectorAll("[aria-haspopup]") ?? []),
        ]);
      globalThis.drawn = pressed.then(async (start) => {
        do await new Promise(requestAnimationFrame);
        while (rows().length < 50);
        // The task after a frame's callbacks runs once that frame has been laid out and painted.
        await new Promise((resolve) => setTimeout(resolve));
        return performance.now() - start;
      });
    }, flags);
    await page.keyboard.press("m");
    return page.evaluate(() => globalThis.drawn);
  });

export const box = async (stage) => ({
  figures: [
    under("`m` to a drawn box of 50 calls, first time", median(await openBox(stage, 0)), ms, 100, 50),
    { name: "The same with 500 flags", value: ms(median(await openBox(stage, 500))) },
  ],
});
