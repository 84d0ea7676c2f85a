// What a sweep puts into a page before anything else: it tells when the page is at rest, and runs
// its timers ahead. It is sent to the browser as text, so it uses nothing outside itself.
import type { SweepLook } from "./generated/types.js";
import type { MockHandle } from "./handle.js";
import type { Measures } from "./sweep-measure.js";

export interface Step {
  /** How much of the time to skip is left. */
  leftMs: number;
  /** Whether nothing happened, and nothing is due within that time. */
  still: boolean;
  /** How many requests the document has made, counting both the mock's and the network's. */
  made: number;
  /** Changes when the mocked call moves on, or a new call is made. */
  news: string;
}

export interface Probe {
  step(calmMs: number, leftMs: number): Promise<Step>;
  look(): SweepLook;
  /** Why the mock could not be set up. */
  problem?: string;
}

export function probe(measure: () => Measures): Probe {
  const { setTimeout: later, clearTimeout: cancel, requestAnimationFrame: onFrame } = window;
  const onIdle = window.requestIdleCallback as typeof requestIdleCallback | undefined;
  const realNow = performance.now.bind(performance);
  const sleep = (ms: number) => new Promise((wake) => later(wake, ms));
  const handle = () => (globalThis as Record<symbol, MockHandle | undefined>)[Symbol.for("@maple-kit/mock.installed")];
  const timers = new Map<unknown, { due: number; every?: number; ticked?: boolean; run(): void }>();
  let [skipped, sent, sending, changes, restless, leaving] = [0, 0, 0, 0, false, false];
  const now = () => realNow() + skipped;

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
        due: now() + ms,
        every: name === "setInterval" ? ms : undefined,
        ticked: false,
        run() {
          Object.assign(timer, { due: now() + ms, ticked: true });
          if (timer.every === undefined) clearTimeout(id);
          task.apply(window, rest);
        },
      };
      args[0] = timer.run;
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
  addEventListener("visibilitychange", () => (leaving = document.hidden), true);
  wrap(Navigator.prototype, "sendBeacon", () => true);
  // Nothing tells a socket's writes from its other messages.
  wrap(WebSocket.prototype, "send", () => undefined);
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
      if (onIdle) await new Promise((wake) => onIdle(wake, { timeout: 1000 }));
      const loads = document.readyState !== "complete" && realNow() < 10_000;
      if (made() !== requests || (sending === 0 && !loads && (restless || changes === before))) return;
    }
  }

  /** The next timer within the time left. Far ahead, an interval that has ticked is a clock or a poll. */
  function next(leftMs: number) {
    let first;
    for (const timer of timers.values()) {
      if (!(timer.ticked && leftMs > 2000) && timer.due < (first?.due ?? now() + leftMs)) first = timer;
    }
    return first;
  }

  const self: Probe = {
    async step(calmMs, leftMs) {
      const before = made();
      await rest(calmMs, before);
      let fired = 0;
      for (let timer; fired < 50 && made() === before && (timer = next(leftMs)); fired++) {
        const wait = Math.max(timer.due - now(), 0);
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
      return { leftMs, still: fired === 0 && made() === before, made: made(), news };
    },

    look() {
      // What is fading in is as good as there.
      for (const animation of document.getAnimations()) {
        const left = Number(animation.effect?.getComputedTiming().endTime) - Number(animation.currentTime);
        if (left <= 1500 && animation.playbackRate > 0) animation.finish();
      }
      const { route = "", calls = [], report = [] } = handle()?.snapshot() ?? {};
      return { url: location.href, route, calls, row: report[0], problem: self.problem, ...measure() };
    },
  };
  return self;
}
