// Random schemas, with Ajv as the judge: it must accept every sample, and every state of a valid answer.
import assert from "node:assert/strict";
import { test } from "node:test";
import { reshape } from "../../pkg/index.js";
import { compile } from "../support/ajv.mjs";
import { CASES, randomFrom } from "../support/random.mjs";

const STATES = ["empty", "one", "many", "long", "sparse", "mixed"];
const NAMES = `id slug name title body email website price count status type done owner items data meta
  total page per_page total_pages next nextPageToken has_more from to endCursor`.split(/\s+/);

/** Each scalar schema, with a valid value for any number. */
const SCALARS = [
  [{ type: "string" }, (n) => `Row ${n}`],
  [{ type: "string", maxLength: 9 }, (n) => `é😭 ${n}`],
  [{ type: "string", minLength: 6, maxLength: 300 }, (n) => `a-slug-${n}`],
  [{ type: "string", maxLength: 2 }, (n) => String(n)],
  [{ type: "string", pattern: "^[A-Z]{2}-\\d{3}$" }, (n) => `AB-${100 + n}`],
  [{ type: "string", pattern: "^(usr|team)_[a-f0-9]+$", minLength: 9 }, (n) => `usr_ab1c${n}`],
  [{ type: "string", format: "email", maxLength: 30 }, (n) => `ops${n}@a.test`],
  [{ type: "string", format: "uri" }, (n) => `https://a.test/t/${n}`],
  [{ type: "string", format: "uuid" }, (n) => `1da148b4-cef5-41e4-ac24-3c970e4a4${100 + n}`],
  [{ type: "string", format: "date-time" }, (n) => new Date(17e11 + n * 864e5).toISOString()],
  [{ type: "string", format: "ipv4" }, (n) => `10.0.0.${n}`],
  [{ type: "string", examples: [7], default: "Fine" }, () => "A few words"],
  [{ enum: ["open", "In progress", "closed", null] }, (n) => ["open", "In progress"][n % 2]],
  [{ const: "Some text" }, () => "Some text"],
  [{ const: true }, () => true],
  [{ type: "boolean" }, (n) => n % 2 === 0],
  [{ type: "integer" }, (n) => n],
  [{ type: "integer", minimum: 1, maximum: 99 }, (n) => n + 1],
  [{ type: "integer", exclusiveMinimum: 0, multipleOf: 5, maximum: 5000 }, (n) => n * 5 + 5],
  [{ type: "number", exclusiveMinimum: 0, exclusiveMaximum: 1 }, (n) => (n + 1) / 100],
  [{ type: "number", maximum: 999.99 }, (n) => n + 0.5],
];

/** A schema, and a function that makes a valid value of it. */
function generate(random) {
  const pick = (choices) => choices[random(choices.length)];
  const $defs = {};
  const record = (depth, tag) => {
    const fields = [...new Set(Array.from({ length: 1 + random(7) }, () => pick(NAMES)))].map((name) => {
      const listed = depth > 0 && ["items", "data"].includes(name);
      return [name, listed ? list(depth) : any(depth), random(2) === 0];
    });
    if (tag) fields.push(["kind", [{ const: tag }, () => tag], true]);
    const schema = {
      type: "object",
      properties: Object.fromEntries(fields.map(([name, [member]]) => [name, member])),
      required: fields.filter(([, , required]) => required).map(([name]) => name),
      ...(random(2) === 0 && { additionalProperties: false }),
    };
    const present = () => fields.filter(([, , required]) => required || random(4) > 0);
    return [schema, () => Object.fromEntries(present().map(([name, [, make]]) => [name, make(random(60))]))];
  };
  const list = (depth) => {
    const [items, make] = random(4) === 0 ? any(depth - 1) : record(depth - 1);
    const limits = pick([{}, {}, {}, { minItems: 2 }, { maxItems: 4 }, { uniqueItems: true }]);
    const length = () => (limits.minItems ?? 0) + random(4);
    return [{ type: "array", items, ...limits }, () => Array.from({ length: length() }, () => make(random(60)))];
  };
  const wrappers = [
    (inner) => inner,
    ([schema, make]) => [{ anyOf: [schema, { type: "null" }] }, (n) => (random(3) === 0 ? null : make(n))],
    ([schema, make]) => [{ allOf: [{ description: "" }, schema] }, make],
    ([schema, make]) => {
      const name = `d${Object.keys($defs).length}`;
      $defs[name] = schema;
      return [{ $ref: `#/$defs/${name}` }, make];
    },
  ];
  const union = (depth) => {
    const variants = [record(depth, "a"), record(depth, "b")];
    return [{ oneOf: variants.map(([schema]) => schema) }, () => pick(variants)[1]()];
  };
  const tree = () => {
    const children = { type: "array", items: { $ref: "#/$defs/Tree" } };
    $defs.Tree = { type: "object", properties: { name: { type: "string" }, children }, required: ["children"] };
    return [children.items, () => ({ name: "Top", children: [{ children: [] }] })];
  };
  const point = () => [
    { type: "array", prefixItems: [{ type: "string" }, { const: "b" }], minItems: 2 },
    () => ["a", "b"],
  ];
  const any = (depth) => {
    const nested = depth > 0 && random(3) === 0;
    return pick(wrappers)(nested ? pick([record, record, list, union, tree, point])(depth - 1) : pick(SCALARS));
  };
  const [schema, make] = pick([record, record, list])(3);
  return { schema, $defs, make };
}

function assertValid(validate, body, context) {
  if (validate(JSON.parse(body))) return;
  const { instancePath, message } = validate.errors[0];
  assert.fail(`${context}: ${instancePath} ${message}\n${body.slice(0, 600)}\n${JSON.stringify(validate.schema)}`);
}

test("Ajv accepts every sample, and every state of it", () => {
  for (let seed = 1; seed <= CASES; seed++) {
    const { schema: items, $defs } = generate(randomFrom(seed));
    const schema = { type: "array", items, $defs };
    const validate = compile(schema);
    const { body, changed } = reshape("[]", "one", { schema });
    assert.ok(changed, `seed ${seed} has no sample`);
    assert.equal(reshape("[]", "one", { schema }).body, body);
    assertValid(validate, body, `seed ${seed}`);
    for (const state of STATES) assertValid(validate, reshape(body, state, { schema }).body, `seed ${seed}, ${state}`);
  }
});

test("Ajv accepts every state of a valid answer", () => {
  let changed = 0;
  for (let seed = 1; seed <= CASES; seed++) {
    const { schema: top, $defs, make } = generate(randomFrom(seed));
    const schema = { ...top, $defs };
    const validate = compile(schema);
    for (const answer of [make(), make(), make()].filter((answer) => validate(answer))) {
      for (const state of STATES) {
        const result = reshape(JSON.stringify(answer), state, { schema });
        assertValid(validate, result.body, `seed ${seed}, ${state} of ${JSON.stringify(answer).slice(0, 600)}`);
        changed += Number(result.changed);
      }
    }
  }
  assert.ok(changed > CASES * 5, `only ${changed} answers changed`);
});
