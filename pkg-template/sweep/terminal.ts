// What `maple mock sweep` needs of Node: Playwright, the machine's Chromium, and a line of progress.
/// <reference types="node" />
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { delimiter, resolve } from "node:path";
import { createInterface } from "node:readline/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Browser, BrowserContextOptions, BrowserType } from "playwright-core";
import type { SweepLaunch, SweepVisit } from "../generated/types.js";
import type { MockOptions } from "../page/options.js";
import { sweeper } from "./browser.js";

let browser: Browser | undefined;
/** Resolves if the browser ends, as it does on SIGTERM, after which a visit may never settle. */
let ended: Promise<void> | undefined;
let exported: MockOptions | undefined;
let sweep: Awaited<ReturnType<typeof sweeper>> | undefined;

/** The project's Playwright, or the one beside this package. */
function playwright(): BrowserType | undefined {
  const require = createRequire(import.meta.url);
  const paths = [process.cwd(), fileURLToPath(new URL(".", import.meta.url))];
  let path;
  try {
    path = require.resolve("playwright-core", { paths });
  } catch {
    return undefined;
  }
  return require(path).chromium;
}

function progress(label: string) {
  const { stderr } = process;
  stderr.write(stderr.isTTY ? `\r\x1b[K${label.slice(0, (stderr.columns || 80) - 1)}` : label && `${label}\n`);
}

export const sweepTerminal = {
  async launch(launch: SweepLaunch) {
    const chromium = playwright();
    if (!chromium) return "playwright";
    const named = launch.browser;
    const folders = [".", ...(process.env.PATH ?? "").split(delimiter)].slice(named ? 0 : 1);
    const executablePath = (named ? [named] : [...launch.browsers, chromium.executablePath()])
      .flatMap((name) => folders.map((folder) => resolve(folder, name)))
      .find((path) => existsSync(path));
    if (!executablePath) return "browser";
    // Otherwise a spare process is started for nearly every visit. Tabs still get one each.
    browser = await chromium.launch({ executablePath, args: ["--renderer-process-limit=1"] });
    ended = new Promise((end) => browser?.once("disconnected", () => end()));
    return undefined;
  },

  async configure(path: string) {
    exported = (await import(pathToFileURL(path).href)).default;
    return Boolean(exported);
  },

  absolute: (path: string) => resolve(path),

  async tryState(storageState: BrowserContextOptions["storageState"]) {
    await (await browser?.newContext({ storageState }))?.close();
  },

  async prepare(launch: SweepLaunch) {
    if (!browser) return;
    sweep = await sweeper(browser, {
      out: launch.out,
      workers: launch.workers ?? Math.min(availableParallelism() + 2, 8),
      context: { storageState: JSON.parse(launch.storageState ?? "null") ?? undefined },
      session: launch.session ?? undefined,
      mock: { ...JSON.parse(launch.options), ...exported },
    });
  },

  visit: (visits: SweepVisit[], onStart: (index: number) => void) =>
    Promise.race([ended, sweep?.visit(visits, onStart)]),

  declare: (reads: string[], mutations: string[]) => sweep?.declare(reads, mutations),

  async askPerson(question: string) {
    if (!process.stdin.isTTY || !process.stderr.isTTY || process.env.CI) return undefined;
    progress("");
    const lines = createInterface(process.stdin, process.stderr);
    const closed = once(lines, "close").then(() => undefined);
    lines.on("SIGINT", () => process.kill(process.pid, "SIGINT"));
    return Promise.race([lines.question(question).catch(() => undefined), closed]).finally(() => lines.close());
  },

  showProgress: progress,

  tell: (text: string) => void process.stderr.write(text),

  async quit() {
    progress("");
    await sweep?.written();
    await browser?.close();
  },
};
