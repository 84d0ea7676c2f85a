// Carries out the fate that Rust gives each request of a sweep, and keeps the answers to replay.
/// <reference types="node" />
import type { Browser, CDPSession, Request, Route } from "playwright-core";
import { lasting } from "../wasm/server.js";
import type { SweepFate } from "../generated/types.js";
import type { MockOptions } from "../page/options.js";
import { WORKER_MARK, workerScripts } from "./sockets.js";
import { plainRequest, type Session } from "./session.js";

/** A call that takes longer is a long poll or a stream. A file may be waiting for a compiler. */
const PATIENCE_MS = { call: 15_000, file: 60_000 };

const NO_TAB = 2 ** 32 - 1;

type Answer = { status: number; headers: Record<string, string>; body: Buffer };

export function network(options: MockOptions, session: Session) {
  const traffic = lasting((server) => new server.Traffic(options));
  const answers = new Map<string, Promise<Answer | undefined>>();

  async function ask(route: Route, key: string): Promise<Answer | undefined> {
    const isCall = ["fetch", "xhr"].includes(route.request().resourceType());
    try {
      // A module's imports are relative to where a redirect ends, so the browser must follow that itself.
      const response = await route.fetch(
        isCall ? { timeout: PATIENCE_MS.call } : { timeout: PATIENCE_MS.file, maxRedirects: 0 },
      );
      const answer = { status: response.status(), headers: response.headers(), body: await response.body() };
      session.hear(route.request(), response.headersArray(), answer.body);
      await response.dispose();
      traffic().answered(key, answer.status);
      return answer;
    } catch (error) {
      if (/Timeout \d+ms exceeded/.test(String(error))) traffic().staysOpen(route.request().url());
      answers.delete(key);
      return undefined;
    }
  }

  return {
    session,
    begin: (tab: number, page: string) => traffic().begin(tab, page),

    /** Takes up a change to the options, and says whether their `reads` or `mutations` have grown. */
    configure: () => traffic().configure(options),

    fate: (tab: number, request: Request): SweepFate => traffic().fate(tab, plainRequest(request)),

    /**
     * Refuses writes once more, for the whole browser, until the session is detached. Playwright's routes let
     * through what a frame or a worker sends as its page is left.
     */
    async backstop(browser: Browser): Promise<CDPSession> {
      const session = await browser.newBrowserCDPSession();
      const serveWorker = workerScripts(session);
      session.on("Fetch.requestPaused", (paused) => {
        const { requestId, resourceType, request } = paused;
        const [kind, headers] = [resourceType.toLowerCase(), Object.entries(request.headers)];
        const body = request.postData ? Buffer.from(request.postData) : null;
        const fail = () => session.send("Fetch.failRequest", { requestId, errorReason: "Aborted" });
        function decide() {
          if (traffic().fate(NO_TAB, { ...request, kind, headers, body }).fate === "refuse") return fail();
          const isWorker = WORKER_MARK.test(request.url) || paused.responseStatusCode !== undefined;
          return isWorker ? serveWorker(paused).catch(fail) : session.send("Fetch.continueRequest", { requestId });
        }
        // The request may be gone by now.
        decide().catch(() => undefined);
      });
      await session.send("Fetch.enable");
      return session;
    },

    /** Answers as the server did. If it gave no answer, the browser finds out why for itself. */
    async replay(route: Route, key: string) {
      if (WORKER_MARK.test(route.request().url())) return route.continue();
      if (!answers.has(key)) answers.set(key, ask(route, key));
      const answer = await answers.get(key);
      await (answer ? route.fulfill(answer) : route.continue());
    },
  };
}

export type Network = ReturnType<typeof network>;
