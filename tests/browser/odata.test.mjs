// @odata/client in the page, against the OData server of SAP's open-source Fiori tools.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import fiori from "@sap-ux/fe-mockserver-core";
import { apps } from "../support/app.mjs";
import { behind, bundle, until } from "../support/index.mjs";

const open = apps();
const script = await bundle(`
  import "@maple-kit/mock/install";
  import { OData } from "@odata/client";

  const client = OData.New4({ serviceEndpoint: location.origin + "/shop/", processCsrfToken: false });
  globalThis.batch = async (format, parts) => {
    const requests = parts.map((part) => client.newBatchRequest(part));
    const responses = await client[format === "JSON" ? "execBatchRequestsJson" : "execBatchRequests"](requests);
    return Promise.all(responses.map(async (response) => ({ status: response.status, body: await response.json() })));
  };`);

const type = (name) => `<EntityType Name="${name}"><Key><PropertyRef Name="ID"/></Key>
  <Property Name="ID" Type="Edm.Int32" Nullable="false"/><Property Name="Name" Type="Edm.String"/></EntityType>`;
const METADATA = `<edmx:Edmx Version="4.0" xmlns:edmx="http://docs.oasis-open.org/odata/ns/edmx"><edmx:DataServices>
  <Schema Namespace="shop" xmlns="http://docs.oasis-open.org/odata/ns/edm">${type("Tool")}${type("Shed")}
  <EntityContainer Name="Shop"><EntitySet Name="Tools" EntityType="shop.Tool"/>
  <EntitySet Name="Sheds" EntityType="shop.Shed"/></EntityContainer></Schema></edmx:DataServices></edmx:Edmx>`;
const rows = (...names) => JSON.stringify(names.map((Name, index) => ({ ID: index + 1, Name })));

const [TOOLS, SHEDS] = [{ collection: "Tools" }, { collection: "Sheds" }];
const ADD_SHED = { ...SHEDS, method: "POST", entity: { ID: 3, Name: "East" } };
const names = ({ body }) => body.value.map(({ Name }) => Name);

/** The server wants one blank line before a body, and in JSON an upper-case method, a leading slash and `contentId`. */
function inServerDialect(body) {
  if (!body.startsWith("{")) return body.replaceAll("\r\n\r\n\r\n{", "\r\n\r\n{");
  const part = (given) => ({ ...given, method: given.method.toUpperCase(), url: `/${given.url}`, contentId: given.id });
  return JSON.stringify({ requests: JSON.parse(body).requests.map(part) });
}

async function start(t, format, calls) {
  const folder = mkdtempSync(join(tmpdir(), "maple-odata-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const files = { "metadata.xml": METADATA, "Tools.json": rows("Ladder", "Saw"), "Sheds.json": rows("North", "South") };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const service = { urlPath: "/shop", metadataPath: join(folder, "metadata.xml"), mockdataPath: folder };
  const server = new fiori.default({ services: [service] });
  await server.isReady;
  const forward = await behind(t, (request, response) =>
    server.getRouter()(request, response, () => response.writeHead(500).end()),
  );
  const api = (request, response) => {
    const body = inServerDialect(String(request.body));
    forward({ ...request, headers: { ...request.headers, "content-length": body.length }, body }, response);
  };
  const app = await open(t, { api, calls, script });
  const batch = (...parts) => app.page.evaluate((args) => globalThis.batch(...args), [format, parts]);
  return { ...app, batch, sent: () => app.server.requests.filter(({ method }) => method === "POST") };
}

for (const format of ["multipart", "JSON"]) {
  test(`${format}: each part has its own state, and a failed one is not sent`, async (t) => {
    const app = await start(t, format, [
      { key: "rest:GET /shop/Tools", state: "empty" },
      { key: "rest:POST /shop/Sheds", state: "forbidden" },
    ]);
    const [tools, added, sheds] = await app.batch(TOOLS, ADD_SHED, SHEDS);
    assert.deepEqual([names(tools), names(sheds)], [[], ["North", "South"]]);
    assert.deepEqual([added.status, added.body.error.message], [403, "Forbidden"]);
    assert.equal((await app.batch(ADD_SHED))[0].status, 403);
    assert.equal(app.sent().length, 1);
    assert.doesNotMatch(app.sent()[0].body, /East/);
  });

  test(`${format}: a write beside a reshaped read is saved, and the next one is asked about`, async (t) => {
    const app = await start(t, format, [{ key: "rest:GET /shop/Tools", state: "one" }]);
    const [added, tools] = await app.batch(ADD_SHED, TOOLS);
    assert.deepEqual([added.status, added.body.Name, names(tools)], [201, "East", ["Ladder"]]);
    assert.deepEqual(names((await app.batch(SHEDS))[0]), ["North", "South", "East"]);
    await app.page.evaluate((args) => void globalThis.batch(...args), [format, [TOOLS, ADD_SHED]]);
    await until(async () => (await app.snapshot()).questions.length > 0);
    assert.equal(app.sent().length, 2);
  });

  test(`${format}: the parts are listed and recorded with no mock on`, async (t) => {
    const app = await start(t, format);
    await app.batch(TOOLS, ADD_SHED);
    const calls = (await app.snapshot()).calls.map(({ key, write, status }) => [key, write, status]);
    assert.deepEqual(calls, [
      ["rest:GET /shop/Tools", false, 200],
      ["rest:POST /shop/Sheds", true, 201],
    ]);
  });
}
