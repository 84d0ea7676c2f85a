// Runs the scenarios in the page, one after another, and posts each one's trace to the server.
import { fetchArguments, xhrArguments } from "./arguments.mjs";
import fetchAnswers, { basics as fetchAnswerBasics } from "./fetch-answers.mjs";
import fetchRequests, { basics as fetchRequestBasics } from "./fetch-requests.mjs";
import fetchWire from "./fetch-wire.mjs";
import { fetchInterruptions, xhrInterruptions } from "./interruptions.mjs";
import neighbours from "./neighbours.mjs";
import surface from "./surface.mjs";
import xhrAnswers, { basics as xhrAnswerBasics } from "./xhr-answers.mjs";
import xhrRequests, { basics as xhrRequestBasics } from "./xhr-requests.mjs";

const { native, groups, only, other, secure } = globalThis.suite;
const PATIENCE_MS = only ? 3000 : 10_000;

const prefixed = (prefix, ...sets) =>
  sets.flatMap(Object.entries).map(([name, scenario]) => [`${prefix}: ${name}`, scenario]);

const GROUPS = {
  all: [
    ...prefixed("fetch", fetchAnswers, fetchRequests, fetchWire, fetchArguments, fetchInterruptions),
    ...prefixed("XHR", xhrAnswers, xhrRequests, xhrArguments, xhrInterruptions),
    ...prefixed("surface", surface),
  ],
  basics: [
    ...prefixed("fetch", fetchAnswerBasics, fetchRequestBasics),
    ...prefixed("XHR", xhrAnswerBasics, xhrRequestBasics),
  ],
  ...Object.fromEntries(Object.entries(neighbours).map(([name, set]) => [name, prefixed(name, set)])),
};

/** Each run has its own ports, and tags requests by count. */
const steady = (line) =>
  line
    .replaceAll(location.origin, "HERE")
    .replaceAll(other, "OTHER")
    .replaceAll(secure, "SECURE")
    .replace(/id=\d+/g, "id=N");

let trace = [];
// An error that escapes to the page is part of the running scenario's trace.
for (const type of ["error", "unhandledrejection"]) {
  addEventListener(type, (event) => {
    event.preventDefault();
    trace.push(`${type} on the window: ${(event.error ?? event.reason)?.name}`);
  });
}

async function run(scenario) {
  const lines = (trace = []);
  const show = (value) => (typeof value === "string" ? value : String(JSON.stringify(value)));
  const log = (...values) => void lines.push(steady(values.map(show).join(" | ")));
  let timer;
  const hung = new Promise((_, reject) => (timer = setTimeout(reject, PATIENCE_MS, "it never ended")));
  try {
    await Promise.race([scenario(log), hung]);
  } catch (error) {
    log(`BROKEN: ${error}`);
  }
  clearTimeout(timer);
  return lines;
}

addEventListener("load", async () => {
  document.cookie = "flavour=maple";
  const traces = {};
  for (const [name, scenario] of groups.flatMap((group) => GROUPS[group])) {
    if (new RegExp(only).test(name)) traces[name] = await run(scenario);
  }
  await native.fetch.call(globalThis, "/traces", { method: "POST", body: JSON.stringify(traces) });
});
