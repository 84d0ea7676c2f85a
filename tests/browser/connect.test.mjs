// The clients of Connect, gRPC-web and Twirp in the page, against Connect's and TwirpScript's servers.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import { createTwirpServer } from "twirpscript";
import { apps } from "../support/app.mjs";
import { behind, bundle } from "../support/index.mjs";
import { Shed } from "../support/shed-service.mjs";

const open = apps();
const script = await bundle(`
  import "@maple-kit/mock/install";
  import { Code, createClient } from "@connectrpc/connect";
  import { createConnectTransport, createGrpcWebTransport } from "@connectrpc/connect-web";
  import { GrpcWebClientBase, MethodDescriptor, StatusCode } from "grpc-web";
  import { JSONrequest } from "twirpscript";
  import { Shed } from "./support/shed-service.mjs";

  const baseUrl = location.origin;
  const connect = (make, options, isStream) => async () => {
    const client = createClient(Shed, make({ baseUrl, ...options }));
    try {
      return (isStream ? (await Array.fromAsync(client.watchTools({})))[0] : await client.listTools({})).names;
    } catch (error) {
      return Code[error.code];
    }
  };
  const google = (format) => () => {
    const method = new MethodDescriptor("/shop.Shed/ListTools", "unary", Object, Object, () => new Uint8Array(), () => []);
    return new Promise((resolve) =>
      new GrpcWebClientBase({ format }).rpcCall(baseUrl + "/shop.Shed/ListTools", {}, {}, method, (error) =>
        resolve(Object.keys(StatusCode).find((name) => StatusCode[name] === error?.code)),
      ),
    );
  };
  globalThis.clients = {
    "Connect": connect(createConnectTransport),
    "Connect, by GET": connect(createConnectTransport, { useHttpGet: true }),
    "Connect, binary": connect(createConnectTransport, { useBinaryFormat: true }),
    "Connect, streaming": connect(createConnectTransport, {}, true),
    "gRPC-web": connect(createGrpcWebTransport),
    "gRPC-web, JSON": connect(createGrpcWebTransport, { useBinaryFormat: false }),
    "gRPC-web, streaming": connect(createGrpcWebTransport, {}, true),
    "grpc-web, text": google("text"),
    "grpc-web, binary": google("binary"),
    "Twirp": () => JSONrequest("/shop.Shed/ListTools", "{}").then((text) => JSON.parse(text).names, (error) => error.code),
  };`);

const NAMES = ["Ladder", "Saw"];
const KEYS = ["POST /shop.Shed/:method", "GET /shop.Shed/:method", "POST /twirp/shop.Shed/:method"];
const all = (state) => KEYS.map((key) => ({ key: `rest:${key}`, state }));

async function start(t, state) {
  const listTools = () => ({ names: NAMES });
  const watchTools = async function* () {
    yield listTools();
  };
  const connect = connectNodeAdapter({ routes: (router) => router.service(Shed, { listTools, watchTools }) });
  const message = { json: { encode: JSON.stringify, decode: JSON.parse } };
  const methods = { ListTools: { name: "ListTools", handler: listTools, input: message, output: message } };
  const twirp = createTwirpServer([{ name: "shop.Shed", methods }], { debug: false });
  const api = await behind(t, (request, response) =>
    (request.url.startsWith("/twirp") ? twirp : connect)(request, response),
  );
  const app = await open(t, { api, calls: all(state), script });
  return { ...app, run: (client) => app.page.evaluate((client) => globalThis.clients[client](), client) };
}

const CODES = {
  error: "internal",
  forbidden: "permissiondenied",
  unauthorized: "unauthenticated",
  "not-found": "notfound",
  invalid: "invalidargument",
  "rate-limited": "resourceexhausted",
};

test("every client reads each failure by its own code, and nothing is sent", async (t) => {
  const app = await start(t, "error");
  const clients = await app.page.evaluate(() => Object.keys(globalThis.clients));
  for (const [state, code] of Object.entries(CODES)) {
    await app.visit(all(state));
    for (const client of clients) {
      assert.equal((await app.run(client)).toLowerCase().replace("_", ""), code, `${client}, ${state}`);
    }
  }
  assert.deepEqual(app.reached(), []);
});

test("a JSON message is reshaped", async (t) => {
  const app = await start(t, "one");
  for (const client of ["Connect", "Connect, by GET", "gRPC-web, JSON", "Twirp"]) {
    assert.deepEqual(await app.run(client), ["Ladder"], client);
  }
});

test("a binary message and a stream pass, with a note", async (t) => {
  const app = await start(t, "one");
  for (const [client, note] of [
    ["Connect, binary", /binary/],
    ["Connect, streaming", /stream/],
    ["gRPC-web", /binary/],
  ]) {
    await app.visit(all("one"));
    assert.deepEqual(await app.run(client), NAMES, client);
    assert.match((await app.report())[0].note, note);
  }
});
