// An XMLHttpRequest's events and state, from open to the end and through every interruption.
import { ANSWERED, ANY, ENDING, EVERY_ANSWER, LOADING, OFFLINE, on } from "./calls.mjs";
import { attempt, finish, hex, lasting, next, opened, sleep, snapshot, watch, XHR_EVENTS } from "./observe.mjs";

const watched = (log, url, method) => opened(url, method, watch(new XMLHttpRequest(), log));

const SHOW = {
  "": (text) => text,
  text: (text) => text,
  json: (value) => value,
  arraybuffer: (buffer) => buffer && hex(buffer),
  blob: async (blob) => blob && [blob.type, await blob.text()],
  document: (parsed) => parsed?.documentElement.outerHTML,
};

export async function eachResponseType(log, url) {
  for (const [responseType, show] of Object.entries(SHOW)) {
    const xhr = Object.assign(watched(log, url), { responseType });
    await finish(xhr);
    log(responseType, await show(xhr.response), xhr.response === xhr.response);
    log(
      attempt(() => xhr.responseText),
      attempt(() => SHOW.document(xhr.responseXML)),
    );
  }
}

/** The moments at which a handler can interrupt, as an event and the state that it is fired in. */
const MOMENTS = [
  ["loadstart", 1],
  ["readystatechange", 2],
  ["readystatechange", 3],
  ["progress", 3],
  ["readystatechange", 4],
  ["load", 4],
  ["loadend", 4],
];

/** A scenario for each moment, in which `interrupt` is called from that moment's handler. */
const atEveryMoment = (name, interrupt) =>
  Object.fromEntries(
    MOMENTS.map(([type, state]) => [
      `${name} in ${type} at state ${state}`,
      async (log, url) => {
        const xhr = watched(log, url);
        await new Promise((resolve) => {
          xhr.addEventListener(type, function handler() {
            if (xhr.readyState !== state) return;
            xhr.removeEventListener(type, handler);
            resolve(interrupt(xhr, log));
          });
          log(attempt(() => xhr.send()));
        });
        await sleep(5);
        log(snapshot(xhr));
      },
    ]),
  );

export const basics = {
  ...on(
    { ...EVERY_ANSWER, ...OFFLINE },
    {
      async "events and headers"(log, url) {
        const xhr = watched(log, `${url}#fragment`);
        await finish(xhr);
        log(lasting(xhr.getAllResponseHeaders().split("\r\n")));
        log(["X-Shard", "absent", "not a name", "set-cookie"].map((name) => xhr.getResponseHeader(name)));
      },
    },
  ),
  ...on(ENDING, {
    async synchronous(log, url) {
      const xhr = watch(new XMLHttpRequest(), log);
      xhr.open("GET", url, false);
      log(
        attempt(() => xhr.send()),
        snapshot(xhr),
      );
      await sleep();
    },
  }),
  ...on(ANY, {
    async "abort in the same tick"(log, url) {
      const xhr = watched(log, url);
      xhr.send();
      log("sent", snapshot(xhr));
      xhr.abort();
      log("aborted", snapshot(xhr));
      await sleep(5);
    },
  }),
};

export default {
  ...basics,
  ...on(ENDING, {
    "each responseType": eachResponseType,
    async "a lone handler, set before open"(log, url) {
      for (const type of XHR_EVENTS) {
        const xhr = new XMLHttpRequest();
        const seen = new Set();
        xhr[`on${type}`] = () => seen.add(snapshot(xhr));
        await finish(opened(url, "GET", xhr));
        log(type, [...seen]);
      }
    },
    async "listeners added after send, and capturing ones added before open"(log, url) {
      const xhr = new XMLHttpRequest();
      xhr.addEventListener("loadend", () => log("capturing", snapshot(xhr)), true);
      opened(url, "GET", xhr).send();
      await next(watch(xhr, log), "loadend");
    },
    async "microtasks run between events"(log, url) {
      const xhr = opened(url);
      for (const type of ["readystatechange", "load", "error", "loadend"]) {
        xhr.addEventListener(type, async () => {
          if (xhr.readyState !== 4) return;
          log(type);
          for (let turn = 0; turn < 20; turn++) await null;
          log("after", type);
        });
      }
      await finish(xhr);
    },
    async "a handler that throws stops nothing"(log, url) {
      const xhr = watched(log, url);
      xhr.onreadystatechange = () => {
        if (xhr.readyState === 4) throw new RangeError("from the page");
      };
      await finish(xhr);
    },
    async "one object, used again"(log, url) {
      const xhr = watch(new XMLHttpRequest(), log);
      for (const each of [url, "/unnamed/list", url, "/call/error", "/call/one"]) {
        await finish(opened(each, "GET", xhr));
      }
    },
    async "open again while in flight"(log, url) {
      const xhr = watched(log, url);
      xhr.send();
      await finish(opened("/unnamed/list", "GET", xhr));
    },
    async "an open that throws leaves the request alone"(log, url) {
      const xhr = watched(log, url);
      xhr.send();
      log(
        attempt(() => xhr.open("TRACE", "/unnamed/list")),
        attempt(() => xhr.open("GET", "http://")),
      );
      await next(xhr, "loadend");
    },
    async "abort before send, and after the end"(log, url) {
      const xhr = watched(log, url);
      xhr.abort();
      await finish(xhr);
      xhr.abort();
      log(
        snapshot(xhr),
        xhr.getAllResponseHeaders(),
        attempt(() => xhr.send()),
      );
    },
    async "a timeout that is not reached"(log, url) {
      await finish(Object.assign(watched(log, url), { timeout: 60_000 }));
    },
    async "a subclass"(log, url) {
      class Client extends XMLHttpRequest {
        send() {
          log("the subclass sends");
          super.send();
        }
      }
      await finish(opened(url, "GET", watch(new Client(), log)));
    },
    async "the page's own dispatchEvent is not involved"(log, url) {
      await finish(Object.assign(watched(log, url), { dispatchEvent: () => log("called") }));
    },
  }),
  ...on(ANSWERED, {
    ...atEveryMoment("abort", (xhr, log) => {
      xhr.abort();
      log("aborted", snapshot(xhr));
    }),
    ...atEveryMoment("open", (xhr, log) => log("opened", snapshot(opened("/unnamed/list", "GET", xhr)))),
    ...atEveryMoment("misuse", (xhr, log) => {
      log(
        attempt(() => xhr.send()),
        attempt(() => xhr.setRequestHeader("x-note", "a")),
      );
      log(
        attempt(() => (xhr.withCredentials = true)),
        attempt(() => (xhr.responseType = "text")),
      );
      log(
        attempt(() => xhr.overrideMimeType("text/plain")),
        attempt(() => xhr.getResponseHeader()),
      );
      return xhr.readyState === 4 || next(xhr, "loadend");
    }),
    async "abort, open, send and fetch from inside a handler"(log, url) {
      const xhr = opened(url);
      xhr.send();
      const fetched = await new Promise((resolve) => {
        xhr.onload = () => {
          xhr.onload = null;
          xhr.abort();
          opened(url, "GET", xhr).send();
          resolve(Promise.all([fetch(url), new Promise((loaded) => (xhr.onload = loaded))]));
        };
      });
      log(snapshot(xhr), await fetched[0].text());
    },
    async "responseType chosen at the headers"(log, url) {
      const xhr = opened(url);
      xhr.onreadystatechange = () => xhr.readyState === 2 && (xhr.responseType = "json");
      await finish(xhr);
      log(xhr.response);
    },
    async overrideMimeType(log, url) {
      for (const type of ["text/plain; charset=x-user-defined", "text/plain; charset=latin1", "text/xml"]) {
        for (const responseType of ["", "json", "blob"]) {
          const xhr = Object.assign(opened(url), { responseType });
          xhr.overrideMimeType(type);
          await finish(xhr);
          log(type, responseType === "blob" ? xhr.response.type.split(";")[0] : xhr.response);
        }
      }
    },
    async HEAD(log, url) {
      await finish(watched(log, url, "HEAD"));
    },
  }),
  ...on(LOADING, {
    async "abort later"(log, url) {
      const xhr = watched(log, url);
      xhr.send();
      await sleep(10);
      xhr.abort();
      log(snapshot(xhr));
    },
    async "a timeout"(log, url) {
      await finish(Object.assign(watched(log, url), { timeout: 10 }));
    },
    async "a timeout set after send"(log, url) {
      const xhr = watched(log, url);
      xhr.send();
      xhr.timeout = 10;
      // WebKit never fires this one.
      await Promise.race([next(xhr, "loadend"), sleep(1000)]);
      xhr.abort();
    },
    async "a timeout taken back"(log, url) {
      const xhr = Object.assign(watched(log, url), { timeout: 200 });
      xhr.send();
      xhr.timeout = 0;
      await sleep(220);
      xhr.abort();
    },
    async "open and send from the abort handler"(log, url) {
      const xhr = watched(log, url);
      xhr.send();
      xhr.onabort = () => opened("/call/one", "GET", xhr).send();
      xhr.abort();
      log(snapshot(xhr));
      await next(xhr, "loadend");
    },
  }),
};
