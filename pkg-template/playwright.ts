// Maple Mock in Playwright: a recipe on any page, and the sweep as test cases.
/// <reference types="node" />
import { readFile } from "node:fs/promises";
import type { Browser, Page } from "playwright-core";
import { lasting, run } from "./wasm/server.js";
import type { Recipe, State } from "./generated/types.js";
import { machine } from "./server/machine.js";
import type { MockOptions } from "./page/options.js";
import { sweeper } from "./sweep/browser.js";
import { installation, keepRecipe } from "./sweep/inject.js";

export interface ApplyOptions extends MockOptions {
  /** Whether the banner and the box can be seen; `false` by default. */
  overlay?: boolean;
}

const applied = new WeakMap<Page, { dispose(): Promise<void> }>();

/**
 * Puts a page's calls in the recipe's states, from its next load until another recipe or `null` is
 * applied. A page that is open already is reloaded. The recipe may be a pasted link.
 */
export async function applyRecipe(
  page: Page,
  recipe: Recipe | string | null,
  { overlay, ...options }: ApplyOptions = {},
): Promise<void> {
  const json = lasting((server) => server.recipeForTab(recipe, options))();
  // A blank or sandboxed frame has no storage.
  const content = `if (origin !== "null") {
    (${keepRecipe})(${JSON.stringify(json)});
    ${installation(options, overlay)}
  }`;
  const last = applied.get(page) ?? (await page.addInitScript({ content: ";" }));
  if (!last) throw new Error("applyRecipe needs Playwright 1.59 or later, which can take a script back.");
  await last.dispose();
  applied.set(page, await page.addInitScript({ content }));
  if (page.url().startsWith("http")) await page.reload();
}

export interface SweepOptions {
  /** Whole addresses, or paths under Playwright's `baseURL`. */
  urls: string[];
  /** Only these states. */
  states?: State[];
  /** Only these calls, as `--calls` takes them. */
  calls?: string[];
  /** Sizes such as `"390x844"`; `"1280x800"` by default. */
  viewports?: string[];
  /** The path of a file of known findings, which do not fail a test. */
  accept?: string;
  /** Options for `installMock`. */
  mock?: MockOptions;
}

/** The little of Playwright Test's `test` that a sweep uses. */
export interface SweepTest {
  (title: string, body: (fixtures: { browser: Browser; baseURL?: string }, info: TestInfo) => Promise<void>): void;
  describe: { (title: string, body: () => void): void; configure(options: { mode: "parallel" }): void };
}

interface TestInfo {
  outputDir: string;
  project: { use: { storageState?: unknown } };
  annotations: { type: string; description?: string }[];
  setTimeout(ms: number): void;
  skip(condition: boolean, description: string): void;
  attach(name: string, options: { contentType: string; body?: string; path?: string }): Promise<void>;
}

const REPORT = "maple-sweep.json";

/** Declares a test for each page and viewport, which fails on a new finding. Throws on a wrong option. */
export function sweepTests(test: SweepTest, options: SweepOptions): void {
  const cases: [title: string, url: string, viewport: string][] = lasting((server) => server.sweepCases(options))();
  test.describe("sweep", () => {
    // Otherwise a file goes to one shard whole.
    test.describe.configure({ mode: "parallel" });
    for (const [title, url, viewport] of cases) {
      test(title, async ({ browser, baseURL }, info) => {
        info.skip(browser.browserType().name() !== "chromium", "A sweep needs Chromium.");
        // Its length depends on the page's calls, and each visit has limits of its own.
        info.setTimeout(0);
        const one = { ...options, urls: [baseURL ? new URL(url, baseURL).href : url], viewports: [viewport] };
        const { storageState } = info.project.use;
        const session = typeof storageState === "string" ? storageState : undefined;
        const sweep = await sweeper(browser, { out: info.outputDir, workers: 1, session, mock: options.mock });
        const { json, pictures, runs, news, summary } = await run<
          Record<"json" | "news" | "summary", string> & { pictures: string[]; runs: number }
        >((server) => server.sweepPages({ ...machine, ...sweep }, one)).finally(sweep.close);
        await info.attach(REPORT, { contentType: "application/json", body: json });
        for (const name of pictures) {
          await info.attach(name, { contentType: "image/png", path: `${info.outputDir}/${name}` });
        }
        info.skip(runs === 0 && !news, summary);
        info.annotations.push({ type: "sweep", description: summary });
        if (news) throw Object.assign(new Error(`${summary}\n\n${news}`), { stack: "" });
      });
    }
  });
}

type Attachment = { name: string; path?: string; body?: Buffer };

/** A reporter that draws one contact sheet from `sweepTests`' results, those of merged shards included. */
export default class SweepReporter {
  /** By test, so that its last try counts. */
  private readonly results = new Map<string, Attachment[]>();

  /** `out` is the folder for the sheet; `maple-sweep` by default. */
  constructor(private readonly options: { out?: string } = {}) {}

  printsToStdio(): boolean {
    return false;
  }

  onTestEnd(test: { id: string }, { attachments }: { attachments: Attachment[] }): void {
    if (attachments.some(({ name }) => name === REPORT)) this.results.set(test.id, attachments);
  }

  async onEnd(): Promise<void> {
    const all = [...this.results.values()].flat();
    if (all.length === 0) return;
    const bytes = async (attachment?: Attachment) => attachment?.body ?? readFile(attachment?.path ?? "");
    const parts = await Promise.all(all.filter(({ name }) => name === REPORT).map(bytes));
    const named = new Map(all.map((attachment) => [attachment.name, attachment]));
    const picture = (name: string) => bytes(named.get(name));
    const out = this.options.out ?? "maple-sweep";
    console.error(await run<string>((server) => server.mergeSweeps(machine, out, parts.map(String), picture)));
  }
}
