// Samples of the schemas that Zod and ASP.NET write. Zod and Ajv must both accept each.
import assert from "node:assert/strict";
import { it } from "node:test";
import { z } from "zod";
import { reshape } from "../../pkg/index.js";
import { compile } from "../support/ajv.mjs";

function valueOf(value) {
  const schema = { type: "array", items: { type: "object", properties: { value } } };
  return JSON.parse(reshape("[]", "one", { schema }).body)[0].value;
}

/** Each type, and for some the value that it must have. */
const TYPES = [
  [z.int(), 1],
  [z.int32(), 1],
  [z.float32(), 1],
  [z.float64(), 1],
  [z.int().negative(), -1],
  [z.int().positive(), 1],
  [z.int().multipleOf(5), 0],
  [z.number().min(-90).max(90), 1],
  [z.uuidv7(), "3f2b8c1e-7d4a-7e6b-9a5c-000000000001"],
  [z.iso.datetime(), "2026-01-11T09:30:00.000Z"],
  [z.iso.datetime({ precision: 0 }), "2026-01-11T09:30:00Z"],
  [z.iso.datetime({ precision: -1 }), "2026-01-11T09:30Z"],
  [z.iso.datetime({ precision: 6 }), "2026-01-11T09:30:00.000000Z"],
  [z.iso.date(), "2026-01-11"],
  [z.email(), "team1@example.com"],
  [z.email().endsWith("@corp.test"), "team1@corp.test"],
  ...[
    ..."uuid uuidv4 uuidv6 guid url hostname emoji nanoid cuid cuid2 ulid xid ksuid ipv4 ipv6 cidrv4 cidrv6 mac e164 hex jwt base64 base64url"
      .split(" ")
      .map((name) => z[name]()),
    z.iso.datetime({ local: true }),
    z.iso.datetime({ offset: true }),
    z.iso.time(),
    z.iso.time({ precision: 3 }),
    z.iso.duration(),
    z.hash("sha256"),
    z.email().max(12),
    z.string().startsWith("a_").endsWith(".z"),
    z.string().includes("mid").min(5),
    z.string().uppercase(),
    z.templateLiteral(["id-", z.number()]),
    z.array(z.int().negative()).min(3),
    z.array(z.uuidv7()).min(3),
  ].map((type) => [type]),
];

it("gives each of Zod's types an ordinary, valid value", () => {
  for (const [type, expected] of TYPES) {
    const items = z.toJSONSchema(type);
    const value = valueOf(items);
    const where = `${JSON.stringify(value)} for ${JSON.stringify(items)}`;
    assert.ok(type.safeParse(value).success && compile(items)(value) && value !== "", where);
    if (expected !== undefined) assert.equal(value, expected, where);
  }
});

it("gives a number that ASP.NET would also take in quotes as a number", () => {
  const whole = { type: ["integer", "string"], format: "int32", pattern: "^-?(?:0|[1-9]\\d*)$" };
  for (const items of [whole, { ...whole, format: "int64" }, { type: ["null", "number", "string"] }]) {
    assert.equal(valueOf(items), 1);
  }
});

it("passes over an example that fails its own pattern", () => {
  const items = { type: "string", pattern: "^[A-Z]{2}-\\d+$", default: "AB-12" };
  assert.equal(valueOf({ ...items, example: "string" }), "AB-12");
});
