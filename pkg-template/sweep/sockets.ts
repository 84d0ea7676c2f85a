// Keeps what a swept page says on a socket from the server, since nothing tells a write from its other messages.
// Playwright runs no init script in a worker, so a worker's own script is made to start with this.
/// <reference types="node" />
import type { CDPSession } from "playwright-core";

/** Ends the address of a worker's script. The server never sees it. */
export const WORKER_MARK = /[?&]maple-worker$/;

/** In a page or a worker. It is sent to the browser as text, so it uses nothing outside itself. */
function muteSockets(): void {
  WebSocket.prototype.send = () => undefined;
  for (const name of ["WebSocketStream", "WebTransport"]) Reflect.deleteProperty(globalThis, name);
  function muted(script: string | URL): string {
    const url = new URL(script, globalThis.document?.baseURI ?? location.href);
    if (url.protocol.startsWith("http"))
      return `${url.origin}${url.pathname}${url.search}${url.search ? "&" : "?"}maple-worker`;
    const source = new XMLHttpRequest();
    source.open("GET", url, false);
    source.send();
    return URL.createObjectURL(new Blob([`(${muteSockets})();`, source.responseText], { type: "text/javascript" }));
  }
  globalThis.Worker = new Proxy(Worker, {
    construct: (Native, [script, ...rest], target) => Reflect.construct(Native, [muted(script), ...rest], target),
  });
}

export const MUTE = `(${muteSockets})();`;

type Paused = { requestId: string; request: { url: string }; responseStatusCode?: number; responseHeaders?: Header[] };
type Header = { name: string; value: string };

/** Serves workers' scripts with `MUTE` first, each fetched once. Playwright's routes miss those of nested workers. */
export function workerScripts(session: CDPSession): (paused: Paused) => Promise<unknown> {
  const scripts = new Map<string, { responseCode: number; responseHeaders?: Header[]; body: string }>();
  return async ({ requestId, request, responseStatusCode: responseCode, responseHeaders }: Paused) => {
    const url = request.url.replace(WORKER_MARK, "");
    const location = responseHeaders?.find(({ name }) => name.toLowerCase() === "location");
    if (responseCode !== undefined && location) {
      location.value += `${location.value.includes("?") ? "&" : "?"}maple-worker`;
      scripts.set(url, { responseCode, responseHeaders, body: "" });
    } else if (responseCode !== undefined) {
      const { body, base64Encoded } = await session.send("Fetch.getResponseBody", { requestId });
      const whole = Buffer.concat([Buffer.from(MUTE), Buffer.from(body, base64Encoded ? "base64" : "utf8")]);
      scripts.set(url, { responseCode, responseHeaders, body: whole.toString("base64") });
    }
    const script = scripts.get(url);
    if (script) return session.send("Fetch.fulfillRequest", { requestId, ...script });
    return session.send("Fetch.continueRequest", { requestId, url, interceptResponse: true });
  };
}
