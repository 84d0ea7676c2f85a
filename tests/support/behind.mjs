// Puts a framework's own server behind a test's API, since a framework wants to read each request itself.
import { once } from "node:events";
import { createServer, request as forward } from "node:http";

/** Serves `listener` on loopback until the test ends, and gives a handler for `serve` that passes requests on to it. */
export async function behind(t, listener) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const { port } = server.address();
  return ({ method, url: path, headers, body }, response) =>
    forward({ host: "127.0.0.1", port, method, path, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    )
      .on("error", () => response.destroy())
      .end(body);
}
