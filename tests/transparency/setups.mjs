// The pages that the scenarios run on: which scripts load, in which order, and which scenarios follow.

const HANDLE = 'globalThis[Symbol.for("@maple-kit/mock.installed")]';

/** Source text, bundled before it is served. `maple` is the built /script entry. */
export const SCRIPTS = {
  first: `
    suite.native = Object.fromEntries(Object.getOwnPropertyNames(globalThis).map((name) =>
      [name, Object.getOwnPropertyDescriptor(globalThis, name).value]));
    const owners = [Request, Response, Headers, XMLHttpRequest, ReadableStream, ReadableStreamDefaultReader,
      EventTarget, Navigator, HTMLFormElement].map(({ prototype }) => prototype);
    suite.descriptors = owners.map((owner) => [owner, Object.getOwnPropertyDescriptors(owner)]);
    suite.descriptors.push([globalThis, { fetch: Object.getOwnPropertyDescriptor(globalThis, "fetch") }]);`,
  // Nobody is here to answer the question before a write.
  send: `${HANDLE}?.configure({ writes: "send" });`,
  ignore: `${HANDLE}?.configure({ ignore: () => true });`,
  dispose: `${HANDLE}?.dispose();`,
  zone: `import "zone.js";`,
  sentry: `
    import * as Sentry from "@sentry/browser";
    const breadcrumbs = [];
    Sentry.init({
      dsn: location.origin.replace("//", "//key@") + "/1",
      tunnel: "/sentry/envelope?id=sentry",
      sendClientReports: false,
      integrations: (all) => all.filter(({ name }) => name !== "BrowserSession"),
      beforeBreadcrumb: (crumb) => (crumb.type === "http" && breadcrumbs.push(crumb), crumb),
    });
    const sentryEnvelope = async () => (await fetch("/control/arrived?id=sentry")).json();
    Object.assign(suite, { Sentry, breadcrumbs, sentryEnvelope });`,
  clients: `
    import axios from "axios";
    import jQuery from "jquery";
    import ky from "ky";
    Object.assign(suite, { axios, jQuery, ky });`,
  wrapper: `
    suite.wrapped = [];
    for (const [owner, name] of [[globalThis, "fetch"], [XMLHttpRequest.prototype, "send"]]) {
      const inner = owner[name];
      owner[name] = function (...parts) {
        suite.wrapped.push(name);
        return inner.apply(this, parts);
      };
    }`,
  early: `const saved = fetch; suite.earlyCalls = [saved("/call/one"), saved("/call/error")];`,
  fullStorage: `
    for (let size = 2 ** 22, index = 0; size >= 1; index++) {
      try { sessionStorage.setItem(index, "x".repeat(size)); } catch { size = Math.floor(size / 2); }
    }`,
  blockedStorage: `
    Object.defineProperty(globalThis, "sessionStorage", { get() { throw new DOMException("", "SecurityError"); } });`,
  main: `import "./transparency/page/main.mjs";`,
};

/**
 * The oracle for each is the same page without `maple`. Under `inert` the recipe must have no effect,
 * so the server answers the oracle as it answers us.
 */
export const SETUPS = {
  alone: { scripts: ["maple", "early"], groups: ["early", "all"] },
  "after zone.js": { scripts: ["zone", "maple"], groups: ["basics", "zone"] },
  "before zone.js": { scripts: ["maple", "zone"], groups: ["basics", "zone"] },
  "after Sentry": { scripts: ["sentry", "maple"], groups: ["basics", "sentry"] },
  "before Sentry": { scripts: ["maple", "sentry"], groups: ["basics", "sentry", "sentryOnTop"] },
  "after jQuery, axios and ky": { scripts: ["clients", "maple"], groups: ["clients"] },
  "before jQuery, axios and ky": { scripts: ["maple", "clients"], groups: ["clients"] },
  "over another wrapper": { scripts: ["wrapper", "maple"], groups: ["basics", "wrapper"] },
  "twice, around another wrapper": { scripts: ["maple", "wrapper", "maple"], groups: ["basics", "wrapper"] },
  "with full storage": { scripts: ["fullStorage", "maple"], groups: ["basics"] },
  "with blocked storage": { scripts: ["blockedStorage", "maple"], groups: ["basics"] },
  "with every call ignored": { scripts: ["maple", "ignore"], groups: ["basics"], inert: true },
  disposed: { scripts: ["maple", "dispose"], groups: ["basics", "restored"], inert: true },
  "disposed under another wrapper": {
    scripts: ["maple", "wrapper", "dispose"],
    groups: ["basics", "wrapper"],
    inert: true,
  },
};
