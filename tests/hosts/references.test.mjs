// Tables of references, written and read by the libraries that the frameworks use.
import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { describe, it } from "node:test";
import { inspect } from "node:util";
import * as devalue from "devalue";
import * as flatted from "flatted";
import * as seroval from "seroval";
import * as turbo from "turbo-stream";
import { reshape } from "../../pkg/index.js";
import { CASES, randomFrom } from "../support/random.mjs";

const STATES = ["empty", "one", "many", "long", "sparse", "mixed"];

class Money {
  constructor(parts) {
    this.parts = parts;
  }
}
/** Stands for one of Vue's proxies, which Nuxt writes as a type around the plain value. */
class Reactive {
  constructor(inner) {
    this.inner = inner;
  }
}
const reducers = { Money: (value) => value instanceof Money && value.parts };
const revivers = { Money: (parts) => new Money(parts) };

const streamed = (value) =>
  text(turbo.encode(value, { plugins: [(value) => (value instanceof Money ? ["Money", value.parts] : undefined)] }));

async function unstreamed(body) {
  const plugins = [(type, parts) => ({ value: revivers[type](parts) })];
  const { value, done } = await turbo.decode(new Response(body).body, { plugins });
  await done;
  return value;
}

/** Each format writes an app's data as its framework would, and reads it back after checking the envelope. */
const FORMATS = {
  devalue: {
    write: (data) => devalue.stringify(data, reducers),
    read: (body) => devalue.parse(body, revivers),
  },
  "a SvelteKit page": {
    write: (data) =>
      `{"type":"data","nodes":[null,{"type":"skip"},{"type":"data","data":${FORMATS.devalue.write(data)},"uses":{"params":["a b"]}}]}\n`,
    read(body) {
      const { nodes } = JSON.parse(body);
      const { data } = nodes[2];
      assert.deepEqual(nodes, [null, { type: "skip" }, { type: "data", data, uses: { params: ["a b"] } }]);
      return devalue.unflatten(data, revivers);
    },
  },
  "a SvelteKit action": {
    write: (data) => JSON.stringify({ type: "success", status: 200, data: FORMATS.devalue.write(data) }),
    read(body) {
      const { data, ...rest } = JSON.parse(body);
      assert.deepEqual(rest, { type: "success", status: 200 });
      return devalue.parse(data, revivers);
    },
  },
  "a Nuxt payload": {
    write: (data) =>
      devalue.stringify(
        { data: new Reactive({ $f1a: new Reactive(data), $f2b: new Reactive({ id: 1 }) }), prerenderedAt: 17e11 },
        { ...reducers, ShallowReactive: (value) => value instanceof Reactive && value.inner },
      ),
    read(body) {
      const { data, prerenderedAt } = devalue.parse(body, { ...revivers, ShallowReactive: (v) => new Reactive(v) });
      assert.deepEqual([Object.keys(data.inner), prerenderedAt], [["$f1a", "$f2b"], 17e11]);
      return data.inner.$f1a.inner;
    },
  },
  "React Router's loaders": {
    write: (data) => streamed({ "0-1": { data }, "0-2": { error: "Not found here" } }),
    async read(body) {
      const routes = await unstreamed(body);
      assert.deepEqual(routes, { "0-1": { data: routes["0-1"].data }, "0-2": { error: "Not found here" } });
      return routes["0-1"].data;
    },
  },
  "React Router's action": {
    write: (data) => streamed({ data }),
    read: async (body) => (await unstreamed(body)).data,
  },
};

const afterHoles = (at) => Object.assign([], { [at]: 1 });
const SPECIAL = [
  () => undefined,
  () => NaN,
  () => -0,
  () => Infinity,
  () => -Infinity,
  (n) => new Date(17e11 + n * 864e5),
  (n) => BigInt(n) ** 20n,
  (n) => new RegExp(`a b${n}\\/`, "gi"),
  () => new URL("https://other.test/a?b=c"),
  (n) => new Map([["a.b\\", { text: `Some words ${n}` }]]),
  (n) => new Map([[n, [undefined, "Some words"]]]),
  () => new Map(),
  (n) => new Set([n, null]),
  () => afterHoles(2),
  () => afterHoles(200),
  (n) => Object.assign(Object.create(null), { 'a "b"': n % 2 === 0, "": null }),
  (n) => new Money({ label: "Some words", cents: [n] }),
];

/** A page of tools. With `rich`, it has all that JSON lacks. */
function generate(random, rich) {
  const owners = [1, 2].map((id) => ({ id, name: `Owner ${id}` }));
  const kinds = [0, 1, 2].map(() => SPECIAL[random(SPECIAL.length)]);
  const tools = Array.from({ length: 2 + random(4) }, (_, at) => ({
    id: 11 + at,
    title: `Tool é😭 "${random(3)}"`,
    done: random(2) === 0,
    owner: owners[random(2)],
    ...(random(2) === 0 && { note: random(2) === 0 ? null : "A note" }),
    ...(rich && Object.fromEntries(kinds.map((make, kind) => [`x${kind}`, make(random(9))]))),
  }));
  const data = { tools, total: tools.length, heading: "The shed" };
  if (rich) for (const tool of tools) Object.assign(tool, { self: tool, all: { page: data } });
  return data;
}

for (const [name, { write, read }] of Object.entries(FORMATS)) {
  describe(name, () => {
    const inState = async (data, state) => read(reshape(await write(data), state, { count: 9 }).body);

    it("gets from each state what the same data gets as JSON", async () => {
      for (let seed = 1; seed <= CASES / 6; seed++) {
        const data = generate(randomFrom(seed), false);
        for (const state of STATES) {
          const expected = JSON.parse(reshape(JSON.stringify(data), state, { count: 9 }).body);
          assert.deepEqual(await inState(data, state), expected, `seed ${seed}, ${state}`);
        }
      }
    });

    it("keeps special values, shared references and cycles", async () => {
      for (let seed = 1; seed <= CASES / 6; seed++) {
        const real = generate(randomFrom(seed), true);
        const special = ({ x0, x1, x2 }) => ({ x0, x1, x2 });
        for (const state of ["empty", "one", "many", "long"]) {
          const [data, where] = [await inState(real, state), `seed ${seed}, ${state}`];
          const length = { empty: 0, one: 1, many: 9, long: real.total }[state];
          assert.deepEqual([new Set(data.tools.map(({ id }) => id)).size, data.total], [length, length], where);
          assert.ok(new Set(data.tools.map(({ owner }) => owner)).size <= 2, where);
          for (const [at, tool] of data.tools.entries()) {
            assert.deepEqual(special(tool), special(real.tools[at % real.total]), where);
            assert.ok(tool.self === tool && tool.all.page === data, where);
            assert.equal(tool.title.length > 30, state === "long", where);
          }
        }
        // These may take a value away or lend it to another row, but never turn it into something else.
        const printed = (value) => inspect(value, { depth: null, maxArrayLength: null });
        for (const state of ["sparse", "mixed"]) {
          for (const tool of (await inState(real, state)).tools) {
            assert.equal(tool.self, tool);
            for (const [key, value] of Object.entries(special(tool)).filter(([, value]) => value != null)) {
              const kinds = real.tools.map((tool) => Object.getPrototypeOf(tool[key] ?? 0));
              assert.ok(kinds.includes(Object.getPrototypeOf(value)), `seed ${seed}, ${state}: ${printed(value)}`);
            }
          }
        }
      }
    });
  });
}

describe("turbo-stream's promises", () => {
  const owner = { id: 1, name: "Ann" };
  const later = (value) => new Promise((resolve) => setTimeout(resolve, 1, value));
  const tool = (id) => ({ id, owner: later(owner), stock: later({ toolId: id, again: later(undefined) }) });
  const inState = async (state) => {
    const failed = later().then(() => Promise.reject(new TypeError("No stock here")));
    const body = await streamed({ data: { owner, failed, tools: later([tool(11), tool(12)]) } });
    const { value, done } = await turbo.decode(new Response(reshape(body, state, { count: 5 }).body).body);
    await assert.rejects(value.data.failed, new TypeError("No stock here"));
    await done;
    return value.data;
  };

  it("lose their lines with their items", async () => assert.deepEqual(await (await inState("empty")).tools, []));

  it("all settle in copies, and still give the object that was sent before", async () => {
    const data = await inState("many");
    const tools = await data.tools;
    assert.equal(new Set(tools.map(({ id }) => id)).size, 5);
    for (const tool of tools) {
      assert.equal(await tool.owner, data.owner);
      assert.equal(await (await tool.stock).again, undefined);
    }
  });
});

it("keeps typed arrays, boxed values and a graph that refers both ways", () => {
  const author = { id: 1, name: "Ann" };
  const bytes = new Uint16Array(new Uint16Array([1, 2, 3, 4]).buffer, 2, 2);
  author.posts = [1, 2, 3].map((id) => ({ id, title: "A post", author, bytes, boxed: Object(7n) }));
  const { posts } = devalue.parse(reshape(devalue.stringify({ posts: author.posts }), "long").body);
  assert.match(posts[0].title, /^A post A post/);
  assert.ok(posts.every((post) => post.author === posts[0].author && post.author.posts === posts));
  assert.deepEqual([posts[2].bytes, posts[2].boxed], [bytes, Object(7n)]);
});

it("makes each copy an object of its own, even with no id to renew", () => {
  const { rows } = devalue.parse(reshape(devalue.stringify({ rows: [{ on: true }, { on: false }] }), "many").body);
  assert.equal(new Set(rows).size, 50);
});

it("leaves the tables of flatted and seroval alone, and says so", () => {
  const data = generate(randomFrom(1), false);
  const values = [data, data.tools];
  const bodies = values.flatMap((value) => [
    flatted.stringify(value),
    JSON.stringify(seroval.toJSON(value)),
    JSON.stringify(seroval.toCrossJSON(value)),
  ]);
  for (const body of bodies) {
    for (const state of STATES) {
      const reshaped = reshape(body, state);
      assert.equal(reshaped.body, body);
      assert.match(reshaped.note, /not understood/, body);
    }
  }
});
