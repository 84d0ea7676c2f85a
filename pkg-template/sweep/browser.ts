// The browser as Rust's sweep knows it: visits in, measurements out.
import type { Browser, BrowserContextOptions } from "playwright-core";
import type { SweepSeen, SweepVisit } from "../generated/types.js";
import type { MockOptions } from "../page/options.js";
import { installation } from "./inject.js";
import { measure } from "./measure.js";
import { network } from "./network.js";
import { probe } from "./probe.js";
import { Session } from "./session.js";
import { MUTE } from "./sockets.js";
import { LOBBY, Tab } from "./tab.js";
import { PROBE, visit } from "./visit.js";

export interface Setting {
  /** The folder that screenshots go under. */
  out: string;
  workers: number;
  context?: BrowserContextOptions;
  /** The file of the storage state, where a renewed session is written back. */
  session?: string;
  mock?: MockOptions;
}

export async function sweeper(browser: Browser, { out, workers, context, session, mock: given }: Setting) {
  const mock = { ...given };
  const shared = network(mock, new Session(session));
  const backstop = await shared.backstop(browser);
  const content = () => `if (location.pathname !== "${LOBBY}") {
    ${MUTE}
    ${PROBE} = (${probe})(${measure});
    if (top === self) try { ${installation({ ...mock, writes: "block" })} } catch (error) { ${PROBE}.problem = error.message; }
  }`;
  async function newContext() {
    // An app without Maple Mock has had no reason to allow WebAssembly, and a service worker would get past the routes.
    const made = await browser.newContext({ ...context, bypassCSP: true, serviceWorkers: "block" });
    await made.addInitScript({ content: content() });
    return made;
  }
  const tabs = Array.from({ length: workers }, (_, id) => new Tab(id, shared, newContext));

  return {
    written: () => shared.session.written,

    async visit(visits: SweepVisit[], onStart: (index: number) => void): Promise<SweepSeen[]> {
      const [queue, seen] = [visits.entries(), [] as SweepSeen[]];
      const work = async (tab: Tab) => {
        for (const [index, planned] of queue) {
          onStart(index);
          seen[index] = await visit(tab, planned, out);
        }
      };
      await Promise.all(tabs.map(work));
      return seen;
    },

    async declare(reads: string[], mutations: string[]): Promise<boolean> {
      mock.reads = [...new Set([...(mock.reads ?? []), ...reads])];
      mock.mutations = [...new Set([...(mock.mutations ?? []), ...mutations])];
      const isNew = shared.configure();
      // A tab's script has the options that it was opened with.
      if (isNew) await Promise.all(tabs.map((tab) => tab.close()));
      return isNew;
    },

    async close() {
      await shared.session.written;
      await Promise.all(tabs.map((tab) => tab.close()));
      await backstop.detach();
    },
  };
}
