// `reshape` beside the plain way to do its job: decode, JSON.parse, edit the objects, JSON.stringify, encode.
// Both sides take and give bytes, as a response does. The peer's edits are the simple ones, with a few fixed field
// names, so it does less work than `reshape` and gets fewer APIs right.
import { reshape } from "@maple-kit/mock";
import { SIZES, ticket } from "./bodies.mjs";

const encoder = new TextEncoder();
const decoder = new TextDecoder();

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const COUNTS = new Set(["total", "count", "totalCount", "total_count"]);
const CURSORS = new Set(["next", "nextCursor", "next_cursor"]);
const FLAGS = new Set(["hasMore", "has_more", "hasNextPage"]);
const IDS = ["id", "_id", "uuid", "key", "slug"];

/** Replaces each list within three objects, and with `close` makes its envelope a last page. */
function editLists(value, edit, close, depth = 0) {
  if (Array.isArray(value)) return edit(value);
  if (!isObject(value) || depth === 3) return value;
  let length;
  for (const key in value) {
    value[key] = editLists(value[key], edit, close, depth + 1);
    if (Array.isArray(value[key])) length = value[key].length;
  }
  if (!close || length === undefined) return value;
  for (const key in value) {
    if (COUNTS.has(key)) value[key] = length;
    else if (CURSORS.has(key)) value[key] = null;
    else if (FLAGS.has(key)) value[key] = false;
  }
  return value;
}

function repeat(list) {
  const real = list.length;
  for (let at = real; real > 0 && at < 50; at++) {
    const copy = { ...list[at % real] };
    for (const key of IDS) if (key in copy) copy[key] = typeof copy[key] === "number" ? 1e6 + at : `${copy[key]}-${at}`;
    list.push(copy);
  }
  return list;
}

const ID_KEY = /(^id|Id|_id|[cC]ursor)$/;
const NOT_PROSE = /^([a-z]{1,16}$|\d{4}-\d\d-\d\d|[0-9a-f-]{36}$|#[0-9a-f]{3,8}$|https?:)/;

function lengthen(value, key = "") {
  if (typeof value === "object" && value !== null) {
    if (Array.isArray(value)) for (let at = 0; at < value.length; at++) value[at] = lengthen(value[at], key);
    else for (const name in value) value[name] = lengthen(value[name], name);
    return value;
  }
  if (typeof value === "number") return ID_KEY.test(key) ? value : 1234567;
  if (typeof value !== "string" || value === "" || ID_KEY.test(key) || NOT_PROSE.test(value)) return value;
  return value + ` ${value}`.repeat(Math.max(3, Math.ceil(32 / value.length) - 1));
}

/** For each key of a list's items: how many have it, whether one holds null, and a value. */
function evidence(items) {
  const fields = new Map();
  for (const item of items) {
    for (const key in item) {
      let field = fields.get(key);
      if (!field) fields.set(key, (field = { count: 0, nullable: false, value: null }));
      field.count++;
      if (item[key] === null) field.nullable = true;
      else field.value ??= item[key];
    }
  }
  return fields;
}

function thin(value) {
  if (typeof value !== "object" || value === null) return value;
  if (!Array.isArray(value)) {
    for (const key in value) thin(value[key]);
    return value;
  }
  const items = value.filter(isObject);
  for (const [key, field] of items.length > 1 ? evidence(items) : []) {
    if (field.count < items.length) for (const item of items) delete item[key];
    else if (field.nullable) for (const item of items) item[key] = null;
  }
  items.forEach(thin);
  return value;
}

function rotate(list) {
  const items = list.filter(isObject);
  for (const [key, field] of evidence(items)) {
    const cases = typeof field.value === "boolean" ? [() => true, () => false] : [(own) => own ?? field.value];
    if (typeof field.value === "string" && lengthen(field.value, key) !== field.value) {
      cases.push((own) => lengthen(own ?? field.value, key));
    }
    if (field.nullable) cases.push(() => null);
    if (field.count < items.length) cases.push(() => undefined);
    if (cases.length > 1) items.forEach((item, at) => (item[key] = cases[at % cases.length](item[key])));
  }
  return list;
}

export const PLAIN = {
  empty: (value) => editLists(value, () => [], true),
  one: (value) => editLists(value, (list) => list.slice(0, 1), true),
  many: (value) => editLists(value, repeat, true),
  long: lengthen,
  sparse: thin,
  mixed: (value) => editLists(value, rotate, false),
};

const uuid = (n) => `${(Math.imul(n + 1, 0x9e3779b1) >>> 0).toString(16).padStart(8, "0")}-4c1e-4b7a-9d52-3c970e4a436a`;

const release = (n) => ({
  id: uuid(n),
  url: `https://api.example.test/v2/releases/${uuid(n)}`,
  name: `Release ${n}`,
  draft: n % 2 === 0,
  notes: n % 3 === 1 ? null : 'Fixes the "export" dialog.\nÜbersetzungen für die Rechnungsansicht. 請求書を修正。',
  download_count: n * 37,
  author: { id: n % 7, login: `build-${n % 7}`, avatar_url: `https://img.example.test/u/${n % 7}?v=4` },
});

const reading = (n) => ({
  id: n + 1,
  name: `Meter ${n}`,
  online: n % 9 !== 0,
  lat: 48.8 + n / 1e5,
  lng: 2.3 + n / 1e5,
  cost: (n % 4000) / 4,
  seen: 1767225600 + n * 60,
  ...(n % 2 === 0 && { fault: 0 }),
});

/** Three kinds of answer: mostly prose; long ids, links and escapes; mostly numbers. */
const KINDS = {
  tickets: [ticket, (items) => ({ items, total: items.length, nextCursor: null, hasMore: false })],
  releases: [release, (results) => ({ data: { count: results.length, next: null, results } })],
  readings: [reading, (items) => items],
};

function body(kind, bytes) {
  const [item, wrap] = KINDS[kind];
  const items = [];
  for (let length = 0; length < bytes; length += encoder.encode(JSON.stringify(items.at(-1))).length + 1) {
    items.push(item(items.length));
  }
  return encoder.encode(JSON.stringify(wrap(items)));
}

/** A list that already has fifty items needs no writing under `many`, so the peer is spared it too. */
function plainly(bytes, edit, unchanged) {
  const edited = edit(JSON.parse(decoder.decode(bytes)));
  return unchanged ? bytes : encoder.encode(JSON.stringify(edited));
}

/** Every state at every size. The kinds of answer take turns, so each state meets all three. */
export function reshapeCases() {
  const kinds = Object.keys(KINDS);
  return Object.entries(SIZES).flatMap(([size, bytes], row) => {
    const bodies = kinds.map((kind) => body(kind, bytes));
    return Object.entries(PLAIN).map(([state, edit], column) => {
      const kind = (row + column) % kinds.length;
      return {
        name: `${state}, ${size} of ${kinds[kind]}`,
        ours: () => reshape(bodies[kind], state).body,
        peer: () => plainly(bodies[kind], edit, state === "many" && bytes > 2e4),
      };
    });
  });
}

const listOf = (length, item) => ({ items: Array.from({ length }, (_, n) => item(n)), total: length });
const nested = (depth, n) => (depth ? { name: `Level ${depth}`, child: nested(depth - 1, n) } : { id: n });
const text = { type: "string", maxLength: 400 };

/** Answers of about 500 KB that are unlike those above, and the schema of any that has one. */
const unusual = () => ({
  "tiny items": [listOf(40_000, (id) => ({ id }))],
  "bare numbers": [listOf(80_000, (n) => n)],
  "huge items": [listOf(3, (id) => ({ id, body: "A paragraph of the article. ".repeat(6000) }))],
  "deep items": [listOf(300, (n) => ({ id: n, tree: nested(60, n) }))],
  "wide items": [
    listOf(20, (id) =>
      Object.fromEntries([["id", id], ...Array.from({ length: 1200 }, (_, n) => [`field${n}`, n % 2 ? n : "Text"])]),
    ),
  ],
  CJK: [
    listOf(2500, (id) => ({
      id,
      題名: "請求書の税額が違います",
      説明: "先週の更新の後、三回に一回ほど起こります。再現手順は添付の通りです。",
    })),
  ],
  "items with a schema": [
    listOf(1800, ticket),
    {
      properties: {
        items: {
          items: {
            required: ["id", "title"],
            properties: { title: text, description: text, status: { enum: ["open", "pending", "closed"] } },
          },
        },
      },
    },
  ],
});

export const unusualCases = () =>
  Object.entries(unusual()).flatMap(([kind, [value, schema]]) => {
    const bytes = encoder.encode(JSON.stringify(value));
    return Object.entries(PLAIN).map(([state, edit]) => ({
      name: `${state}, ${kind}`,
      ours: () => reshape(bytes, state, { schema }).body,
      peer: () => plainly(bytes, edit, state === "many" && value.items.length >= 50),
    }));
  });

function siblingLists(length) {
  const lists = Array.from({ length }, (_, id) => [`list${id}`, [{ id, done: true }]]);
  return encoder.encode(JSON.stringify(Object.fromEntries(lists)));
}

export function tenTimesCases() {
  const cases = (suffix, small, large) =>
    Object.keys(PLAIN).map((state) => ({
      name: state + suffix,
      small: () => reshape(small, state).body,
      large: () => reshape(large, state).body,
    }));
  return [
    ...cases("", body("tickets", 5e5), body("tickets", 5e6)),
    ...cases(", sibling lists", siblingLists(1600), siblingLists(16_000)),
  ];
}
