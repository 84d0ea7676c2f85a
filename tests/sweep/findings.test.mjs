// What a sweep finds, and what it leaves alone.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { startDemo } from "../../www/serve.mjs";
import { assertAccessible } from "../browser/desk.mjs";
import { bundle, fromRoot, launchChromium, sendJson, sendScript } from "../support/index.mjs";
import { found, site, sweep, TEAMS, teamsPage } from "./support.mjs";

test("a page with one fault of each kind", async (t) => {
  const server = await site(t, { "/faults": readFileSync(fromRoot("tests/sweep/faults.html"), "utf8") });
  const { code, stdout, stderr, report, out } = await sweep([
    `${server.origin}/faults`,
    "--states",
    "empty,error,long",
  ]);

  await t.test("each is found, and nothing else", () => {
    assert.equal(code, 1, stderr);
    assert.deepEqual(found(report), [
      "rest:GET /api/blank error blank",
      "rest:GET /api/crash empty crash",
      "rest:GET /api/loop empty request-loop",
      "rest:GET /api/overflow long overflow",
      "rest:GET /api/stuck error stuck-loading",
      "rest:GET /api/text empty bad-text",
    ]);
    assert.equal(report.runs.length, 21);
    for (const run of report.runs) assert.ok(run.route === "/faults" && existsSync(join(out, run.screenshot)));
    assert.match(stderr, /28\/28/);
    assert.match(
      stdout,
      /GET \/api\/text · empty\n {2}bad-text: The page shows "NaN seats each"\n {2}http.*maple-mock=/,
    );
  });

  await t.test("the backend is asked once for each call", () => {
    const asked = server.requests.map(({ path }) => path).filter((path) => path.startsWith("/api/"));
    assert.deepEqual([asked.length, new Set(asked).size], [7, 7]);
  });

  await t.test("the sheet works from a file", async (t) => {
    const browser = await launchChromium();
    t.after(() => browser.close());
    const page = await browser.newPage();
    await page.goto(pathToFileURL(join(out, "index.html")).href);
    assert.deepEqual(
      [await page.locator(".cards figure").count(), await page.locator(".tiles figure").count()],
      [6, 28],
    );
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      await assertAccessible(page);
    }

    await page.getByRole("button", { name: "empty: GET /api/crash" }).first().click();
    const viewer = page.getByRole("dialog");
    const crash = report.runs.find((run) => run.findings[0]?.kind === "crash");
    assert.match(await viewer.innerText(), /TypeError: Cannot read properties of undefined/);
    assert.equal(await viewer.getByRole("link").getAttribute("href"), crash.link);
    const pictures = await viewer
      .locator("img")
      .evaluateAll((all) => Promise.all(all.map((img) => img.decode().then(() => [img.src, img.naturalWidth]))));
    const expected = [report.pages[0], crash].map(({ screenshot }) => [
      pathToFileURL(join(out, screenshot)).href,
      1280,
    ]);
    assert.deepEqual(pictures, expected);
    await page.keyboard.press("ArrowRight");
    assert.match(await viewer.innerText(), /The page shows nothing/);
    await page.setViewportSize({ width: 360, height: 740 });
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
  });
});

test("the demo, which has its own installation, has no finding", async (t) => {
  const demo = await startDemo();
  t.after(demo.close);
  // The benchmark sweeps all of it.
  const pages = ["/", "/customers", "/articles"].map((path) => demo.url + path);
  const { code, stderr, report } = await sweep([...pages, "--states", "empty,long,error", "--viewport", "360x740"]);
  assert.deepEqual([code, found(report)], [0, []], stderr);
  assert.deepEqual(
    report.pages.map(({ route }) => route),
    ["/tickets", "/customers", "/articles"],
  );
  const failed = report.runs.filter(({ state }) => state === "error").map(({ key }) => key);
  for (const key of ["rest:GET /api/stats", "trpc:renewal.upcoming", "graphql:Articles"])
    assert.ok(failed.includes(key));
});

test("react-admin has no finding, though a failure leads it to a list that is always too wide", async (t) => {
  const contents = `import { createRoot } from "react-dom/client";
    import { Admin, Datagrid, List, Resource, ShowGuesser, TextField } from "react-admin";
    import provider from "ra-data-json-server";
    const list = <List><Datagrid sx={{ minWidth: 700 }}><TextField source="name" /></Datagrid></List>;
    createRoot(document.getElementById("app")).render(
      <Admin disableTelemetry dataProvider={provider("/api")}><Resource name="teams" list={list} show={ShowGuesser} /></Admin>,
    );`;
  const stdin = { contents, loader: "jsx", resolveDir: fromRoot("tests") };
  const script = await bundle("", { stdin, jsx: "automatic", minify: true });
  const server = await site(t, {
    "/": '<div id="app"></div><script src="/app.js"></script>',
    "/app.js": (_, response) => sendScript(response, script),
    "/api/teams": (_, response) => sendJson(response, TEAMS.items, 200, { "x-total-count": 3 }),
    "/api/teams/1": (_, response) => sendJson(response, TEAMS.items[0]),
  });
  const options = ["--states", "long,error", "--viewport", "390x844"];
  const { code, stderr, report } = await sweep([`${server.origin}/#/teams/1/show`, ...options]);
  assert.deepEqual([code, found(report), report.runs.length], [0, [], 2], stderr);
  assert.ok(server.requests.some(({ path }) => path === "/api/teams"));
});

test("what only resembles a fault is no finding", async (t) => {
  const server = await site(t, {
    // A request for each row, one after another; a poll; and a report of any failure, which is refused.
    "/busy": teamsPage(`shown.then(async (text) => {
      if (text.includes("could not")) return fetch("/api/failures", { method: "POST" });
      for (const _ of text.split(",")) await get("/api/owner");
    });
    setInterval(() => get("/api/status?at=" + Date.now()), 1000);`),
    // It polls for each row, so more rows poll more; and its clock never lets it rest.
    "/live":
      teamsPage(`shown.then((text) => text.split(",").slice(0, 8).forEach(() => setInterval(() => get("/api/job"), 1000)));
      const clock = document.body.appendChild(document.createElement("time"));
      (function tick() { clock.textContent = Date.now(); requestAnimationFrame(tick); })();`),
    // It retries on an interval, and then says in an alert that it has given up.
    "/patient": `<p>Loading</p><script>
      let tries = 0;
      const say = (text) => (clearInterval(timer), (document.querySelector("p").textContent = text));
      const load = () => fetch("/api/teams").then(({ ok }) => (ok ? say("Teams") : ++tries === 5 && alert("Failed", clearInterval(timer))));
      const timer = setInterval(load, 1500);
      load();
    </script>`,
    // Its spinner is no text, and the badge is left out both while it loads and when it fails.
    "/quiet": `<div style="width: 20px; height: 20px; border: 2px solid"></div><script>
      const say = (text) => (document.querySelector("div").outerHTML = "<p>" + text);
      fetch("/api/teams").then((answer) => say(answer.ok ? "Teams in NaNaimo" : "Failed"));
      fetch("/api/owner").then((answer) => answer.ok && document.body.append("An owner"));
    </script>`,
  });
  const pages = ["busy", "quiet", "live", "patient"].map((name) => `${server.origin}/${name}`);
  const { stderr, report } = await sweep([...pages, "--states", "many,error,loading", "--calls", "/api/teams"]);
  assert.deepEqual([found(report), report.runs.length], [[], 12], stderr);
  const badge = await sweep([pages[1], "--states", "error", "--calls", "/api/owner"]);
  assert.deepEqual([found(badge.report), badge.report.runs.length], [[], 1]);
});

test("loops on a timer and of reloads are found, and a state that changes nothing is skipped", async (t) => {
  const server = await site(t, {
    "/": teamsPage(`const again = () => get("/api/teams").catch(() => setTimeout(again, 150));
      shown.then((text) => (text === "No teams" ? location.reload() : again()));
      get("/api/plan").catch(() => {});`),
    "/api/plan": (_, response) => sendJson(response, { id: 1 }),
  });
  const { report, stderr } = await sweep([server.origin, "--states", "empty,error"]);
  const expected = ["rest:GET /api/teams empty request-loop", "rest:GET /api/teams error request-loop"];
  assert.deepEqual(found(report), expected, stderr);
  assert.deepEqual(
    report.skipped.map(({ key, state, note }) => [key, state, note]),
    [["rest:GET /api/plan", "empty", "no list found"]],
  );
});
