// What a sweep puts into a page before anything else: it tells when the page is at rest, and runs
// its timers, which would otherwise fire sooner or later as the machine is busy. It is sent to the
// browser as text, so it uses nothing outside itself.
import type { SweepLook, SweepStep } from "../generated/types.js";
import type { MockHandle } from "../page/handle.js";
import type { Measures } from "./measure.js";

export interface Probe {
  step(calmMs: number, leftMs: number): Promise<SweepStep>;
  look(): SweepLook;
  /** Stops the page's requests, since one made as it is left would not be replayed. */
  end(): void;
  /** Why the mock could not be set up. */
  problem?: string;
}

export function probe(measure: () => Measures): Probe {
  const { setTimeout: later, clearTimeout: cancel, requestAnimationFrame: onFrame } = window;
  const onIdle = window.requestIdleCallback as typeof requestIdleCallback | undefined;
  const realNow = performance.now.bind(performance);
  const sleep = (ms: number) => new Promise((wake) => later(wake, ms));
  const handle = () => (globalThis as Record<symbol, MockHandle | undefined>)[Symbol.for("@maple-kit/mock.installed")];
  /** A shorter timer is only a way to yield, and fires by itself too. So does any in a frame, which nobody steps. */
  const STEPPED_MS = top === window ? 20 : Infinity;
  const NEAR_MS = 2000;
  const timers = new Map<unknown, { due: number; ms: number; ticked: boolean; run(): void }>();
  /** By delay, how often a timer has made a request that brought no news. */
  const polls = new Map<number, number>();
  let [skipped, sent, sending, changes, restless, leaving] = [0, 0, 0, 0, false, false];

  function wrap<Holder>(holder: Holder, name: keyof Holder, around: (call: () => unknown, args: unknown[]) => unknown) {
    holder[name] = new Proxy(holder[name] as (...args: unknown[]) => unknown, {
      apply: (original, self, args) => around(() => Reflect.apply(original, self, args), args),
    }) as Holder[keyof Holder];
  }

  for (const name of ["setTimeout", "setInterval"] as const) {
    wrap(window, name, (call, args) => {
      const [task, delay, ...rest] = args;
      if (typeof task !== "function") return call();
      const ms = Math.max(Number(delay) || 0, 0);
      const timer = {
        due: skipped + ms,
        ms,
        ticked: false,
        run() {
          Object.assign(timer, { due: skipped + ms, ticked: true });
          if (name === "setTimeout") clearTimeout(id);
          task.apply(window, rest);
        },
      };
      args.splice(0, 2, timer.run, ms < STEPPED_MS ? ms : 2 ** 31 - 1);
      const id = call() as number;
      timers.set(id, timer);
      return id;
    });
  }
  for (const name of ["clearTimeout", "clearInterval"] as const) {
    wrap(window, name, (_, [id]) => (timers.delete(id), cancel(id as number)));
  }
  // A debounce that fires early asks the clock whether it should have.
  wrap(Date, "now", (call) => (call() as number) + Math.round(skipped));
  window.Date = new Proxy(Date, {
    construct: (date, args, target) => Reflect.construct(date, args.length > 0 ? args : [date.now()], target),
  });

  // The driver learns of a request a moment after the page, and waits for it from then on.
  function send(ended: Promise<unknown>) {
    sent++;
    sending++;
    void Promise.race([ended, sleep(500)]).then(() => sending--);
  }
  // What a page sends as it is left, and all that a shared worker does, gets past the driver's routes.
  addEventListener("pagehide", () => (leaving = true), true);
  addEventListener("visibilitychange", () => (leaving ||= document.hidden), true);
  wrap(Navigator.prototype, "sendBeacon", () => true);
  for (const name of ["fetchLater", "SharedWorker"]) Reflect.deleteProperty(window, name);
  wrap(window, "fetch", (call, args) => {
    if (leaving) return new Promise(() => undefined);
    if (args[0] instanceof Request ? args[0].keepalive : (args[1] as RequestInit | undefined)?.keepalive) {
      args[1] = { ...(args[1] as RequestInit), keepalive: false };
    }
    const answer = call() as Promise<Response>;
    send(answer.catch(() => undefined));
    // A new promise, which is still unhandled if the page does not handle it.
    return answer.then();
  });
  XMLHttpRequest.prototype.send = new Proxy(XMLHttpRequest.prototype.send, {
    apply(original, xhr: XMLHttpRequest, args) {
      if (leaving) return;
      send(new Promise((end) => xhr.addEventListener("loadend", end)));
      Reflect.apply(original, xhr, args);
    },
  });
  const alerts: string[] = [];
  wrap(window, "alert", (_, [text]) => void alerts.push(String(text)));
  const all = { subtree: true, childList: true, attributes: true, characterData: true };
  new MutationObserver(() => changes++).observe(document, all);

  const calls = () => handle()?.snapshot().calls ?? [];
  const made = () => calls().reduce((sum, { hits }) => sum + hits, sent);

  /** Waits until the page has drawn, has nothing to do and stays so. A page that never does is not waited for twice. */
  async function rest(calmMs: number, requests: number) {
    for (const start = realNow(); ; restless ||= realNow() > start + 2000 + calmMs) {
      const before = changes;
      await Promise.race([new Promise(onFrame), sleep(1000)]);
      await sleep(calmMs);
      if (onIdle) await new Promise((wake) => onIdle(wake, { timeout: restless ? 100 : 1000 }));
      const loads = document.readyState !== "complete" && realNow() < 10_000;
      if (made() !== requests || (sending === 0 && !loads && (restless || changes === before))) return;
    }
  }

  /** The next timer within the time left. Far ahead, clocks and polls are passed over. */
  function next(leftMs: number) {
    let first;
    for (const timer of timers.values()) {
      const isRoutine = timer.ticked || (polls.get(timer.ms) ?? 0) >= 3;
      if (!(isRoutine && leftMs > NEAR_MS) && timer.due < (first?.due ?? skipped + leftMs)) first = timer;
    }
    return first;
  }

  let told = "";
  const self: Probe = {
    async step(calmMs, leftMs) {
      const before = made();
      await rest(calmMs, before);
      // What was passed over gets the last of the time, since it may be counting down to a retry.
      if (leftMs > NEAR_MS && made() === before && !next(leftMs) && next(NEAR_MS)) {
        skipped += leftMs - NEAR_MS;
        leftMs = NEAR_MS;
      }
      let [fired, timer] = [0, undefined as ReturnType<typeof next>];
      for (; fired < 50 && made() === before && (timer = next(leftMs)); fired++) {
        const wait = Math.max(timer.due - skipped, 0);
        skipped += wait;
        leftMs -= Math.max(wait, 1);
        try {
          timer.run();
        } catch (error) {
          reportError(error);
        }
        await sleep(0);
      }
      const news = JSON.stringify([handle()?.report(), calls().length]);
      if (news !== told) polls.clear();
      else if (timer && made() !== before) polls.set(timer.ms, (polls.get(timer.ms) ?? 0) + 1);
      told = news;
      return { leftMs, still: fired === 0 && made() === before, made: made(), news };
    },

    end: () => void (leaving = true),

    look() {
      // What is fading in is as good as there.
      for (const animation of document.getAnimations()) {
        const left = Number(animation.effect?.getComputedTiming().endTime) - Number(animation.currentTime);
        if (left <= 1500 && animation.playbackRate > 0) animation.finish();
      }
      const { route = "", calls = [], reads = [], report = [] } = handle()?.snapshot() ?? {};
      const measures = measure();
      measures.texts.push(...alerts);
      return { url: location.href, route, calls, reads, row: report[0], problem: self.problem, ...measures };
    },
  };
  return self;
}
