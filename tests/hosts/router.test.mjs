// `maple mock schema` with the real generator, on a Node that imports the router and one that may not.
import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { schemaFile } from "../../pkg/local.js";
import { createRoute } from "../../pkg/route.js";
import { fromRoot } from "../support/paths.mjs";
import { execute, installed, maple, scratch, shapeOf } from "./support.mjs";

const cwd = scratch({
  "package.json": '{"type":"module"}',
  "router.ts": `import { initTRPC } from "@trpc/server";
    const t = initTRPC.create();
    type Project = { id: number; plan: "free" | "team"; closed: Date | null };
    export const appRouter = t.router({ project: t.router({ list: t.procedure.query((): Project[] => []) }) });
    export type AppRouter = typeof appRouter;
    console.log("Connected");
    setInterval(() => {}, 1000);`,
});
symlinkSync(fromRoot("tests/hosts/node_modules"), join(cwd, "node_modules"));

it("writes a document that the route reads without being told what it is", async () => {
  const ended = await maple("mock schema router.ts --out=.maple/schema.json --superjson".split(" "), { cwd });
  assert.match(ended.stderr, /Wrote 1 procedure to \.maple\/schema\.json/);
  const route = createRoute({ mock: { preview: true, schemas: [schemaFile(join(cwd, ".maple/schema.json"))] } });
  const { schema, ...rest } = await shapeOf(route, "trpc:project.list");
  assert.deepEqual([schema.type, rest], ["array", { source: "router", superjson: true }]);
  assert.match(JSON.stringify(schema), /"free".*"team".*date-time/);
});

it("ends, with only the document on standard output, when the router prints and stays open", async () => {
  const { stdout } = await execute(
    installed("node-24/bin/node"),
    [fromRoot("pkg/maple.js"), "mock", "schema", "router.ts"],
    { cwd },
  );
  assert.deepEqual(Object.keys(JSON.parse(stdout).paths), ["/project.list"]);
});

it("names --export when the type is called something else", async () => {
  const { code, stderr } = await maple("mock schema router.ts --export Other".split(" "), { cwd });
  assert.deepEqual([code, stderr.includes("give --export")], [1, true]);
});
