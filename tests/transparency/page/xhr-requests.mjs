// What an XMLHttpRequest sends, and answers that no state can change.
import { ECHOED, ECHOED_LATE_TOO, ENDING, on, other, raw, tagged } from "./calls.mjs";
import { BODIES, form } from "./fetch-requests.mjs";
import { attempt, finish, next, opened, sleep, snapshot, watch } from "./observe.mjs";
import { eachResponseType } from "./xhr-answers.mjs";

function uploading(log, url) {
  const xhr = watch(new XMLHttpRequest(), log);
  return opened(url, "POST", watch(xhr, log, xhr.upload));
}

export const basics = on(ECHOED, {
  async "each kind of body"(log, url) {
    const bodies = { ...BODIES, document: () => new DOMParser().parseFromString("<a>é</a>", "text/xml") };
    for (const [kind, body] of Object.entries(bodies)) {
      const xhr = opened(url, "post");
      await finish(xhr, body());
      log(kind, xhr.response);
    }
  },
});

export default {
  ...basics,
  ...on(ECHOED_LATE_TOO, {
    async "headers add up, and are forgotten by open"(log, url) {
      const xhr = opened(url, "POST");
      xhr.setRequestHeader("X-Note", "a");
      xhr.setRequestHeader("x-note", 2);
      xhr.setRequestHeader("content-type", "text/csv; charset=latin1");
      xhr.setRequestHeader("cookie", "forbidden=1");
      log(
        attempt(() => xhr.setRequestHeader("a b", "c")),
        attempt(() => xhr.setRequestHeader("x-note")),
      );
      await finish(xhr, "é");
      log(xhr.response);
      await finish(opened(url, "GET", xhr), "ignored on a GET");
      log(xhr.response);
    },
    async "changes after send do not count"(log, url) {
      for (const body of [new Uint8Array([65, 66]), new URLSearchParams("a=1"), form()]) {
        const xhr = opened(url, "POST");
        const ended = finish(xhr, body);
        if (body.fill) body.fill(0);
        else body.append("late", "1");
        await ended;
        log(xhr.response);
      }
    },
    async withCredentials(log, url) {
      for (const withCredentials of [false, true]) {
        const xhr = Object.assign(opened(other + url), { withCredentials });
        await finish(xhr);
        log(xhr.withCredentials, xhr.response);
      }
    },
    async "a synchronous POST"(log, url) {
      const xhr = new XMLHttpRequest();
      // An explicit `undefined` counts as false here.
      xhr.open("POST", url, undefined);
      xhr.send(form());
      log(snapshot(xhr));
    },
    async "one send is one request"(log, path) {
      const { url, ask } = tagged(path);
      await finish(opened(url, "POST"), "once");
      log(await ask("hits"));
    },
  }),
  ...on(
    { one: "/call/one", error: "/call/error", echo: "/echo" },
    {
      async "upload events"(log, url) {
        await finish(uploading(log, url), new Uint8Array(1_000_000));
        await finish(uploading(log, url), "Café");
        await finish(uploading(log, url));
      },
      async "abort before the upload ends"(log, url) {
        const xhr = uploading(log, url);
        xhr.send("note");
        xhr.abort();
        await sleep(5);
      },
    },
  ),
  ...on(ENDING, {
    async "settings made before open"(log, url) {
      const onload = () => log("loaded");
      const xhr = Object.assign(new XMLHttpRequest(), { timeout: 60_000, responseType: "json", onload });
      await finish(opened(new URL(url, location.href), "get", xhr));
      log(xhr.timeout, xhr.responseType, xhr.onload === onload, xhr.response, Reflect.ownKeys(xhr));
    },
    async "a relative address follows <base> as it was at open"(log, url) {
      const base = Object.assign(document.createElement("base"), { href: new URL(".", other + url) });
      document.head.append(base);
      const xhr = opened(url.split("/").at(-1));
      base.remove();
      await finish(xhr);
      log(snapshot(xhr));
    },
  }),
  ...on(
    {
      bytes: "/bytes",
      XML: raw("text/xml", "3c613ec3a93c2f613e"),
      HTML: raw("text/html; charset=latin1", "3c703ee9"),
      "broken JSON": raw("application/json", "7b2261"),
      "JSON with a BOM": raw("application/json", "efbbbf7b7d"),
      "a compressed answer": "/zipped",
      204: "/status?is=204",
      999: "/status?is=999",
      "a redirect": `/redirect?is=302&to=${other}/record`,
      "a refusing origin": `${other}/bytes?private`,
    },
    { "each responseType": eachResponseType },
  ),
  ...on(
    { named: "/stream", unnamed: "/unnamed/stream" },
    {
      async "text arrives piece by piece"(log, path) {
        const { url, ask } = tagged(`${path}?type=text/event-stream&text=first`);
        const xhr = opened(url);
        xhr.send();
        await next(xhr, "progress");
        log(snapshot(xhr));
        await Promise.all([next(xhr, "progress"), ask("write", "second")]);
        log(snapshot(xhr));
        await Promise.all([next(xhr, "loadend"), ask("cut")]);
        log(xhr.readyState, xhr.status);
      },
    },
  ),
  async "abort and open each reach the server"(log) {
    for (const end of [(xhr) => xhr.abort(), (xhr) => xhr.open("GET", "/record")]) {
      const { url, ask } = tagged("/never");
      const xhr = opened(url, "GET", watch(new XMLHttpRequest(), log));
      xhr.send();
      await ask("arrived");
      end(xhr);
      log(await ask("closed"));
    }
  },
  async "misuse before send"(log) {
    const xhr = watch(new XMLHttpRequest(), log);
    log(snapshot(xhr), xhr.getAllResponseHeaders());
    log(
      attempt(() => xhr.send()),
      attempt(() => xhr.setRequestHeader("x-note", "a")),
    );
    for (const parts of [[], ["GET"], ["a b", "/"], ["CONNECT", "/"], ["GET", "http://"], ["GET", Symbol("url")]]) {
      log(attempt(() => xhr.open(...parts)));
    }
    xhr.open("GET", "/call/error", false);
    log(
      attempt(() => (xhr.timeout = 1)),
      attempt(() => (xhr.responseType = "json")),
    );
    for (const name of ["open", "send", "abort", "getAllResponseHeaders"]) {
      log(attempt(() => XMLHttpRequest.prototype[name].call({}, "GET", "/")));
    }
    log(
      attempt(() => XMLHttpRequest.prototype.status),
      attempt(() => XMLHttpRequest()),
    );
  },
};
