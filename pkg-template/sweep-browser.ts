// The browser as Rust's sweep knows it: visits in, measurements out.
import type { Browser, BrowserContextOptions } from "playwright-core";
import type { SweepSeen, SweepVisit } from "./generated/types.js";
import type { MockOptions } from "./options.js";
import { installation } from "./sweep-inject.js";
import { measure } from "./sweep-measure.js";
import { network } from "./sweep-network.js";
import { probe } from "./sweep-probe.js";
import { muteSockets } from "./sweep-sockets.js";
import { LOBBY, Tab } from "./sweep-tab.js";
import { PROBE, visit } from "./sweep-visit.js";

export interface Setting {
  /** The folder that screenshots go under. */
  out: string;
  workers: number;
  context?: BrowserContextOptions;
  mock?: MockOptions;
  onVisit?(label: string): void;
}

export async function sweeper(browser: Browser, { out, workers, context, mock, onVisit }: Setting) {
  const shared = network(mock);
  const backstop = await shared.backstop(browser);
  const content = `if (location.pathname !== "${LOBBY}") {
    (${muteSockets})();
    ${PROBE} = (${probe})(${measure});
    if (top === self) try { ${installation({ ...mock, writes: "block" })} } catch (error) { ${PROBE}.problem = error.message; }
  }`;
  async function newContext() {
    // An app without Maple Mock has had no reason to allow WebAssembly, and a service worker would get past the routes.
    const made = await browser.newContext({ ...context, bypassCSP: true, serviceWorkers: "block" });
    await made.addInitScript({ content });
    return made;
  }
  const tabs = Array.from({ length: workers }, (_, id) => new Tab(id, shared, newContext));

  return {
    async visit(visits: SweepVisit[]): Promise<SweepSeen[]> {
      const [queue, seen] = [visits.entries(), [] as SweepSeen[]];
      const work = async (tab: Tab) => {
        for (const [index, planned] of queue) {
          onVisit?.(planned.label);
          seen[index] = await visit(tab, planned, out);
        }
      };
      await Promise.all(tabs.map(work));
      return seen;
    },

    async close() {
      await Promise.all(tabs.map((tab) => tab.close()));
      await backstop.detach();
    },
  };
}
