// Requests that meet a blocked thread, `window.stop()` or an abort, and how soon the page is told.
import { ANSWERED, ANY, on, secure } from "./calls.mjs";
import { finish, framed, opened, outcome, sleep, snapshot, watch } from "./observe.mjs";

const DELAYED = { delayed: "/delayed/echo" };
const json = () => new Blob(["{}"], { type: "application/json" });

function block(ms) {
  const end = performance.now() + ms;
  while (performance.now() < end);
}

/** Logs whether `promise` settles before a microtask that is queued now, and how it settles. */
async function race(log, promise) {
  const settled = promise.then(
    () => log("resolved"),
    (error) => log("rejected", error.name ?? error),
  );
  queueMicrotask(() => log("microtask"));
  await settled;
}

export const xhrInterruptions = {
  ...on(ANY, {
    async "a timeout that passes while the thread is blocked"(log, url) {
      const xhr = Object.assign(opened(url, "POST"), { timeout: 300 });
      for (const type of ["load", "error", "timeout"]) xhr.addEventListener(type, () => log(type, snapshot(xhr)));
      const ended = finish(xhr, "note");
      block(400);
      await ended;
    },
  }),
  ...on(
    { "at the server": "/never", "in a delay": "/delayed/long" },
    {
      async "a timeout that is reached"(log, url) {
        await finish(Object.assign(opened(url, "GET", watch(new XMLHttpRequest(), log)), { timeout: 30 }));
      },
    },
  ),
  ...on(ANY, {
    async "window.stop()"(log, url) {
      await framed("/frame", async (inner) => {
        for (const body of ["note", json()]) {
          const xhr = opened(url, "POST", new inner.XMLHttpRequest());
          for (const type of ["load", "error", "abort"]) xhr.addEventListener(type, () => log(type, xhr.status));
          const ended = finish(xhr, body);
          inner.stop();
          await ended;
          log(xhr.readyState);
        }
      });
    },
  }),
  ...on(DELAYED, {
    async "a function of the page's own that is named stop"(log, url) {
      await framed("/frame", async (inner) => {
        const stop = (inner.stop = () => log("the page's own"));
        const xhr = opened(url, "GET", new inner.XMLHttpRequest());
        const ended = finish(xhr);
        inner.stop();
        await ended;
        log(xhr.status, inner.stop === stop);
      });
    },
  }),
};

export const fetchInterruptions = {
  ...on(ANY, {
    async "window.stop()"(log, url) {
      await framed("/frame", async (inner) => {
        for (const body of ["note", json()]) {
          const pending = inner.fetch(url, { method: "POST", body });
          inner.stop();
          log(await pending.then(({ status }) => status, String));
        }
      });
    },
    async "a signal that is already aborted rejects at once"(log, url) {
      await race(log, fetch(url, { signal: AbortSignal.abort() }));
    },
  }),
  ...on(
    { ...ANY, ...DELAYED },
    {
      async "an abort cancels the stream that is being sent"(log, url) {
        const wrapped = (address, init) => fetch(new Request(address, init));
        for (const [send, isEarly] of [
          [fetch, true],
          [fetch, false],
          [wrapped, false],
        ]) {
          const controller = new AbortController();
          const body = new ReadableStream({ cancel: (reason) => log("cancelled", reason) });
          if (isEarly) controller.abort("early");
          const pending = send(secure + url, { method: "POST", body, duplex: "half", signal: controller.signal });
          controller.abort("enough");
          const result = await outcome(pending);
          await sleep(10);
          log(result);
        }
      },
    },
  ),
  ...on(ANSWERED, {
    async "a read after an abort rejects at once"(log, url) {
      for (const reader of ["json", "text", "arrayBuffer", "blob"]) {
        const controller = new AbortController();
        const response = await fetch(url, { signal: controller.signal });
        controller.abort();
        await race(log, response[reader]());
        log(response.bodyUsed);
      }
    },
    async "a read of a body in use rejects at once"(log, url) {
      for (const reader of ["json", "text"]) {
        for (const use of [(response) => response.text(), (response) => response.body.getReader()]) {
          const response = await fetch(url, { signal: new AbortController().signal });
          use(response);
          await race(log, response[reader]());
        }
      }
    },
  }),
};
