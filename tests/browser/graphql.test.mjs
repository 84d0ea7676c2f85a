// Apollo Client, urql and graphql-request in the page, against graphql-js.
import assert from "node:assert/strict";
import { test } from "node:test";
import { buildSchema, graphql } from "graphql";
import { apps } from "../support/app.mjs";
import { bundle, send, sendJson } from "../support/index.mjs";

const open = apps();
const schema = buildSchema(`
  type Owner { id: ID!, name: String! }
  type Project { id: ID!, name: String!, note: String, owner: Owner! }
  type Edge { cursor: String!, node: Project! }
  type PageInfo { hasNextPage: Boolean!, endCursor: String }
  type Projects { totalCount: Int!, edges: [Edge!]!, pageInfo: PageInfo! }
  type Query { projects(after: String): Projects!, version: Int! }
  type Mutation { remove(id: ID!): ID!, rename(id: ID!): ID! }`);

const script = await bundle(`
  import "@maple-kit/mock/install";
  import { ApolloClient, gql, HttpLink, InMemoryCache } from "@apollo/client/core";
  import { BatchHttpLink } from "@apollo/client/link/batch-http";
  import { PersistedQueryLink } from "@apollo/client/link/persisted-queries";
  import { Client, fetchExchange } from "@urql/core";
  import axios from "axios";
  import { GraphQLClient } from "graphql-request";

  const uri = location.origin + "/data";
  const isWrite = (text) => text.includes("mutation");
  const apollo = (link) => {
    const client = new ApolloClient({ link, cache: new InMemoryCache(), devtools: { enabled: false } });
    globalThis.cache = client.cache;
    return async (text, variables) =>
      (await (isWrite(text) ? client.mutate({ mutation: gql(text), variables }) : client.query({ query: gql(text), variables, fetchPolicy: "network-only" }))).data;
  };
  const unwrap = ({ data, errors }) => (errors?.length ? Promise.reject({ errors }) : data);
  const clients = {
    "Apollo": () => apollo(new HttpLink({ uri })),
    "Apollo, batched": () => apollo(new BatchHttpLink({ uri })),
    "Apollo, persisted": () => apollo(new PersistedQueryLink({ sha256: (text) => "h" + text.length, useGETForHashedQueries: true }).concat(new HttpLink({ uri }))),
    "urql": () => {
      const client = new Client({ url: uri, exchanges: [fetchExchange] });
      return (text, variables) => client[isWrite(text) ? "mutation" : "query"](text, variables).then(({ data, error }) => unwrap({ data, errors: error?.graphQLErrors }));
    },
    "graphql-request": () => (text, variables) => new GraphQLClient(uri).request(text, variables).catch(({ response }) => unwrap(response)),
    "axios": () => (query, variables) => axios.post(uri, { query, variables }).then(({ data }) => unwrap(data)),
  };
  globalThis.GraphQLClient = GraphQLClient;
  globalThis.run = (name, operations) => {
    const client = clients[name]();
    return Promise.all(operations.map((operation) => client(...operation).catch((error) => error.errors?.[0].extensions.code ?? String(error))));
  };`);

const PROJECTS = `query Projects($after: String) { projects(after: $after) {
  totalCount edges { cursor node { __typename id name note owner { id name } } } pageInfo { hasNextPage endCursor } } }`;

async function start(t, calls, options) {
  const state = { ran: [], down: false };
  const owner = { id: "o1", name: "Platform" };
  const edges = [1, 2, 3].map((n) => ({
    cursor: `c${n}`,
    node: { id: `p${n}`, name: `Project ${n}`, note: n > 1 ? "Kept" : null, owner },
  }));
  const fields = {
    projects: () => ({ totalCount: 9, edges, pageInfo: { hasNextPage: true, endCursor: "c3" } }),
    version: () => 1,
    remove: ({ id }) => id,
    rename: ({ id }) => id,
  };
  const rootValue = new Proxy(fields, { get: (_, name) => (args) => (state.ran.push(name), fields[name](args)) });
  const persisted = new Map();
  function execute({ query, variables, operationName, extensions }) {
    const hash = extensions?.persistedQuery?.sha256Hash;
    if (hash && query) persisted.set(hash, query);
    const source = query ?? persisted.get(hash);
    if (!source)
      return { errors: [{ message: "PersistedQueryNotFound", extensions: { code: "PERSISTED_QUERY_NOT_FOUND" } }] };
    return graphql({ schema, rootValue, source, variableValues: variables, operationName });
  }
  const api = async ({ method, query, body, headers }, response) => {
    if (state.down) return send(response, "text/plain", "Unavailable", 503);
    if (headers.accept?.startsWith("multipart/mixed"))
      return send(response, 'multipart/mixed; boundary="-"', "\r\n-----\r\n");
    const field = ([name, value]) => [name, /^(variables|extensions)$/.test(name) ? JSON.parse(value) : value];
    let asked = method === "GET" ? Object.fromEntries([...query].map(field)) : JSON.parse(body);
    if (asked.query?.startsWith("[")) asked = JSON.parse(asked.query);
    sendJson(response, await (Array.isArray(asked) ? Promise.all(asked.map(execute)) : execute(asked)));
  };
  const entries = (calls) =>
    calls &&
    Object.entries(calls).map(([name, entry]) => ({
      key: `graphql:${name}`,
      ...(entry.state ? entry : { state: entry }),
    }));
  const app = await open(t, { api, calls: entries(calls), script, options });
  const run = (client, ...operations) => app.page.evaluate((args) => globalThis.run(...args), [client, operations]);
  return { ...app, state, run, remock: (calls) => app.visit(entries(calls)) };
}

for (const client of ["Apollo", "Apollo, batched", "Apollo, persisted", "urql", "graphql-request", "axios"]) {
  test(`${client}: each operation has its own state`, async (t) => {
    const app = await start(t, { Projects: "empty", Remove: "forbidden" }, '{ writes: "send" }');
    const [{ projects }, removed, renamed] = await app.run(
      client,
      [PROJECTS],
      ['mutation Remove { remove(id: "p1") }'],
      ['mutation Retitle { rename(id: "p2") }'],
    );
    assert.deepEqual([projects.edges, projects.totalCount, projects.pageInfo.hasNextPage], [[], 0, false]);
    assert.deepEqual([removed, renamed.rename], ["FORBIDDEN", "p2"]);
    assert.deepEqual(app.state.ran.sort(), ["projects", "rename"]);
    assert.deepEqual(
      (await app.report()).map(({ hits }) => hits),
      [1, 1],
    );
  });

  test(`${client}: a recording stands in for the same variables`, async (t) => {
    const app = await start(t);
    await app.run(client, [PROJECTS, { after: null }]);
    app.state.down = true;
    await app.remock({ Projects: "one" });
    assert.equal((await app.run(client, [PROJECTS, { after: null }]))[0].projects.edges.length, 1);
    assert.equal((await app.run(client, [PROJECTS, { after: "c3" }]))[0]?.projects, undefined);
  });
}

test("Apollo's cache has fifty records for fifty rows, and reads every body state whole", async (t) => {
  const app = await start(t, { Projects: "many" });
  await app.run("Apollo", [PROJECTS]);
  const records = await app.page.evaluate(() => Object.keys(globalThis.cache.extract()));
  assert.equal(records.filter((id) => id.startsWith("Project:")).length, 50);
  assert.deepEqual(
    records.filter((id) => id.startsWith("Owner:")),
    ["Owner:o1"],
  );
  for (const state of ["one", "long", "sparse", "mixed"]) {
    await app.remock({ Projects: state });
    const [{ projects }] = await app.run("Apollo", [PROJECTS]);
    assert.equal((await app.report())[0].effect, "changed", state);
    for (const { node } of projects.edges) {
      assert.deepEqual([node.__typename, Object.keys(node).length], ["Project", 5], state);
    }
  }
});

test("each failure has its usual code", async (t) => {
  const codes = {
    error: "INTERNAL_SERVER_ERROR",
    unauthorized: "UNAUTHENTICATED",
    "not-found": "NOT_FOUND",
    invalid: "BAD_USER_INPUT",
    "rate-limited": "RATE_LIMITED",
  };
  const names = Object.keys(codes).map((state, index) => [`Q${index}`, state]);
  const app = await start(t, Object.fromEntries(names));
  assert.deepEqual(
    await app.run("Apollo, batched", ...names.map(([name]) => [`query ${name} { version }`])),
    Object.values(codes),
  );
  assert.deepEqual(app.reached(), []);
});

test("queries pass under mocked data, and mutations are asked about by name", async (t) => {
  const app = await start(t, { Projects: "many" });
  const [{ projects }] = await app.run("Apollo", [PROJECTS]);
  assert.deepEqual(await app.run("Apollo", ["{ version }"]), [{ version: 1 }]);
  const remove = (id) => app.run("Apollo", ["mutation GetRid($id: ID!) { remove(id: $id) }", { id }]);
  assert.match((await remove(projects.edges[20].node.id))[0], /Failed to fetch/);
  const removing = remove("p1");
  await app.page.getByRole("alert").getByText("mutation GetRid", { exact: true }).waitFor();
  await app.page.getByRole("button", { name: "Send", exact: true }).click();
  assert.deepEqual(await removing, [{ remove: "p1" }]);
  assert.deepEqual(
    (await app.snapshot()).calls.map(({ key, write }) => [key, write]),
    [
      ["graphql:Projects", false],
      ["graphql:version", false],
      ["graphql:GetRid", true],
    ],
  );
});

test("graphql-request's batch in a GET is split too", async (t) => {
  const app = await start(t, { Projects: "error" });
  const batch = (document) =>
    new globalThis.GraphQLClient(`${location.origin}/data`, { method: "GET", errorPolicy: "all" }).batchRequests([
      { document },
      { document: "{ version }" },
    ]);
  const [failed, real] = await app.page.evaluate(batch, PROJECTS);
  assert.deepEqual(
    [failed.errors[0].extensions.code, real.data, app.state.ran],
    ["INTERNAL_SERVER_ERROR", { version: 1 }, ["version"]],
  );
});

test("@defer goes through under a body state, and is not sent under a failure", async (t) => {
  const app = await start(t, { Projects: "empty" });
  const init = {
    method: "POST",
    headers: { accept: "multipart/mixed;deferSpec=20220824" },
    body: JSON.stringify({ query: PROJECTS }),
  };
  const deferred = () => app.page.evaluate((init) => fetch("/data", init).then((response) => response.text()), init);
  assert.equal(await deferred(), "\r\n-----\r\n");
  assert.match((await app.report())[0].note, /not rewritten/);
  await app.remock({ Projects: "forbidden" });
  assert.match(await deferred(), /FORBIDDEN/);
  assert.equal(app.reached().length, 1);
});

test("an operation that opens with a description is keyed by its name", async (t) => {
  const app = await start(t, { Remove: "forbidden" });
  for (const client of ["Apollo", "graphql-request", "axios"]) {
    const described = ['"Removes one."', '"""\nRemoves { one }.\n"""'].map((text) => [
      `${text} mutation Remove { remove(id: "p1") }`,
    ]);
    assert.deepEqual(await app.run(client, ...described), ["FORBIDDEN", "FORBIDDEN"]);
  }
  assert.deepEqual(app.reached(), []);
});
