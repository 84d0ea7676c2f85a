// GitHub's description of its API: over a thousand operations, written by many hands.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { it } from "node:test";
import { schemaFile } from "../../pkg/local.js";
import { createRoute } from "../../pkg/route.js";
import { fromRoot } from "../support/paths.mjs";
import { shapeOf } from "./support.mjs";

const path = fromRoot("tests/hosts/node_modules/@octokit/openapi/generated/api.github.com.json");
const Ajv = createRequire(fromRoot("tests/package.json"))("ajv/dist/2020");

it("gives each operation that has JSON a valid schema, with just the components that it reaches", async () => {
  const route = createRoute({ logger: { warn: assert.fail }, mock: { preview: true, schemas: [schemaFile(path)] } });
  const [ajv, document] = [new Ajv(), createRequire(path)(path)];
  const hasJson = ([status, response]) => status.startsWith("2") && response.content?.["application/json"]?.schema;
  const operations = Object.entries(document.paths).flatMap(([template, item]) =>
    Object.entries(item)
      .filter(([, { responses = {} }]) => Object.entries(responses).some(hasJson))
      .map(([method]) => `rest:${method.toUpperCase()} ${template.replace(/{.*?}/g, ":id")}`),
  );
  assert.ok(operations.length > 700);
  for (const key of operations) {
    const { schema } = (await shapeOf(route, key)) ?? assert.fail(`${key} has no shape`);
    assert.ok(ajv.validateSchema(schema), `${key}: ${ajv.errorsText()}`);
    const reached = [...JSON.stringify(schema).matchAll(/"#\/\$defs\/(.*?)"/g)].map(([, name]) => name);
    assert.deepEqual(new Set(reached), new Set(Object.keys(schema.$defs ?? {})), key);
  }
});
