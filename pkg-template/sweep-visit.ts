// Takes a tab through one visit, at the pace that Rust sets.
/// <reference types="node" />
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { SweepLook, SweepSeen, SweepVisit } from "./generated/types.js";
import type { Probe, Step } from "./sweep-probe.js";
import type { Tab } from "./sweep-tab.js";

/** Where a page has its probe. */
export const PROBE = 'globalThis[Symbol.for("@maple-kit/mock.probe")]';

/** A page that does not answer in this time has hung. */
const HANG_MS = 20_000;
/** A page that takes more steps to get through a stretch of time is left where it is. */
const MOST_STEPS = 150;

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

/** Skips through a stretch of the page's time. Gives the last step, which is `still` if it got to the end. */
async function pass(tab: Tab, calmMs: number, leftMs: number, stop: (step: Step) => boolean): Promise<Step> {
  for (let steps = 1; ; steps++) {
    await tab.idle();
    const asked = tab.asked;
    const step = await ask(tab, "step", calmMs, leftMs);
    const still = step.still && asked === tab.asked;
    if (stop(step) || steps === MOST_STEPS) return { ...step, still: false };
    if (still) return step;
    leftMs = step.leftMs;
  }
}

const looksAlike = (one: SweepLook, other?: SweepLook) =>
  isDeepStrictEqual([one.texts, one.parts], [other?.texts, other?.parts]);

async function follow(tab: Tab, { pace, viewport, screenshot }: SweepVisit, seen: SweepSeen, out: string) {
  for (let round = 0, busy = 0, made = 0; round < pace.rounds && busy < pace.busyRounds; round++) {
    const settled = await pass(tab, pace.calmMs, pace.roundMs, (step) => step.made - made >= pace.requests);
    const [before, look] = [seen.look, await ask(tab, "look")];
    const isOver = look.row?.effect === pace.until;
    made = settled.made;
    seen.look = look;
    seen.rounds.push(look.calls);
    if (isOver && pace.until === "unchanged") return;
    if (screenshot && !looksAlike(look, before)) {
      const clip = { x: 0, y: 0, width: viewport.width, height: pace.tallest };
      await tab.page.screenshot({ path: join(out, screenshot), fullPage: true, clip, caret: "initial" });
      seen.pictured = true;
    }
    if (isOver) return;
    const earlier = new Map(before?.calls.map(({ key, hits }) => [key, hits]));
    const repeats = look.calls.some(({ key, hits }) => hits - (earlier.get(key) ?? 0) >= pace.busyHits);
    busy = repeats || !settled.still ? busy + 1 : 0;
    if (busy > 0 || round + 1 < pace.fewestRounds) continue;
    const ahead = await pass(tab, 0, pace.aheadMs, ({ news }) => news !== settled.news);
    if (ahead.news !== settled.news) continue;
    if (ahead.still) seen.last = await ask(tab, "look");
    break;
  }
  let steps = 0;
  if (pace.tailMs > 0) await pass(tab, 0, pace.tailMs, () => ++steps > 20);
}

export async function visit(tab: Tab, planned: SweepVisit, out: string): Promise<SweepSeen> {
  const seen: SweepSeen = { hung: false, status: 0, loads: 0, errors: [], refused: [], rounds: [], pictured: false };
  try {
    await tab.open(planned, seen);
    await follow(tab, planned, seen, out);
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
