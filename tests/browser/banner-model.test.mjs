// For seeded walks over tabs, routes, reloads, Back, short links and server rendering, the banner tells the truth.
/* global mock */
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { launchChromium, mockLink } from "../support/index.mjs";
import { CASES, randomFrom } from "../support/random.mjs";
import { look, REAL, twoPages } from "./two-pages.mjs";

const links = new Map();
let browser, app;
before(async () => ([browser, app] = await Promise.all([launchChromium(), twoPages(links)])));
after(() => Promise.all([browser.close(), app.close()]));

const PATHS = ["/a", "/b"];
const STEPS = 12;

function recipeFrom({ pick }) {
  const [path, state] = [pick(PATHS), pick(["empty", "one"])];
  const entry = pick([
    { key: `rest:GET /api${path}`, state },
    { key: `rest:GET /service${path}`, state },
    { key: "any:reads", state, route: path },
  ]);
  const as = pick([undefined, { role: "clerk" }]);
  // The second is a link of an earlier version, whose route holds for all of it.
  return pick([
    { version: 4, calls: [entry], as },
    { version: 3, calls: [entry], as, route: path },
  ]);
}

/** What is untrue of a tab's banner, if anything. */
function lie({ path, role, server, browser, hasHadMocked, banner, headline, state }) {
  const isMocked = server !== REAL || browser !== REAL;
  const claims = (call) => state && headline.trim() === `GET ${call}${path}` && !banner.includes("Not in force");
  if (isMocked && !state) return "mocked data has no banner";
  if (state && !hasHadMocked) return "real data has a banner";
  if ((claims("/api") && browser === REAL) || (claims("/service") && server === REAL)) return "a real call is named";
  if ((role === "clerk") !== banner.includes("Showing as clerk")) return "the roles differ";
  return undefined;
}

/** Waits until a tab has shown the same, true thing twice running, since it may reload itself once. */
async function settle(page, trail) {
  let last, now;
  for (const end = Date.now() + 10_000; Date.now() < end; await sleep(60)) {
    [last, now] = [now, await look(page)];
    if (now && !lie(now) && JSON.stringify(now) === JSON.stringify(last)) return now;
  }
  assert.fail(`${now ? lie(now) : "it never loaded"}: ${JSON.stringify(now)}, after\n${trail.join("\n")}`);
}

for (let seed = 1; seed <= Math.ceil(CASES / 75); seed++) {
  test(`walk ${seed}`, async (t) => {
    const [context, below, tabs, trail] = [await browser.newContext(), randomFrom(seed), [], []];
    const dice = { pick: (list) => list[below(list.length)] };
    t.after(() => context.close());
    const told = (what, value) => (trail.push(`${what} ${JSON.stringify(value) ?? ""}`), value);
    const recipe = () => told("  with", recipeFrom(dice));
    const address = () => told("  at", app.origin + dice.pick(PATHS));
    const open = async (url) => {
      tabs.push(await context.newPage());
      await tabs.at(-1).goto(url, { waitUntil: "commit" });
      return tabs.at(-1);
    };
    const reloading = (page, ...action) => Promise.all([page.waitForEvent("load"), page.evaluate(...action)]);
    const shortLink = (id) => open(`${address()}?maple-mock-id=${id.padStart(32, "a")}`);
    const follow = (page, { path }) => page.click(`a:not([href="${path}"])`);
    const steps = {
      follow,
      "follow again": follow,
      reload: (page) => page.reload({ waitUntil: "commit" }).then(() => {}),
      back: (page) => page.evaluate(() => navigation.canGoBack && history.back()).then(() => sleep(50)),
      apply: (page) => reloading(page, (recipe) => mock.apply(recipe), recipe()).then(() => {}),
      "apply in place": (page) => page.evaluate((recipe) => mock.apply(recipe, { reload: false }), recipe()),
      "turn off": (page) => reloading(page, () => mock.turnOff()).then(() => {}),
      "new tab": () => open(address()),
      link: () => open(mockLink(address(), recipe())),
      "short link": () => (links.set(String(seed).padStart(32, "a"), recipe()), shortLink(String(seed))),
      "dead short link": () => shortLink("dead"),
      "other tab": () => dice.pick(tabs),
    };
    let page = await open(mockLink(address(), recipe()));
    for (let step = 0; step < STEPS; step++) {
      const shown = await settle(page, trail);
      page = (await steps[told("step", dice.pick(Object.keys(steps)))](page, shown)) || page;
    }
    for (const tab of tabs) await settle(tab, trail);
  });
}

test("each page gets its own mock, from the server too, when a link is followed", async (t) => {
  const page = await browser.newPage();
  t.after(() => page.close());
  const calls = [{ key: "any:reads", state: "empty", route: "/a" }];
  await page.goto(mockLink(`${app.origin}/a`, { version: 4, calls }));
  await settle(page, []);
  await page.evaluate(() => (globalThis.isFirstDocument = true));
  for (const [path, count] of [
    ["/b", REAL],
    ["/a", 0],
  ]) {
    await page.click(`a[href="${path}"]`);
    const { server, browser } = await settle(page, []);
    assert.deepEqual([server, browser], [count, count]);
    const listed = await page.evaluate(() => mock.snapshot().calls.map(({ key }) => key));
    assert.deepEqual(
      listed.filter((key) => /\w\/[ab]$/.test(key)),
      [`rest:GET /api${path}`, `rest:GET /service${path}`],
    );
  }
  assert.ok(await page.evaluate("isFirstDocument"));
});

test("a write carries its own page's mock to the server, wherever the pointer or the last click was", async (t) => {
  const page = await browser.newPage();
  t.after(() => page.close());
  const calls = [{ key: "rest:POST /service/save", state: "error", route: "/a" }];
  await page.goto(mockLink(`${app.origin}/a`, { version: 4, calls }));
  await settle(page, []);
  await page.evaluate(() => (document.links[1].onclick = () => false));
  await page.click('a[href="/b"]');
  const sent = page.waitForRequest("**/api/save");
  await page.evaluate(() => fetch("/api/save", { method: "POST" }));
  assert.match((await (await sent).allHeaders()).cookie, /maple-mock=ey/);
});
