// What fetch sends for each way of calling it, and which calls it refuses.
import { ANY, ECHOED, ECHOED_LATE_TOO, ENDING, on, other, secure, tagged } from "./calls.mjs";
import { next, outcome } from "./observe.mjs";

const said = (pending) => outcome(pending.then((response) => response.text()));
const post = (body, rest) => ({ method: "POST", body, ...rest });

export function form() {
  const data = new FormData();
  data.append("title", "Café");
  data.append("file", new File([new Uint8Array([0, 255, 13, 10])], "a.bin"));
  return data;
}

export const BODIES = {
  text: () => "Café \ud800",
  empty: () => "",
  form,
  params: () => new URLSearchParams({ q: "a b" }),
  blob: () => new Blob(["<a/>"], { type: "text/xml" }),
  buffer: () => new Uint8Array([0, 128, 255]).buffer,
  view: () => new DataView(new Uint8Array([1, 2, 3, 4]).buffer, 1, 2),
  object: () => ({ toString: () => "spelled out" }),
  nothing: () => null,
};

export const basics = on(ECHOED, {
  async "each kind of body"(log, url) {
    for (const [kind, body] of Object.entries(BODIES)) log(kind, await said(fetch(url, post(body()))));
  },
  async "each kind of body in a Request"(log, url) {
    for (const [kind, body] of Object.entries(BODIES)) log(kind, await said(fetch(new Request(url, post(body())))));
  },
});

export default {
  ...basics,
  ...on(ECHOED_LATE_TOO, {
    async "the second argument overrides a Request"(log, url) {
      const request = new Request(url, post("first", { headers: { "x-note": "first" } }));
      log(await said(fetch(request, { method: "put", headers: [["x-note", "second"]], credentials: "omit" })));
      log(await said(fetch(new Request(url, post("first")), { body: "second" })));
    },
    async "changes after the call do not count"(log, url) {
      for (const body of [new Uint8Array([65, 66]), new URLSearchParams("a=1"), form()]) {
        const init = post(body, { headers: new Headers({ "x-note": "first" }) });
        const address = new URL(url, location.href);
        const pending = fetch(address, init);
        init.headers.set("x-note", "second");
        init.method = "PUT";
        address.search = "late";
        if (body.fill) body.fill(0);
        else body.append("late", "1");
        log(await said(pending));
      }
    },
    async "odd but valid options"(log, url) {
      for (const init of [null, undefined, {}, { method: undefined, body: undefined, signal: undefined }]) {
        log(await said(fetch(url, init)));
      }
      log(await said(fetch(url, Object.create(post("inherited")))));
      log(await said(fetch(url, Object.freeze(post("frozen", { headers: Object.freeze({ "x-note": 7 }) })))));
      log(await said(fetch(url, new Request("/elsewhere", { method: "PUT", headers: { "x-note": "request" } }))));
    },
    async "headers that can be iterated only once"(log, url) {
      log(await said(fetch(url, { headers: new Map([["x-note", "once"]]).entries() })));
    },
    async "cache, referrer and credentials reach the wire"(log, url) {
      log(await said(fetch(url, { cache: "no-cache", referrerPolicy: "no-referrer" })));
      log(await said(fetch(new Request(url, post("note", { referrerPolicy: "no-referrer" })))));
      for (const credentials of ["omit", "same-origin", "include"])
        log(await said(fetch(other + url, { credentials })));
    },
    async "a body follows a 307"(log, url) {
      log(await said(fetch(`/redirect?is=307&to=${url}`, post("again"))));
      log(await said(fetch(new Request(`/redirect?is=307&to=${url}`, post("again")))));
    },
    async "a streaming upload"(log, url) {
      const stream = () => new Blob(["streamed"]).stream();
      log(await said(fetch(secure + url, post(stream(), { duplex: "half" }))));
      log(await said(fetch(secure + url, post(stream()))));
    },
    async "one call is one request"(log, path) {
      const { url, ask } = tagged(path);
      await fetch(new Request(url, post("once")), { keepalive: true });
      log(await ask("hits"), await ask("arrived"));
    },
  }),
  ...on(ECHOED, {
    async "a keepalive request leaves from pagehide"(log, path) {
      const { url, ask } = tagged(path);
      const frame = document.body.appendChild(Object.assign(document.createElement("iframe"), { src: "/frame" }));
      await next(frame, "load");
      const { contentWindow: inner } = frame;
      inner.addEventListener(
        "pagehide",
        () => void inner.fetch(url, post("goodbye", { keepalive: true })).catch(() => {}),
      );
      inner.location.href = "/empty";
      await next(frame, "load");
      log(await ask("arrived"));
      frame.remove();
    },
  }),
  ...on(ENDING, {
    async "each way to give the address"(log, url) {
      const absolute = new URL(url, location.href);
      for (const input of [absolute, absolute.href, new Request(url), { toString: () => url }, ` ${url}\n`]) {
        log(await said(fetch(input)));
      }
    },
    async "a relative address follows <base>"(log, url) {
      const base = Object.assign(document.createElement("base"), { href: new URL(".", other + url) });
      document.head.append(base);
      const pending = fetch(url.split("/").at(-1));
      base.remove();
      log(await outcome(pending.then((response) => response.url)), await said(pending));
    },
    async "each receiver"(log, url) {
      const detached = globalThis.fetch;
      log(await said(fetch(url)), await said(globalThis.fetch(url)), await said(detached(url)));
      log(await said(detached.call(null, url)), await said(detached.call({}, url)));
    },
    async "the overriding method makes the key"(log, url) {
      log(await said(fetch(new Request(url, { method: "DELETE" }), { method: "put" })));
    },
    async "a Request's body is used up"(log, url) {
      const request = new Request(url, post("note"));
      const pending = fetch(request);
      log(request.bodyUsed, await said(pending), await said(fetch(request)));
      const bodiless = new Request(url);
      log(await said(fetch(bodiless)), bodiless.bodyUsed, await said(fetch(bodiless)));
    },
  }),
  ...on(ANY, {
    async "a call that is not valid rejects, and does not throw"(log, url) {
      const throwing = {
        get method() {
          throw new RangeError("no method");
        },
      };
      const invalid = [{ body: "on a GET" }, { headers: { "a b": "c" } }, { method: "TRACE" }, { mode: "navigate" }];
      for (const init of [...invalid, { cache: "sometimes" }, 7, throwing]) {
        log(await outcome(fetch(url, init)));
      }
      log(await outcome(fetch(`http://user:secret@${location.host}${url}`)));
    },
  }),
  async "an address that is not valid"(log) {
    log(await outcome(fetch()), await outcome(fetch("http://")), await outcome(fetch(Symbol("url"))));
    log(await said(fetch("/100%")), await said(fetch("/%ff/\ud800")), await said(fetch(undefined)));
  },
};
