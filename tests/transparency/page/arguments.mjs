// When and how often the page's arguments are read, and what happens to one that cannot be.
import { ANSWERED, ECHOED_LATE_TOO, on, raw } from "./calls.mjs";
import { attempt, finish, framed, next, opened, outcome, snapshot, watch } from "./observe.mjs";

/** An object that stands for `text`, and logs each time that it is asked. */
const spoken = (log, text) => ({ toString: () => (log("read", text), text) });

const unspeakable = {
  toString() {
    throw new RangeError("no text");
  },
};

const DOCUMENTS = { "text/xml": "<a>é<b/></a>", "text/html": "<!doctype html><!--note--><p>é<br>" };

export const xhrArguments = {
  ...on(ECHOED_LATE_TOO, {
    async "an object is asked for its text once"(log, url) {
      const xhr = new XMLHttpRequest();
      xhr.open(spoken(log, "POST"), spoken(log, url), true, spoken(log, ""), spoken(log, ""));
      xhr.setRequestHeader(spoken(log, "x-note"), spoken(log, "a"));
      xhr.overrideMimeType(spoken(log, "text/plain; charset=latin1"));
      const ended = finish(xhr, spoken(log, "é"));
      xhr.responseType = spoken(log, "text");
      log("sent");
      await ended;
      log(xhr.response, xhr.getResponseHeader(spoken(log, "content-type")));
    },
    async "a document that changes after send"(log, url) {
      for (const [type, markup] of Object.entries(DOCUMENTS)) {
        const [xhr, body] = [opened(url, "POST"), new DOMParser().parseFromString(markup, type)];
        xhr.upload.onloadstart = ({ total }) => log(total);
        const ended = finish(xhr, body);
        body.documentElement.append("late");
        await ended;
        log(xhr.response);
      }
    },
    async "a query is in the document's encoding"(log, url) {
      await framed("/frame?charset=windows-1252", async (inner) => {
        for (const rest of ["?ß", "?q=☕&%C3%9F#ß", "#?ß"]) {
          const xhr = opened(url + rest, "GET", new inner.XMLHttpRequest());
          await finish(xhr);
          log(snapshot(xhr), await (await inner.fetch(url + rest)).text());
        }
      });
    },
  }),
  ...on(
    { ...ECHOED_LATE_TOO, error: "/call/error" },
    {
      async "a body that cannot be converted throws, and the request can still be sent"(log, url) {
        for (const method of ["POST", "GET"]) {
          const xhr = opened(url, method, watch(new XMLHttpRequest(), log));
          for (const body of [Symbol("body"), Object.create(null), unspeakable]) {
            log(attempt(() => xhr.send(body)));
          }
          await finish(xhr, "note");
        }
      },
      async "a body in memory that is shared or can grow"(log, url) {
        const shared = new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true });
        for (const buffer of [shared.buffer, new ArrayBuffer(1, { maxByteLength: 2 })]) {
          log(await outcome(finish(opened(url, "POST"), new Uint8Array(buffer))));
        }
      },
    },
  ),
  ...on(
    { ...ANSWERED, "Latin-1 text": raw("text/plain", "e9df"), "a charset": raw("text/plain; charset=latin1", "e9df") },
    {
      async "overrideMimeType after send"(log, url) {
        for (const type of ["text/plain; charset=latin1", 'text/plain;charset="koi8-r"', "text/plain"]) {
          for (const state of [1, 2]) {
            const xhr = opened(url);
            const override = () => xhr.readyState === state && xhr.overrideMimeType(type);
            xhr.onreadystatechange = override;
            xhr.send();
            override();
            await next(xhr, "loadend");
            log(type, state, xhr.response);
          }
        }
      },
      async "an unknown responseType is ignored in every state"(log, url) {
        const [xhr, seen] = [opened(url), new Set()];
        xhr.onreadystatechange = () => {
          const results = ["JSON", "", null, 7].map((type) => attempt(() => (xhr.responseType = type)));
          seen.add(`${xhr.readyState} ${results} ${xhr.responseType}`);
        };
        await finish(xhr);
        log([...seen], xhr.response);
      },
    },
  ),
};

export const fetchArguments = on(ECHOED_LATE_TOO, {
  async "an object is asked for its text once"(log, url) {
    const pending = fetch(spoken(log, url), { method: spoken(log, "POST"), body: "note" });
    log("called");
    log(await (await pending).text());
    log(await outcome(fetch(unspeakable)), await outcome(fetch(url, { method: unspeakable })));
  },
  async "a Request that gives itself another class name"(log, url) {
    class Named extends Request {
      get [Symbol.toStringTag]() {
        return "Named";
      }
    }
    log(await (await fetch(new Named(url, { method: "POST", body: "note" }))).text());
  },
});
