// A page must not be able to tell the patch from the browser, nor a mocked answer from a server's.
// Every scenario runs unpatched first, and each patched run has to leave the same trace.
//
// SUITE_BROWSER is chromium (the default), firefox or webkit.
// SUITE_SETUP and SUITE_ONLY are patterns for the set-ups and the scenarios to run.
import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { bundle, mockLink, selfSigned, send, sendScript, serve } from "../support/index.mjs";
import { createApi, NAMING_ANOTHER, NAMING_THESE } from "./api.mjs";
import { DEPARTURES } from "./departures.mjs";
import { drivers } from "./drivers.mjs";
import { SCRIPTS, SETUPS } from "./setups.mjs";

const { SUITE_BROWSER = "chromium", SUITE_ONLY = "", SUITE_SETUP = "" } = process.env;
const tls = selfSigned();
const bundles = {};
let driver;

before(async () => {
  for (const [name, source] of Object.entries(SCRIPTS)) bundles[`/scripts/${name}`] = await bundle(source);
  driver = await drivers[SUITE_BROWSER]();
});
after(() => driver.close());

/** One page load, on origins of its own so that nothing stored is carried over. Gives the traces by scenario. */
async function run({ scripts, groups }, { patched, calls, real }) {
  const api = createApi({ real });
  const [other, secure] = [await serve(api), await serve(api, tls)];
  const settings = JSON.stringify({ groups, only: SUITE_ONLY, other: other.origin, secure: secure.origin });
  const install = patched ? ["/script.js", ...(calls === NAMING_THESE ? ["/scripts/send"] : [])] : [];
  const tags = (names) =>
    names
      .flatMap((name) => (name === "maple" ? install : `/scripts/${name}`))
      .map((source) => `<script src="${source}"></script>`)
      .join("");
  const pages = {
    "/": `<body><script>var suite = ${settings}</script>${tags(["first", ...scripts, "main"])}`,
    "/frame": tags(["maple"]),
    "/empty": "",
  };

  let report;
  const traces = new Promise((resolve) => (report = resolve));
  const here = await serve((request, response) => {
    if (request.path === "/traces") report(JSON.parse(request.body));
    const type = `text/html; charset=${request.query.get("charset") ?? "utf-8"}`;
    if (request.path in pages) return send(response, type, `<!doctype html>${pages[request.path]}`);
    if (request.path in bundles) return sendScript(response, bundles[request.path]);
    return api(request, response);
  });
  try {
    await driver.open(calls ? mockLink(here.origin, calls) : here.origin);
    return await traces;
  } finally {
    await Promise.all([here, other, secure].map((server) => server.close()));
  }
}

/** For each scenario that differs, the calls that it differs on, and where the first one's traces part. */
function differences(oracle, traces, departures) {
  const found = new Map();
  for (const [name, expected] of Object.entries(oracle)) {
    const actual = traces[name];
    const at = [...expected, undefined].findIndex((line, index) => line !== actual[index]);

    const [scenario, call] = name.split(/ (?=\[)/);
    if (at < 0 || scenario in departures || name in departures) continue;
    const from = (lines) => lines.slice(at, at + 3).join("\n           ") || "(nothing more)";
    const first = `${name}, from line ${at + 1}\n  browser: ${from(expected)}\n  patched: ${from(actual)}`;
    found.set(scenario, found.has(scenario) ? `${found.get(scenario)} ${call}` : `${first}\n  also on:`);
  }
  return found;
}

for (const [title, setup] of Object.entries(SETUPS).filter(([title]) => title.match(SUITE_SETUP))) {
  describe(`${SUITE_BROWSER}, ${title}`, { timeout: 600_000 }, () => {
    const real = !setup.inert;
    let oracle;
    const matchesOracle = (options) => async () => {
      const departures = options.calls && real ? DEPARTURES[SUITE_BROWSER] : {};
      const found = differences(oracle, await run(setup, { patched: true, ...options }), departures);
      assert.ok(found.size === 0, `${found.size} scenarios differ:\n\n${[...found.values()].join("\n\n")}\n`);
    };

    it("unpatched, every scenario ends and observes something", async (test) => {
      oracle = await run(setup, { real });
      const unsound = Object.entries(oracle).filter(([, lines]) => !lines.length || /^BROKEN/m.test(lines.join("\n")));
      assert.deepEqual(unsound, []);
      test.diagnostic(`${Object.keys(oracle).length} scenarios`);
    });
    if (real) it("with no recipe", matchesOracle({ real }));
    if (title === "alone") it("with a recipe that names another call", matchesOracle({ calls: NAMING_ANOTHER, real }));
    it("with a recipe that names these calls", matchesOracle({ calls: NAMING_THESE, real: false }));
  });
}
