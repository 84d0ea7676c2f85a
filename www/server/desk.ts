// The demo's HTTP server: three APIs and the app's files, under a strict CSP.
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { extname } from "node:path";
import { text } from "node:stream/consumers";
import { createHTTPHandler } from "@trpc/server/adapters/standalone";
import { createData } from "./data.ts";
import { answerGraphql } from "./graphql.ts";
import { answerRest } from "./rest.ts";
import { router } from "./trpc.ts";

/** `'wasm-unsafe-eval'` is the only thing here that Maple Mock needs. */
const CSP = [
  "default-src 'self'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'none'",
  "object-src 'none'",
  "base-uri 'none'",
  "require-trusted-types-for 'script'",
].join("; ");

const MEDIA_TYPES: Record<string, string> = {
  ".css": "text/css",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
};

function sendJson(response: ServerResponse, status: number, body: unknown) {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

async function readJson(request: IncomingMessage): Promise<unknown> {
  return JSON.parse((await text(request)) || "null");
}

/** A server for `files`, by name. Any other path outside the APIs gets the app's page. */
export function createDesk(files: Map<string, Uint8Array>): Server {
  const data = createData();
  const answerTrpc = createHTTPHandler({ router, basePath: "/api/trpc/", createContext: () => data });

  async function answer(request: IncomingMessage, response: ServerResponse) {
    const url = new URL(request.url ?? "/", "http://127.0.0.1");
    const path = url.pathname;
    if (path.startsWith("/api/trpc/")) {
      answerTrpc(request, response);
    } else if (path === "/graphql") {
      sendJson(response, 200, await answerGraphql(data, await readJson(request)));
    } else if (path.startsWith("/api/")) {
      sendJson(response, ...answerRest(data, request.method ?? "GET", url, await readJson(request)));
    } else if (path === "/") {
      response.writeHead(302, { location: `/tickets${url.search}` }).end();
    } else {
      const name = files.has(path.slice(1)) ? path.slice(1) : "index.html";
      const type = MEDIA_TYPES[extname(name)] ?? "text/html";
      response
        .writeHead(200, { "content-type": `${type}; charset=utf-8`, "content-security-policy": CSP })
        .end(files.get(name));
    }
  }

  return createServer((request, response) => {
    answer(request, response).catch((error: unknown) => {
      sendJson(response, 400, { message: error instanceof Error ? error.message : "Bad Request" });
    });
  });
}
