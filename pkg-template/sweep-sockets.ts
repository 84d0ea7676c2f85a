// Keeps what a swept page says on a socket from the server, since nothing tells a write from its other messages.
import type { Page } from "playwright-core";

/** In a page or a worker. It is sent to the browser as text, so it uses nothing outside itself. */
export function muteSockets(): void {
  WebSocket.prototype.send = () => undefined;
  for (const name of ["WebSocketStream", "WebTransport"]) Reflect.deleteProperty(globalThis, name);
}

type Send = (method: string, params?: object) => unknown;
type Hear = (method: string, params: { sessionId?: string; message?: string }) => void;

/** Holds each worker or frame that a target starts until it is muted, and does the same for theirs. */
function adopt(send: Send): Hear {
  const children = new Map<string | undefined, Hear>();
  let id = 0;
  send("Target.setAutoAttach", { autoAttach: true, waitForDebuggerOnStart: true, flatten: false });
  return (event, { sessionId, message }) => {
    if (event === "Target.attachedToTarget") {
      const tell: Send = (method, params) =>
        send("Target.sendMessageToTarget", { sessionId, message: JSON.stringify({ id: ++id, method, params }) });
      children.set(sessionId, adopt(tell));
      tell("Runtime.evaluate", { expression: `(${muteSockets})()` });
      tell("Runtime.runIfWaitingForDebugger");
    } else if (event === "Target.detachedFromTarget") {
      children.delete(sessionId);
    } else if (message) {
      const { method, params } = JSON.parse(message);
      if (method) children.get(sessionId)?.(method, params);
    }
  };
}

/** Playwright runs no init script in a worker, and tells of one only once it is running. */
export async function muteWorkers(page: Page): Promise<void> {
  const session = await page.context().newCDPSession(page);
  // A worker may be gone by now.
  const hear = adopt((method, params) => session.send(method as never, params as never).catch(() => undefined));
  for (const event of ["attachedToTarget", "detachedFromTarget", "receivedMessageFromTarget"] as const) {
    session.on(`Target.${event}`, (params) => hear(`Target.${event}`, params));
  }
}
