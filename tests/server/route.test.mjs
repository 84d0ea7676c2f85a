// The route as Node runs it. Its rules are tested natively, in tests/backend.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { it } from "node:test";
import { buildSchema, introspectionFromSchema } from "graphql";
import { r2Recipes } from "../../pkg/connectors.js";
import { fileRecipes, schemaFile } from "../../pkg/local.js";
import { createRoute, readSchemaDocument, toNodeHandler } from "../../pkg/route.js";
import { listen, RECIPE, roundTrip, scratch, shapeOf, SHOP } from "./support.mjs";

const KEY = "rest:GET /api/v1/orders";
const quiet = { warn() {} };
const routeOf = (schemas, options) => createRoute({ logger: quiet, mock: { preview: true, schemas }, ...options });
const TINY = { swagger: "2.0", paths: { "/a": { get: { responses: { 200: { schema: { type: "array" } } } } } } };

it("takes a document parsed, as text, as bytes or as a file", async () => {
  const json = JSON.stringify(TINY);
  const file = schemaFile(join(scratch({ "a.json": json }), "a.json"));
  const documents = [TINY, json, Buffer.from(json), new TextEncoder().encode(json).buffer];
  for (const source of [file, ...documents.map((document) => readSchemaDocument(document))]) {
    assert.deepEqual(await shapeOf(routeOf([source]), "rest:GET /a"), {
      schema: { type: "array" },
      source: "supplied",
    });
  }
});

it("gives graphql-js's introspection result the shape of the schema that it came from", async () => {
  const sdl = readFileSync(SHOP.replace(".yaml", ".graphql"), "utf8");
  const result = introspectionFromSchema(buildSchema(sdl));
  const expected = await shapeOf(routeOf([{ document: sdl }]), "graphql:Orders");
  assert.deepEqual(expected.schema.$defs.Status.enum, ["OPEN", "PAID"]);
  for (const document of [result, { data: result }]) {
    assert.deepEqual(await shapeOf(routeOf([{ document }]), "graphql:Orders"), expected);
  }
});

it("calls a schemas function once, on the first request that needs it", async () => {
  let calls = 0;
  const route = routeOf(async () => (calls++, [schemaFile(SHOP)]));
  assert.equal(calls, 0);
  const shapes = await Promise.all([1, 2, 3].map(() => shapeOf(route, KEY)));
  assert.deepEqual([calls, ...shapes.map(({ source }) => source)], [1, "supplied", "supplied", "supplied"]);
});

it("names a file that cannot be read, and reads it once it is mended", async () => {
  const path = join(scratch({ "api.yaml": "paths:\n  /a: [\n" }), "api.yaml");
  const route = routeOf([schemaFile(path)]);
  assert.match(await shapeOf(route, "rest:GET /a"), /api\.yaml cannot be read: .*line \d+/);
  writeFileSync(path, JSON.stringify(TINY));
  assert.equal((await shapeOf(route, "rest:GET /a")).source, "supplied");
});

it("refuses a document that is nested too deep, in any syntax, without a trap", async () => {
  const nested = (open, close, depth) => open.repeat(depth) + "1" + close.repeat(depth);
  const answering = (schema) => JSON.stringify(TINY).replace('{"type":"array"}', schema);
  for (const lead of ["", "# YAML\n"]) {
    const read = (depth) =>
      shapeOf(routeOf([{ document: lead + answering(nested('{"items": ', "}", depth)) }]), "rest:GET /a");
    assert.equal((await read(115)).source, "supplied");
    assert.match(await read(5000), /cannot be read/);
  }
  const document = `type Query { a: ${nested("[", "]", 5000).replace("1", "Int")} }`;
  assert.match(await shapeOf(routeOf([{ document }]), "graphql:a"), /cannot be read/);
});

it("warns of a missing file, and serves the others", async () => {
  const warnings = [];
  const route = routeOf([schemaFile("absent.json"), schemaFile(SHOP)], {
    logger: { warn: (text) => warnings.push(text) },
  });
  assert.equal((await shapeOf(route, KEY)).source, "supplied");
  assert.match(warnings.join(), /There is no file absent\.json/);
});

it("asks the identity connector with plain headers", async (t) => {
  const identity = { resolveUser: async ({ headers }) => (headers.cookie === "s=1" ? { id: "1", name: "ops" } : null) };
  const url = `${await listen(t, toNodeHandler(routeOf([], { identity })))}/api/maple/mock/calls`;
  assert.equal((await fetch(url)).status, 401);
  assert.deepEqual(await (await fetch(url, { headers: { cookie: "s=1" } })).json(), { calls: [] });
});

it("is off unless preview is true", async () => {
  for (const preview of [undefined, false, "false", "true", 1]) {
    assert.equal(await shapeOf(createRoute({ logger: quiet, mock: { preview } }), KEY), "Not found.");
  }
});

it("refuses a wrong option by name", () => {
  for (const [make, message] of [
    [() => createRoute({ basePath: "api" }), /basePath must be a path/],
    [() => createRoute({ preview: true }), /preview must be inside mock/],
    [() => createRoute({ recipes: fileRecipes }), /recipes must be a connector that has put and get/],
    [() => createRoute({ mock: { schemas: "api.yaml" } }), /schemas must be a list/],
    [() => createRoute({ mock: { recipes: { ttlDays: 0 } } }), /ttlDays must be a number above 0/],
    [() => r2Recipes({ bucket: "b", accessKeyId: "k", secretAccessKey: "" }), /secretAccessKey must be given/],
    [() => r2Recipes({ bucket: "b", accessKeyId: "k", secretAccessKey: "s" }), /accountId for R2, or an endpoint/],
  ]) {
    assert.throws(make, { name: "TypeError", message });
  }
});

it("shares recipes between instances and worktrees through files that git ignores", async (t) => {
  const [main, worktree] = [scratch(), scratch()];
  const git = (...args) => execFileSync("git", args, { cwd: main, encoding: "utf8", stdio: "pipe" });
  git("init", "--initial-branch=main");
  git("-c", "user.name=ci", "-c", "user.email=ci@example.com", "commit", "--allow-empty", "--message=Start");
  git("worktree", "add", "-b", "feat/x", worktree);
  const [writer, reader] = [worktree, main].map((cwd) => toNodeHandler(routeOf([], { recipes: fileRecipes({ cwd }) })));
  const origin = await listen(t, (request, response) =>
    (request.method === "POST" ? writer : reader)(request, response),
  );
  assert.deepEqual(await Promise.all([1, 2, 3].map(() => roundTrip(origin))), [RECIPE, RECIPE, RECIPE]);
  assert.match(readdirSync(join(main, ".maple/feat-x/mock")).join(" "), /^([0-9a-f]{32}\.json ?){3}$/);
  assert.equal(git("status", "--porcelain"), "");
});

it("answers 413 to a body that has not ended, and closes the connection", async (t) => {
  const origin = await listen(t, toNodeHandler(routeOf([], { recipes: fileRecipes({ root: scratch() }) })));
  const upload = request(`${origin}/api/maple/mock/recipes`, { method: "POST" });
  upload.write(" ".repeat(20_000));
  const [response] = await once(upload, "response");
  assert.deepEqual([response.statusCode, response.headers.connection], [413, "close"]);
  upload.destroy();
});

it("starts afresh after a trap", async (t) => {
  const route = routeOf([schemaFile(SHOP)]);
  // Nothing catches around the clock, so this unwinds through the module as a trap does.
  const clock = t.mock.method(Date, "now", () => {
    throw new WebAssembly.RuntimeError("unreachable");
  });
  const calls = new Request("http://127.0.0.1/api/maple/mock/calls");
  const outcome = await route(calls).catch((error) => error.name);
  clock.mock.restore();
  assert.equal(outcome, "RuntimeError");
  assert.equal((await (await route(calls)).json()).calls.length, 2);
});
