// One tab of a sweep. A new context costs three times the CPU of a visit, so a tab is wiped and used again.
/// <reference types="node" />
import { setTimeout as sleep } from "node:timers/promises";
import type { BrowserContext, Page, Request, Route } from "playwright-core";
import type { SweepSeen, SweepVisit } from "../generated/types.js";
import { keepRecipe } from "./inject.js";
import type { Network } from "./network.js";

/** An empty page at the app's own origin, from which its storage is set. */
export const LOBBY = "/.maple-sweep";

type Saved = Awaited<ReturnType<BrowserContext["storageState"]>>;

/** In the lobby: puts storage back as it was saved, and says whether that was all there is. */
async function wipe(items: { name: string; value: string }[]) {
  sessionStorage.clear();
  localStorage.clear();
  for (const { name, value } of items) localStorage.setItem(name, value);
  const [databases, cached] = await Promise.all([indexedDB.databases(), globalThis.caches?.keys() ?? []]);
  return databases.length + cached.length === 0;
}

export class Tab {
  page!: Page;
  /** What the visit under way has shown. */
  seen!: SweepSeen;
  /** How many requests the network has been asked for. */
  asked = 0;
  private saved?: Saved;
  private lobby = "";
  private mostLoads = 0;
  private readonly waits = new Map<Request, { ended: Promise<unknown>; end(value?: unknown): void }>();

  constructor(
    private readonly id: number,
    private readonly network: Network,
    private readonly newContext: () => Promise<BrowserContext>,
  ) {}

  /** Loads a page as if into a new browser. */
  async open({ url, viewport, recipe, pace }: SweepVisit, seen: SweepSeen): Promise<void> {
    const { origin } = new URL(url);
    [this.seen, this.lobby] = [structuredClone(seen), origin + LOBBY];
    const enter = async () => {
      if (this.page.url() !== this.lobby) await this.page.goto(this.lobby);
      return this.page.evaluate(wipe, this.saved?.origins.find((it) => it.origin === origin)?.localStorage ?? []);
    };
    if (!(this.saved && (await enter().catch(() => false)))) await this.renew().then(enter);
    const [context, { session }] = [this.page.context(), this.network];
    await session.written;
    await Promise.all([
      context.clearCookies().then(() => context.addCookies(session.cookies ?? this.saved?.cookies ?? [])),
      this.page.evaluate(keepRecipe, recipe),
      this.page.setViewportSize(viewport),
    ]);
    [this.seen, this.mostLoads] = [seen, pace.loads];
    this.waits.clear();
    this.network.begin(this.id, url);
    const response = await this.page.goto(url, { waitUntil: "commit" });
    seen.status = response?.status() ?? 0;
    // A server may renew the session as it renders the page, or as it redirects to it.
    const steps = [];
    for (let step = response?.request() ?? null; step; step = step.redirectedFrom()) steps.unshift(step);
    for (const step of session.isKept ? steps : [])
      session.hear(step, (await (await step.response())?.headersArray()) ?? []);
  }

  /** Ends the page, with its frames and workers. A browser that closes lets their requests through. */
  async leave(): Promise<void> {
    // What it does as it is left is no part of its visit.
    this.seen = structuredClone(this.seen);
    await this.page.goto(this.lobby);
  }

  /** Waits for the requests that are under way. */
  async idle(): Promise<void> {
    await Promise.all([...this.waits.values()].map(({ ended }) => ended));
  }

  async close(): Promise<void> {
    const wasOpen = this.saved;
    this.saved = undefined;
    if (wasOpen) await this.page.context().close();
  }

  private async renew() {
    await this.close();
    const context = await this.newContext();
    const saved = await context.storageState();
    // A request fails to be routed when its page has moved on.
    await context.route("**", (route) => this.route(route).catch(() => this.finish(route.request())));
    context.on("requestfinished", (request) => this.finish(request));
    context.on("requestfailed", (request) => this.finish(request));
    [this.page, this.saved] = [await context.newPage(), saved];
    this.page.on("pageerror", ({ name, message }) => this.seen.errors.push(name ? `${name}: ${message}` : message));
    this.page.on("popup", (popup) => void popup.close());
  }

  private async route(route: Route) {
    const request = route.request();
    if (new URL(request.url()).pathname === LOBBY) return route.fulfill({ contentType: "text/html", body: "" });
    const decided = this.network.fate(this.id, request);
    const isLoad = request.isNavigationRequest() && request.frame() === this.page.mainFrame();
    // This error leaves the page where it is.
    if (decided.fate === "refuse") return (this.seen.refused.push(decided.refusal), route.abort("aborted"));
    if (isLoad && ++this.seen.loads > this.mostLoads) return route.abort("aborted");
    if (decided.fate === "send" && !isLoad) return route.continue();
    this.asked++;
    let end!: () => void;
    const ended = new Promise<void>((resolve) => (end = resolve));
    this.waits.set(request, { ended, end });
    await (decided.fate === "send" ? route.continue() : this.network.replay(route, decided.key));
    // A body that the page never reads is never finished.
    await Promise.race([ended, sleep(isLoad ? 15_000 : 1000, undefined, { ref: false })]);
    this.finish(request);
  }

  private finish(request: Request) {
    this.waits.get(request)?.end();
    this.waits.delete(request);
  }
}
