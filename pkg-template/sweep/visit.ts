// Takes a tab through one visit, at the pace that Rust sets.
/// <reference types="node" />
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { run } from "../wasm/server.js";
import type { SweepSeen, SweepVisit } from "../generated/types.js";
import type { Probe } from "./probe.js";
import type { Tab } from "./tab.js";

/** Where a page has its probe. */
export const PROBE = 'globalThis[Symbol.for("@maple-kit/mock.probe")]';

/** A page that does not answer in this time has hung. */
const HANG_MS = 20_000;

class Hung extends Error {}

/** Asks the probe of whichever document the tab has by then. */
async function ask<Name extends "step" | "look" | "end">(tab: Tab, name: Name, ...args: Parameters<Probe[Name]>) {
  for (let tries = 1; ; tries++) {
    const timer = new AbortController();
    const hang = sleep(HANG_MS, undefined, timer).then(() => Promise.reject(new Hung()));
    try {
      const answer = tab.page.evaluate<string>(
        `(async () => JSON.stringify((await ${PROBE}.${name}(${args})) ?? null))()`,
      );
      return JSON.parse(await Promise.race([answer, hang])) as Awaited<ReturnType<Probe[Name]>>;
    } catch (error) {
      if (/crashed/.test(String(error))) throw new Hung();
      if (tries > 10 || !/context was destroyed|navigat/.test(String(error))) throw error;
      await tab.idle();
    } finally {
      timer.abort();
    }
  }
}

/** The tab as Rust's rounds know it. */
function openPage(tab: Tab, { pace, viewport, screenshot }: SweepVisit, seen: SweepSeen, out: string) {
  return {
    async step(calmMs: number, leftMs: number) {
      await tab.idle();
      const asked = tab.asked;
      const step = await ask(tab, "step", calmMs, leftMs);
      return { ...step, still: step.still && asked === tab.asked };
    },
    async round() {
      seen.look = await ask(tab, "look");
      seen.rounds.push(seen.look.calls);
      return seen.look;
    },
    async last() {
      seen.last = await ask(tab, "look");
    },
    async picture() {
      if (!screenshot) return;
      const clip = { x: 0, y: 0, width: viewport.width, height: pace.tallest };
      await tab.page.screenshot({ path: join(out, screenshot), fullPage: true, clip, caret: "initial" });
      seen.pictured = true;
    },
  };
}

export async function visit(tab: Tab, planned: SweepVisit, out: string): Promise<SweepSeen> {
  const seen: SweepSeen = { hung: false, status: 0, loads: 0, errors: [], refused: [], rounds: [], pictured: false };
  try {
    await tab.open(planned, seen);
    await run((server) => server.followVisit(openPage(tab, planned, seen, out), planned.pace));
    // A page that keeps navigating may not let itself be left.
    await ask(tab, "end")
      .then(() => tab.leave())
      .catch(() => tab.close());
  } catch (error) {
    if (error instanceof Hung) seen.hung = true;
    else seen.failure = (error as Error).message.replace(/^[\w.]+: | at https?:.*|\n[^]*/g, "");
    await tab.close().catch(() => undefined);
  }
  return seen;
}
