// The route as a listener for node:http, or as middleware for Express and Connect.
import type { Route } from "../route.js";

/** The parts of an `IncomingMessage` that are used. Express adds the last two. */
interface NodeRequest extends AsyncIterable<Uint8Array> {
  method?: string;
  url?: string;
  headers: Record<string, string | string[] | undefined>;
  socket: object;
  complete: boolean;
  readableEnded: boolean;
  originalUrl?: string;
  body?: unknown;
}

interface NodeResponse {
  writeHead(status: number, headers?: Record<string, string>): { end(body?: Uint8Array): unknown };
}

function bodyOf(request: NodeRequest): BodyInit {
  const { body } = request;
  // A body parser ahead of us has read it, within a limit of its own.
  if (request.readableEnded)
    return typeof body === "string" || ArrayBuffer.isView(body) ? (body as BodyInit) : JSON.stringify(body);
  const pieces = request[Symbol.asyncIterator]();
  const pull = async (stream: ReadableStreamDefaultController) => {
    const { done, value } = await pieces.next();
    return done ? stream.close() : stream.enqueue(value);
  };
  return new ReadableStream({ pull }, { highWaterMark: 0 });
}

function toRequest(request: NodeRequest, path: string): Request {
  const { method = "GET", headers } = request;
  const origin = `${"encrypted" in request.socket ? "https" : "http"}://${headers.host ?? headers[":authority"]}`;
  const pairs = Object.entries(headers).filter(([name]) => !name.startsWith(":"));
  return new Request(new URL(origin).origin + path, {
    method,
    headers: pairs.map(([name, value]): [string, string] => [name, String(value)]),
    ...(method !== "GET" && method !== "HEAD" && { body: bodyOf(request), duplex: "half" }),
  });
}

/** A request outside the route's base path goes to `next`, or with none is answered 404. */
export function toNodeHandler(route: Route) {
  return async (request: NodeRequest, response: NodeResponse, next?: (error?: unknown) => void): Promise<void> => {
    const path = request.originalUrl ?? request.url ?? "/";
    if (next && !path.startsWith(`${route.basePath}/mock/`)) return next();
    let asked: Request | undefined;
    try {
      const answer = await route((asked = toRequest(request, path)));
      const headers = Object.fromEntries(answer.headers);
      // Node would read the rest of a refused body, however long, to use the connection again.
      if (!request.complete && request.headers.host && !answer.ok) headers.connection = "close";
      response.writeHead(answer.status, headers).end(new Uint8Array(await answer.arrayBuffer()));
    } catch (error) {
      if (asked) console.error("[maple-mock]", error);
      response.writeHead(asked ? 500 : 400).end();
    }
  };
}
