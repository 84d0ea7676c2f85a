// Answers that no state can change: they must arrive as they were sent, and when they were sent.
import { on, other, raw, tagged } from "./calls.mjs";
import { drain, facts, hex, next, outcome, sleep } from "./observe.mjs";

const STREAMS = {
  "events, named": "/stream?type=text/event-stream&text=first",
  "events, unnamed": "/unnamed/stream?type=text/event-stream&text=first",
  "JSON, unnamed": "/unnamed/stream?type=application/json&text=[1,",
};
const text = ({ value }) => new TextDecoder().decode(value);

export default {
  async "every byte value"(log) {
    const response = await fetch("/bytes");
    log(facts(response), hex(await response.arrayBuffer()));
  },
  async "statuses with no body, and one that cannot be constructed"(log) {
    for (const status of [204, 205, 304, 404, 500, 999]) {
      const response = await fetch(`/status?is=${status}`);
      log(facts(response), await response.text());
    }
  },
  async "a compressed answer"(log) {
    const response = await fetch("/zipped");
    log(facts(response), await response.text());
  },
  async "each redirect mode"(log) {
    // Each has an address of its own, or a recording would rightly stand in for the one that fails.
    for (const redirect of ["follow", "manual", "error"]) {
      log(await outcome(fetch(`/redirect?is=302&to=${other}/record&${redirect}`, { redirect }).then(facts)));
    }
  },
  async "an origin that does not allow the page"(log) {
    log(await outcome(fetch(`${other}/bytes?private`)));
  },
  async "a wrong integrity"(log) {
    log(await outcome(fetch("/bytes", { integrity: `sha256-${"A".repeat(43)}=` })));
  },
  async "compileStreaming takes the promise"(log) {
    const header = [0, 97, 115, 109, 1, 0, 0, 0];
    const blob = URL.createObjectURL(new Blob([new Uint8Array(header)], { type: "application/wasm" }));
    for (const url of [blob, raw("application/wasm", hex(header))]) {
      log(String(await WebAssembly.compileStreaming(fetch(url))));
    }
  },
  async "a data address"(log) {
    const response = await fetch('data:application/json,{"items":[1,2]}');
    log(facts(response), await response.json());
  },
  async "JSON that is odd or broken"(log) {
    // Nothing, a cut object, a BOM, two BOMs, a byte that is not UTF-8, and UTF-16.
    for (const bytes of ["", "7b2261223a", "efbbbf7b7d", "efbbbfefbbbf7b7d", "22ff22", "fffe7b007d00"]) {
      const url = raw("application/json", bytes);
      log(await (await fetch(url)).json().catch((error) => [error.name, error.message]));
      log(escape(await (await fetch(url)).text()));
    }
  },
  async "json() does not go through the page's JSON.parse"(log) {
    const response = await fetch("/unnamed/list");
    const { parse } = JSON;
    JSON.parse = () => "replaced";
    log(await response.json().finally(() => (JSON.parse = parse)));
  },
  async "a read that nobody catches is reported"(log) {
    const { url, ask } = tagged(STREAMS["JSON, unnamed"]);
    const reading = (await fetch(url)).json();
    void ask("cut");
    log((await next(globalThis, "unhandledrejection")).promise === reading);
    await sleep(10);
  },
  async "a Response that the page made"(log) {
    const response = Response.json({ items: [1] }, { status: 201 });
    response.headers.set("x-note", "a");
    log(facts(response), facts(response.clone()), await response.json(), facts(Response.error()));
    log(await outcome(Response.prototype.json.call({})), await outcome(Response.prototype.text.call(undefined)));
  },
  ...on(STREAMS, {
    async "each chunk arrives before the next is sent"(log, path) {
      const { url, ask } = tagged(path);
      const reader = (await fetch(url)).body.getReader();
      log(text(await reader.read()));
      await ask("write", "2]");
      log(text(await reader.read()));
      await ask("end");
      log(await reader.read());
    },
    async "cancelling the reader closes the connection"(log, path) {
      const { url, ask } = tagged(path);
      const reader = (await fetch(url)).body.getReader();
      log(text(await reader.read()), await reader.cancel(), await ask("closed"));
    },
    async "abort in the middle of the body"(log, path) {
      const { url, ask } = tagged(path);
      const controller = new AbortController();
      const reader = (await fetch(url, { signal: controller.signal })).body.getReader();
      log(text(await reader.read()));
      const reading = reader.read();
      controller.abort("enough");
      log(await outcome(reading), await ask("closed"));
    },
    async "a connection that breaks in the middle of the body"(log, path) {
      for (const read of [(response) => response.json(), (response) => drain(response.body.getReader())]) {
        const { url, ask } = tagged(path);
        const reading = outcome(read(await fetch(url)));
        await ask("cut");
        log(await reading);
      }
    },
  }),
  ...on(
    { "no answer yet": "/never", "half an answer": "/stream?type=application/json&text=[1," },
    {
      async "abort reaches the server"(log, path) {
        const { url, ask } = tagged(path);
        const controller = new AbortController();
        const reading = outcome(fetch(url, { signal: controller.signal }).then((response) => response.text()));
        await ask("arrived");
        controller.abort();
        log(await reading, await ask("closed"));
      },
    },
  ),
};
