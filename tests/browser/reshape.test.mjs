// The public `reshape` function, which needs no page, with superjson itself as the judge of its annotations.
import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { SuperJSON } from "superjson";
import { reshape } from "../../pkg/index.js";
import { CASES, randomFrom } from "../support/random.mjs";

const STATES = ["empty", "one", "many", "long", "sparse", "mixed"];
const PAGE = '{"items":[{"id":1},{"id":2}],"total":2,"price":10.50,"é":9007199254740993}';
const EMPTIED = '{"items":[],"total":0,"price":10.50,"é":9007199254740993}';

test("gives a body of the type it was given", () => {
  assert.deepEqual(reshape(PAGE, "empty"), { body: EMPTIED, headers: {}, changed: true, note: "2 to 0 items" });
  const bytes = new TextEncoder().encode(PAGE);
  for (const given of [bytes, Buffer.from(PAGE), runInNewContext("Uint8Array").from(bytes)]) {
    assert.deepEqual(reshape(given, "empty").body, new TextEncoder().encode(EMPTIED));
  }
  assert.equal(reshape(`\uFEFF${PAGE}`, "empty").body, `\uFEFF${EMPTIED}`);
});

test("hands back the very body when nothing changes, and says why", () => {
  const body = new TextEncoder().encode('{"id":1}');
  const result = reshape(body, "empty");
  assert.equal(result.body, body);
  assert.deepEqual([result.changed, result.note], [false, "no list found"]);
});

test("takes each option", () => {
  const run = (body, state, options) => JSON.parse(reshape(JSON.stringify(body), state, options).body);
  assert.equal(run([{ id: 1 }], "many", { count: 7 }).length, 7);
  assert.deepEqual(run({ a: [{}], b: [{}] }, "empty", { list: "b" }), { a: [{}], b: [] });
  assert.deepEqual(run([{ name: "Core" }], "long", { keep: "name" }), [{ name: "Core" }]);
  assert.equal(run([{ id: 1, ref: 1 }], "many", { id: ["ref"] })[9].id, 1);
  for (const url of ["/a?page=2", new URL("http://127.0.0.1/a?page=2")]) {
    assert.deepEqual(run([{ id: 1 }], "one", { url }), []);
  }
  const data = { a: { items: [{}], nextToken: "x" } };
  assert.equal(run({ data }, "empty", { dialect: "graphql" }).data.a.nextToken, null);
  for (const headers of [{ "X-Total-Count": "9" }, new Headers({ "x-total-count": "9" }), [["X-Total-Count", "9"]]]) {
    assert.deepEqual(reshape("[{}]", "empty", { headers }).headers, { "x-total-count": "0" });
  }
});

test("names what is wrong with its input", () => {
  for (const [args, name, message] of [
    [["[]", "error"], "TypeError", /state must be empty, one/],
    [[{ items: [] }, "empty"], "TypeError", /body must be JSON text/],
    [["[]", "many", 5], "TypeError", /options must be an object/],
    [["[]", "many", { count: 1.5 }], "TypeError", /count must be a whole number/],
    [["[]", "many", { count: 10_001 }], "TypeError", /from 1 to 10000/],
    [["[]", "many", { keep: [1] }], "TypeError", /keep must be a string or an array/],
    [["[]", "many", { dialect: "xml" }], "TypeError", /dialect must be/],
    [["[]", "many", { headers: 5 }], "TypeError", /headers must be/],
    [["[]", "many", { schema: "{}" }], "TypeError", /schema must be a JSON Schema/],
    [["[1,]", "empty"], "SyntaxError", /a trailing comma at line 1, column 4/],
    [["[".repeat(129), "empty"], "RangeError", /128 deep/],
    [[new Uint8Array(2 ** 26 + 1), "empty"], "RangeError", /64 MB/],
  ]) {
    assert.throws(() => reshape(...args), { name, message });
  }
});

const isDate = (value) => value instanceof Date && value.getFullYear() > 2000;
const isBigint = (value) => typeof value === "bigint";

/** For each name: how to make a value from a number, and what a decoded one must still be. */
const FIELDS = {
  id: [(n) => BigInt(n), isBigint],
  at: [(n) => new Date(17e11 + n * 1e5), isDate],
  "a.b\\": [(n) => new Date(17e11 + n), isDate],
  title: [(n) => `Row ${n}`, (value) => typeof value === "string"],
  amount: [(n) => [NaN, -0, Infinity, n][n % 4], (value) => typeof value === "number"],
  name: [() => /a b/g, (value) => String(value) === "/a b/g"],
  website: [(n) => new URL(`https://a.test/${n}`), (value) => value instanceof URL],
  bytes: [() => new Uint8Array([1, 2, 3, 4, 5]), (value) => value instanceof Uint8Array && value.length === 5],
  byDay: [
    (n) => new Map([[new Date(17e11), BigInt(n)]]),
    (value) => [...value].every(([k, v]) => isDate(k) && isBigint(v)),
  ],
  days: [(n) => new Set([new Date(17e11 + n)]), (value) => value instanceof Set && [...value].every(isDate)],
  open: [(n) => n % 2 === 0, (value) => typeof value === "boolean"],
  total: [(n) => BigInt(n % 80), isBigint],
  nextCursor: [(n) => new Date(17e11 + n), isDate],
};

function generator(random) {
  const made = [];
  const record = (depth) => {
    if (made.length > 0 && random(6) === 0) return made[random(made.length)];
    const value = {};
    for (const [name, [make]] of Object.entries(FIELDS)) {
      if (random(2) === 0) value[name] = random(4) === 0 ? [undefined, null][random(2)] : make(random(1e4));
    }
    if (depth > 0 && random(3) === 0) value.owner = random(4) === 0 ? null : record(depth - 1);
    if (depth > 0 && random(4) > 0) value.items = list(depth - 1);
    made.push(value);
    return value;
  };
  const list = (depth) => Array.from({ length: random(4) }, () => record(depth));
  return [() => record(2), () => list(1), () => new Set(list(1))][random(3)]();
}

function assertTypes(value, context) {
  if (Array.isArray(value) || value instanceof Set) return value.forEach((item) => assertTypes(item, context));
  assert.equal(Object.getPrototypeOf(value), Object.prototype, context);
  for (const [name, member] of Object.entries(value)) {
    if (member === null || member === undefined) continue;
    if (name in FIELDS) assert.ok(FIELDS[name][1](member), `${name} is ${member} in ${context}`);
    else assertTypes(member, context);
  }
}

test("superjson decodes every reshaped answer to values of the right types", () => {
  let changed = 0;
  for (let seed = 1; seed <= CASES; seed++) {
    const codec = new SuperJSON({ dedupe: seed % 2 === 0 });
    const real = generator(randomFrom(seed));
    for (const state of STATES) {
      const result = reshape(codec.stringify(real), state, { dialect: "superjson", count: 5 });
      const decoded = codec.parse(result.body);
      assert.equal(decoded.constructor, real.constructor);
      assertTypes(decoded, `seed ${seed} under ${state}`);
      if (state === "empty")
        assert.equal([...(real.constructor === Object ? (decoded.items ?? []) : decoded)].length, 0, `seed ${seed}`);
      changed += Number(result.changed);
    }
  }
  assert.ok(changed > CASES * 3, `only ${changed} answers changed`);
});
