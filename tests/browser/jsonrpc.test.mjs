// json-rpc-2.0's client in the page, against its server.
import assert from "node:assert/strict";
import { test } from "node:test";
import { JSONRPCServer } from "json-rpc-2.0";
import { apps } from "../support/app.mjs";
import { bundle, send, sendJson, until } from "../support/index.mjs";

const open = apps();
const script = await bundle(`
  import "@maple-kit/mock/install";
  import { createJSONRPCRequest, JSONRPCClient } from "json-rpc-2.0";

  const client = new JSONRPCClient(async (payload) => {
    const response = await fetch("/rpc", { method: "POST", body: JSON.stringify(payload) });
    if (response.status === 200) client.receive(await response.json());
    else if (response.status !== 204) throw new Error("HTTP " + response.status);
  });
  globalThis.one = (method) => client.request(method, {}).catch((error) => error.code || error.message);
  globalThis.batch = async (methods, notification) => {
    const requests = methods.map((method) => createJSONRPCRequest("id-" + method, method, {}));
    if (notification) requests.push({ jsonrpc: "2.0", method: notification });
    const responses = await client.requestAdvanced(requests);
    return responses.map(({ result, error }) => error?.code ?? result);
  };`);

const TOOLS = [
  { id: 1, title: "Ladder" },
  { id: 2, title: "Saw" },
];

async function start(t, calls, options) {
  const state = { ran: [], down: false };
  const server = new JSONRPCServer();
  const results = { getTools: TOOLS, getSheds: ["North", "South"], remove: true, log: null, sum: 3 };
  for (const [method, result] of Object.entries(results)) {
    server.addMethod(method, () => (state.ran.push(method), result));
  }
  const rpc = async ({ body }, response) => {
    if (state.down) return send(response, "text/plain", "Unavailable", 503);
    const answer = await server.receiveJSON(String(body));
    if (!answer) return response.writeHead(204).end();
    // A server may answer a batch in any order.
    sendJson(response, Array.isArray(answer) ? answer.reverse() : answer);
  };
  const app = await open(t, { api: { "/rpc": rpc }, calls, script, options });
  const one = (method) => app.page.evaluate((method) => globalThis.one(method), method);
  const batch = (...args) => app.page.evaluate((args) => globalThis.batch(...args), args);
  return { ...app, state, one, batch };
}

test("each call of a batch has its own state, and a failed one never runs", async (t) => {
  const calls = [
    { key: "jsonrpc:getTools", state: "empty" },
    { key: "jsonrpc:remove", state: "forbidden" },
  ];
  const app = await start(t, calls);
  assert.deepEqual(await app.batch(["getTools", "remove", "getSheds"], "log"), [[], -32003, ["North", "South"]]);
  assert.deepEqual(app.state.ran.sort(), ["getSheds", "getTools", "log"]);
});

test("a failure is answered beside a notification, and alone", async (t) => {
  const app = await start(t, [{ key: "jsonrpc:remove", state: "invalid" }]);
  assert.deepEqual(await app.batch(["remove"], "log"), [-32602]);
  assert.equal(await app.one("remove"), -32602);
  assert.deepEqual(app.state.ran, ["log"]);
});

test("a call recorded in a batch stands in by itself, under its new id", async (t) => {
  const app = await start(t);
  await app.batch(["getSheds", "getTools"]);
  const keys = (await app.snapshot()).calls.map(({ key }) => key);
  assert.deepEqual(keys, ["jsonrpc:getSheds", "jsonrpc:getTools"]);
  app.state.down = true;
  await app.visit([{ key: "jsonrpc:getTools", state: "one" }]);
  assert.deepEqual(await app.one("getTools"), TOOLS.slice(0, 1));
});

test("under mocked data a declared read passes, and a write holds its batch", async (t) => {
  const app = await start(t, [{ key: "jsonrpc:getTools", state: "empty" }], '{ reads: ["jsonrpc:sum"] }');
  assert.deepEqual([await app.one("getTools"), await app.one("sum")], [[], 3]);
  await app.page.evaluate(() => void globalThis.batch(["getSheds", "remove"]));
  await until(async () => (await app.snapshot()).questions.length > 0);
  assert.deepEqual(app.state.ran, ["getTools", "sum"]);
});

test("the endpoint's REST key still fails the request, and reshapes its calls", async (t) => {
  const app = await start(t, [{ key: "rest:POST /rpc", state: "error" }]);
  assert.deepEqual([await app.one("remove"), app.state.ran], ["HTTP 500", []]);
  await app.visit([{ key: "rest:POST /rpc", state: "empty" }]);
  assert.deepEqual(await app.batch(["getTools", "getSheds"]), [[], []]);
});
