// What a page can do with fetch's promise and its Response.
import { ANSWERED, ANY, ENDING, EVERY_ANSWER, LOADING, OFFLINE, on, other } from "./calls.mjs";
import { attempt, drain, facts, hex, next, outcome, sleep } from "./observe.mjs";

const READERS = {
  text: (text) => text,
  json: (value) => value,
  arrayBuffer: (buffer) => [buffer.constructor.name, hex(buffer)],
  bytes: (bytes) => [bytes.constructor.name, bytes.byteOffset, hex(bytes)],
  blob: async (blob) => [blob.type, await blob.text()],
  formData: (form) => [...form],
};

/** Calls `fetch` with a signal, aborts at the moment that `wait` chooses, and logs how it ends. */
const abortAfter = (wait, reason) => async (log, url) => {
  const controller = new AbortController();
  const pending = fetch(url, { signal: controller.signal });
  if (wait) await wait();
  controller.abort(reason);
  log(await pending.catch((error) => [error.name, reason === undefined || error === reason]));
};

export const basics = {
  ...on(EVERY_ANSWER, {
    async "the response and its clones"(log, url) {
      const response = await fetch(`${url}#fragment`);
      const clone = response.clone();
      const all = [response, clone, clone.clone()];
      for (const each of all) log(facts(each));
      for (const each of all) log(await each.text());
    },
  }),
  ...on(OFFLINE, {
    async "a network error"(log, url) {
      log(await fetch(url).catch((error) => [error.constructor === TypeError, error.message.split(" (")[0]]));
    },
  }),
  ...on(ANY, { "abort in the same tick": abortAfter() }),
};

export default {
  ...basics,
  ...on(ANSWERED, {
    async "each way to read the body, once"(log, url) {
      for (const [reader, show] of Object.entries(READERS)) {
        const response = await fetch(url);
        const reading = response[reader]();
        log(reader, reading instanceof Promise, response.bodyUsed);
        log(await outcome(reading.then(show)));
        log(
          await outcome(response[reader]()),
          attempt(() => response.clone()),
          response.body.locked,
        );
      }
    },
    async "headers are immutable"(log, url) {
      const response = await fetch(url);
      for (const { headers } of [response, response.clone()]) {
        log(
          attempt(() => headers.set("x-note", "a")),
          attempt(() => headers.append("x-note", "a")),
        );
        log(
          attempt(() => headers.delete("content-type")),
          headers.has("content-type"),
          headers.has("x-note"),
        );
        log(
          attempt(() => Headers.prototype.set.call(headers, "x-note", "a")),
          Reflect.ownKeys(headers),
        );
      }
      const copy = new Headers(response.headers);
      copy.set("x-note", "a");
      log(copy.get("x-note"), response.headers === response.headers, response.headers.getSetCookie());
    },
    async "the prototype's own getters"(log, url) {
      const response = await fetch(url);
      for (const name of ["url", "type", "redirected", "status", "bodyUsed"]) {
        log(Object.getOwnPropertyDescriptor(Response.prototype, name).get.call(response));
      }
      log(String(response), JSON.stringify(response), await Response.prototype.text.call(response));
    },
    async "a stream reader"(log, url) {
      const response = await fetch(url);
      log(response.body === response.body, response.body instanceof ReadableStream, response.bodyUsed);
      const reader = response.body.getReader();
      log(response.body.locked, response.bodyUsed, Reflect.ownKeys(reader), Reflect.ownKeys(response.body));
      log(
        await outcome(response.text()),
        attempt(() => response.clone()),
      );
      log(await drain(reader), response.bodyUsed, await reader.closed, await reader.read());
    },
    async "a reader that lets go"(log, url) {
      const response = await fetch(url);
      response.body.getReader().releaseLock();
      log(await response.text());
    },
    async "a BYOB reader"(log, url) {
      const { body } = await fetch(url);
      const reader = attempt(() => body.getReader({ mode: "byob" }));
      log(reader.read ? await drain(reader, () => reader.read(new Uint8Array(7))) : reader);
    },
    async "a chunk that the page overwrites or transfers"(log, url) {
      const reader = (await fetch(url)).body.getReader();
      const { value } = await reader.read();
      structuredClone(value.fill(0), { transfer: [value.buffer] });
      log(await drain(reader), await (await fetch(url)).text());
    },
    async "tee, pipe and rewrap"(log, url) {
      const response = await fetch(url);
      const [left, right] = response.body.tee();
      log(await drain(left.pipeThrough(new TextDecoderStream()).getReader()));
      const rewrapped = new Response(right, response);
      log(
        facts(rewrapped),
        await rewrapped.text(),
        attempt(() => rewrapped.headers.set("x-note", "a")),
      );
    },
    async "the body after a clone"(log, url) {
      const response = await fetch(url);
      const before = response.body;
      const clone = response.clone();
      log(response.body === before, await drain(response.body.getReader()), await drain(clone.body.getReader()));
    },
    async "a cancelled body"(log, url) {
      const response = await fetch(url);
      log(await response.body.cancel(), response.bodyUsed, await outcome(response.text()));
    },
    async "a cache takes the response"(log, url) {
      const cache = await caches.open("suite");
      await cache.put(url, await fetch(url));
      const stored = await cache.match(url);
      log(stored.status, await stored.text());
    },
    async "HEAD has no body"(log, url) {
      const response = await fetch(url, { method: "HEAD" });
      log(response.status, response.headers.get("content-type"), await response.text());
    },
    async "no-cors at another origin is opaque"(log, url) {
      const response = await fetch(other + url, { mode: "no-cors" });
      log(facts(response), facts(response.clone()), response.body, await response.text());
    },
    async "same-origin mode refuses another origin"(log, url) {
      log(await outcome(fetch(other + url, { mode: "same-origin" })));
    },
    async "abort between the headers and the body"(log, url) {
      for (const reason of [undefined, "enough"]) {
        for (const read of [(response) => response.text(), (response) => drain(response.body.getReader())]) {
          const controller = new AbortController();
          const response = await fetch(url, { signal: controller.signal });
          controller.abort(reason);
          log(response.status, await outcome(read(response)));
        }
      }
    },
    async "abort after the body"(log, url) {
      const controller = new AbortController();
      const response = await fetch(url, { signal: controller.signal });
      log(await response.text());
      controller.abort();
      await sleep();
      log(facts(response));
    },
  }),
  ...on(ENDING, {
    async "the promise is real, and takes a task to settle"(log, url) {
      const pending = fetch(url);
      let settled = false;
      const done = outcome(pending).then(() => (settled = true));
      // A retry loop on an answer made of microtasks would never let the page paint.
      for (let turn = 0; turn < 200; turn++) await null;
      log(Object.getPrototypeOf(pending) === Promise.prototype, Reflect.ownKeys(pending), settled);
      await done;
    },
    async "a null signal overrides the Request's"(log, url) {
      const request = new Request(url, { signal: AbortSignal.abort() });
      log(await outcome(fetch(request, { signal: null }).then(({ status }) => status)));
    },
  }),
  ...on(ANY, {
    "abort in a microtask": abortAfter(() => null),
    "abort with a reason": abortAfter(undefined, { why: "left" }),
    async "a signal that is already aborted"(log, url) {
      log(await outcome(fetch(url, { signal: AbortSignal.abort() })));
      log(await outcome(fetch(new Request(url, { signal: AbortSignal.abort("gone") }))));
    },
    async "abort through the Request's signal"(log, url) {
      const controller = new AbortController();
      const pending = fetch(new Request(url, { method: "POST", body: "note", signal: controller.signal }));
      controller.abort("gone");
      log(await outcome(pending));
    },
  }),
  ...on(LOADING, {
    "abort later": abortAfter(() => sleep(10)),
    "abort later, with a reason": abortAfter(() => sleep(10), new RangeError("left")),
    async "a timeout signal"(log, url) {
      log(await outcome(fetch(url, { signal: AbortSignal.timeout(10) })));
    },
  }),
  ...on(OFFLINE, {
    async "a failure that nobody catches is reported"(log, url) {
      const pending = fetch(url);
      log((await next(globalThis, "unhandledrejection")).promise === pending);
      await sleep(10);
    },
  }),
};
