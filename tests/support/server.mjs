// A real HTTP server on loopback that remembers what reached it.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createSecureServer } from "node:http2";
import { buffer } from "node:stream/consumers";
import { fromRoot } from "./paths.mjs";

/** Answers with `body` as the media type `type`. */
export const send = (response, type, body, status = 200, headers = {}) =>
  response.writeHead(status, { "content-type": type, ...headers }).end(body);
export const sendJson = (response, value, ...rest) =>
  send(response, "application/json", JSON.stringify(value), ...rest);
export const sendHtml = (response, html, ...rest) =>
  send(response, "text/html; charset=utf-8", `<!doctype html>${html}`, ...rest);
export const sendScript = (response, code, ...rest) => send(response, "text/javascript; charset=utf-8", code, ...rest);

/** A throwaway key and certificate, with which `serve` speaks HTTP/2. */
export function selfSigned() {
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout -";
  const pem = execFileSync("openssl", request.split(" "), { stdio: "pipe" });
  return { key: pem, cert: pem };
}

/**
 * Serves the built package at /script.js and gives every other request to `handler(request, response)`.
 * The request has been read by then: it has `path`, `query` (URLSearchParams) and `body` (a Buffer).
 * `requests` lists what the handler was given, as `{ method, url, path, headers, body }` with the body as text.
 */
export async function serve(handler, tls) {
  const requests = [];
  const server = (tls ? createSecureServer : createServer)(tls ?? {}, async (request, response) => {
    const { pathname: path, searchParams: query } = new URL(request.url, "http://127.0.0.1");
    if (path === "/script.js") return sendScript(response, readFileSync(fromRoot("pkg/script.js")));
    if (path === "/favicon.ico") return response.writeHead(204).end();
    const body = await buffer(request).catch(() => null);
    if (!body) return; // The client went away while uploading.
    const { method, url, headers } = request;
    requests.push({ method, url, path, headers, body: body.toString() });
    await handler(Object.assign(request, { path, query, body }), response);
  });
  const sockets = new Set();
  server.on("connection", (socket) => sockets.add(socket.on("close", () => sockets.delete(socket))));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    origin: `${tls ? "https" : "http"}://127.0.0.1:${server.address().port}`,
    requests,
    async close() {
      server.close();
      for (const socket of sockets) socket.destroy();
      await once(server, "close");
    },
  };
}
