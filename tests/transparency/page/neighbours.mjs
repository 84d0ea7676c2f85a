// Scenarios that need another script on the page. setups.mjs loads it, and leaves it in `suite`.
import { ECHOED, ENDING, LOADING, on, tagged } from "./calls.mjs";
import { form } from "./fetch-requests.mjs";
import { finish, opened, outcome, sleep } from "./observe.mjs";

const { suite } = globalThis;

const zone = on(ENDING, {
  async "callbacks run in the caller's zone, which then settles"(log, url) {
    const { Zone } = globalThis;
    let busy = false;
    const app = Zone.current.fork({ name: "app", onHasTask: (_, __, ___, { macroTask }) => (busy = macroTask) });
    await app.run(() => {
      const xhr = opened(url);
      xhr.onloadend = () => log("handler", Zone.current.name, xhr.status, xhr.response);
      xhr.addEventListener("loadend", () => log("listener", Zone.current.name));
      return finish(xhr);
    });
    const report = (result) => log("fetch", Zone.current.name, result.status);
    await app.run(() => fetch(url).then(report, report));
    await sleep();
    // Angular waits for this before it calls the app stable.
    log("busy", busy);
  },
});

const sentry = {
  async "an event reaches its server"(log) {
    suite.Sentry.captureMessage("from the page");
    log(await suite.Sentry.flush(), (await suite.sentryEnvelope()).includes("from the page"));
  },
};

/** A patch underneath ours rightly hears nothing of a call that is never sent, so these are for one on top. */
const sentryOnTop = on(ENDING, {
  async "breadcrumbs tell what the page saw"(log, url) {
    suite.breadcrumbs.length = 0;
    await outcome(fetch(url));
    await finish(opened(url));
    log(suite.breadcrumbs.map(({ category, data }) => [category, data.method, data.url, data.status_code]));
  },
});

const axiosResult = (pending) =>
  pending.then(
    ({ status, data, headers }) => [status, data, headers["x-shard"]],
    ({ code, response }) => [code, response?.status, response?.data],
  );
const jQueryResult = (request) =>
  new Promise((resolve) => request.always((_, how) => resolve([how, request.status, request.responseJSON])));
const kyResult = (pending) =>
  pending.json().catch(async ({ name, response }) => [name, response?.status, await response?.json()]);

const clients = {
  ...on(ENDING, {
    async axios(log, url) {
      for (const adapter of ["xhr", "fetch"]) {
        log(await axiosResult(suite.axios.get(url, { adapter })));
        log(await axiosResult(suite.axios.post(url, { title: "Café" }, { adapter })));
      }
    },
    async jQuery(log, url) {
      for (const async of [true, false]) log(await jQueryResult(suite.jQuery.ajax({ url, async, dataType: "json" })));
    },
    async ky(log, url) {
      log(await kyResult(suite.ky.get(url, { retry: { limit: 1, delay: () => 0 } })));
      log(await kyResult(suite.ky.post(url, { json: { title: "Café" } })));
    },
  }),
  ...on(ECHOED, {
    async "each client posts a form"(log, url) {
      log(await axiosResult(suite.axios.post(url, form())), await kyResult(suite.ky.post(url, { body: form() })));
      const settings = { url, method: "POST", data: form(), processData: false, contentType: false };
      log(await jQueryResult(suite.jQuery.ajax(settings)));
    },
  }),
  ...on(LOADING, {
    async "each client times out"(log, url) {
      log(await axiosResult(suite.axios.get(url, { timeout: 10 })));
      log(await jQueryResult(suite.jQuery.ajax({ url, timeout: 10 })));
      log(await kyResult(suite.ky.get(url, { timeout: 10, retry: 0 })));
    },
  }),
};

const wrapper = on(ECHOED, {
  async "one call passes the other wrapper once, and is one request"(log, path) {
    const { url, ask } = tagged(path);
    suite.wrapped.length = 0;
    const pending = fetch(url, { method: "POST", body: form() });
    log(await (await pending).text());
    await finish(opened(url));
    log(suite.wrapped, await ask("hits"));
  },
});

const early = {
  async "the script right after the install calls fetch at once"(log) {
    for (const pending of suite.earlyCalls) log(await (await pending).text());
  },
};

const restored = {
  "every function is the platform's own again"(log) {
    for (const [owner, descriptors] of suite.descriptors) {
      const changed = ([key, was]) => {
        const now = Object.getOwnPropertyDescriptor(owner, key);
        return ["value", "get", "set"].some((part) => !Object.is(now[part], was[part]));
      };
      log(
        Object.entries(descriptors)
          .filter(changed)
          .map(([key]) => key),
      );
    }
  },
};

export default { zone, sentry, sentryOnTop, clients, wrapper, early, restored };
