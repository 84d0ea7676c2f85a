// A repository on loopback. Every request to it, and every answer of its own, is checked against
// GitHub's published description of its API.
import assert from "node:assert/strict";
import { verify } from "node:crypto";
import { readFileSync } from "node:fs";
import Ajv from "ajv";
import addFormats from "ajv-formats";
import { sendJson, serve } from "../support/server.mjs";

const api = JSON.parse(
  readFileSync(new URL("node_modules/@octokit/openapi/generated/api.github.com.json", import.meta.url)),
);
const REPO = "/repos/{owner}/{repo}";
const at = (pointer) =>
  pointer
    .split("/")
    .slice(1)
    .reduce((parent, name) => parent[name], api);
const resolved = (part) => (part.$ref ? at(part.$ref) : part);

// OpenAPI 3.0 lets `nullable` stand with no `type`, and Ajv does not.
const forAjv = (schema) =>
  JSON.parse(
    JSON.stringify(schema, (name, value) => {
      if (name === "example" || name === "discriminator") return undefined;
      if (name === "$ref") return value.replace("#/components/schemas/", "api#/$defs/");
      return value?.nullable === true
        ? { anyOf: [{ type: "null" }, { ...value, nullable: undefined }] }
        : value?.nullable === false
          ? { ...value, nullable: undefined }
          : value;
    }),
  );
const ajv = addFormats(new Ajv({ strict: false, logger: false, validateSchema: false }));
ajv.addSchema({ $id: "api", $defs: forAjv(api.components.schemas) });
const compiled = new Map();

function check(what, schema, value) {
  if (!compiled.has(schema)) compiled.set(schema, ajv.compile(forAjv(schema)));
  const validate = compiled.get(schema);
  assert.ok(validate(value), `${what}: ${ajv.errorsText(validate.errors)}`);
}

/** The least that a schema allows, under the fields that matter to a test. */
function filled(schema, given) {
  const { type, format, nullable, required = [], properties, items, enum: choices } = resolved(schema);
  if (Array.isArray(given)) return given.map((item) => filled(items, item));
  if (given !== undefined && (given === null || typeof given !== "object")) return given;
  if (given === undefined && nullable) return null;
  if (type === "object") {
    const names = [...new Set([...required, ...Object.keys(given ?? {})])];
    return Object.fromEntries(names.map((name) => [name, filled(properties[name], given?.[name])]));
  }
  const text = { "date-time": "2026-03-01T09:00:00Z", email: "a@example.com" }[format] ?? "http://127.0.0.1/";
  return choices?.[0] ?? { string: text, integer: 1, number: 1, boolean: false, array: [] }[type];
}

/** Who each token is. `private` is a member whom the API shows as a stranger. */
const ACCOUNTS = {
  member: { association: "MEMBER" },
  collaborator: { association: "COLLABORATOR", isReadOnly: true },
  private: { association: "CONTRIBUTOR", permission: "write" },
  stranger: { association: "NONE", permission: "read", isReadOnly: true },
  "maple[bot]": { association: "NONE", type: "Bot" },
};
const refused = (status, message) => [status, { message }];

/** Whether the App signed a JSON Web Token, and GitHub would take its claims now. */
function isAppsJwt({ id, publicKey }, jwt) {
  const [header, claims, signature] = jwt.split(".").map((part) => Buffer.from(part, "base64url"));
  if (!signature || !verify("sha256", jwt.slice(0, jwt.lastIndexOf(".")), publicKey, signature)) return false;
  const [{ alg }, { iss, iat, exp }, now] = [JSON.parse(header), JSON.parse(claims), Date.now() / 1000];
  return alg === "RS256" && iss === id && iat <= now && now < exp && exp <= now + 600;
}

/** The account behind a token. An App's own tokens last an hour. */
function loginOf(state, token) {
  if (state.app && isAppsJwt(state.app, token)) return "app";
  return state.tokens.some((issued) => issued.token === token && Date.now() < issued.expires) ? "maple[bot]" : token;
}

function handlers(state) {
  const pull = ({ number, ref, sha, isOpen }) => ({ number, state: isOpen ? "open" : "closed", head: { ref, sha } });
  const comment = ({ id, body, login }) => ({
    id,
    body,
    user: { login, type: ACCOUNTS[login].type ?? "User" },
    author_association: ACCOUNTS[login].association,
  });
  const run = ({ output, ...rest }) => ({ conclusion: null, ...rest, output });
  const isTooLong = ({ body }) => [...body].length > 65_536 && [422, { message: "Validation Failed" }];
  function own(id, login, change) {
    const held = state.comments.find((one) => one.id === Number(id));
    if (!held) return refused(404, "Not Found");
    return ACCOUNTS[login].isReadOnly && held.login !== login ? refused(403, "Must have write access") : change(held);
  }
  return {
    "get /installation": () => (state.app.isInstalled ? [200, { id: 7 }] : refused(404, "Not Found")),
    "post /app/installations/{installation_id}/access_tokens": ({ id }) => {
      assert.equal(id, "7");
      const [token, expires] = [`ghs_${state.tokens.length}`, Date.now() + 3_600_000];
      state.tokens.push({ token, expires });
      return [201, { token, expires_at: new Date(expires).toISOString() }];
    },
    "get /pulls": ({ query }) => {
      const wanted = ({ ref, isOpen }) =>
        (isOpen || query.state === "all") && (!query.head || query.head === `acme:${ref}`);
      return [200, state.pulls.filter(wanted).toReversed().map(pull)];
    },
    "get /pulls/{pull_number}": ({ id }) => {
      const held = state.pulls.find(({ number }) => number === Number(id));
      return held ? [200, pull(held)] : refused(404, "Not Found");
    },
    "get /commits/{commit_sha}/pulls": ({ id }) => [
      200,
      state.pulls.filter(({ commits }) => commits.includes(id)).map(pull),
    ],
    "get /collaborators/{username}/permission": ({ id }) => [200, { permission: ACCOUNTS[id].permission }],
    "get /issues/{issue_number}/comments": ({ id }) => [200, state.on(Number(id)).map(comment)],
    "post /issues/{issue_number}/comments": ({ id, body, login }) =>
      isTooLong(body) || [201, comment(state.say(Number(id), login, body.body))],
    "patch /issues/comments/{comment_id}": ({ id, body, login }) =>
      isTooLong(body) || own(id, login, (held) => [200, comment(Object.assign(held, body))]),
    "delete /issues/comments/{comment_id}": ({ id, login }) =>
      own(id, login, (held) => (state.comments.splice(state.comments.indexOf(held), 1), [204])),
    "get /commits/{ref}/check-runs": ({ id, query }) => {
      const runs = state.runs.filter(({ head_sha: sha, name }) => sha === id && name === query.check_name).slice(-1);
      return [200, { total_count: runs.length, check_runs: runs.map(run) }];
    },
    "post /check-runs": ({ body }) => [
      201,
      run(state.runs[state.runs.push({ id: state.runs.length + 1, ...body }) - 1]),
    ],
    "patch /check-runs/{check_run_id}": ({ id, body }) => {
      const held = state.runs[id - 1];
      assert.ok(held.status !== "completed" || body.status === "completed", "a completed run was reopened");
      return [200, run(Object.assign(held, body))];
    },
  };
}

function unauthorised({ name, login }) {
  if (name.includes("installation")) return login !== "app" && refused(401, "A JSON web token could not be decoded");
  return !ACCOUNTS[login] && refused(401, "Bad credentials");
}

function checkRequest(name, operation, query, body) {
  const parameters = (operation.parameters ?? []).map(resolved).filter((parameter) => parameter.in === "query");
  for (const [key, value] of Object.entries(query)) {
    const { schema } = parameters.find((parameter) => parameter.name === key) ?? assert.fail(`${name} has no ${key}`);
    check(`${name} ${key}`, schema, schema.type === "integer" ? Number(value) : value);
  }
  const schema = operation.requestBody?.content["application/json"].schema;
  assert.equal(Boolean(body), Boolean(schema), `${name}'s body`);
  if (schema) check(name, schema, body);
  for (const key in body) assert.ok(key in schema.properties, `${name} takes no ${key}`);
}

/**
 * `before(request)` and `after(request)` run on either side of a request's effect. Either may wait,
 * or give `[status, body, headers]` or "drop" to be sent instead of the answer.
 */
export async function fakeGitHub(t) {
  let lastId = 0;
  const faults = [];
  const state = {
    pulls: [],
    comments: [],
    runs: [],
    tokens: [],
    log: [],
    pageSize: 100,
    on: (pull) => state.comments.filter((comment) => comment.pull === pull),
    say: (pull, login, body) => state.comments[state.comments.push({ id: ++lastId, pull, login, body }) - 1],
    open(ref, more) {
      const number = state.pulls.length + 1;
      return state.pulls.push({ number, ref, sha: String(number % 10).repeat(40), commits: [], isOpen: true, ...more });
    },
  };
  const routes = Object.entries(handlers(state)).map(([name, handle]) => {
    const [method, path] = name.split(" ");
    const [template, prefix] = path.startsWith("/app/") ? [path, ""] : [REPO + path, "/repos/acme/shop"];
    const pattern = new RegExp(`^${method} .*${prefix}${path.replace(/\{\w+\}/, "([^/]+)")}$`);
    return { name, handle, pattern, operation: api.paths[template][method] };
  });

  async function answer({ method, path, query: search, headers, body: bytes }) {
    const line = `${method.toLowerCase()} ${path}`;
    const { name, handle, pattern, operation } = routes.find((route) => route.pattern.test(line)) ?? assert.fail(line);
    const [query, body] = [Object.fromEntries(search), bytes.length ? JSON.parse(bytes) : undefined];
    checkRequest(name, operation, query, body);
    assert.deepEqual([headers.accept, headers["user-agent"]], ["application/vnd.github+json", "maple-mock"]);
    const request = {
      method,
      name,
      query,
      body,
      id: decodeURIComponent(pattern.exec(line)[1]),
      login: loginOf(state, headers.authorization.slice(7)),
    };
    state.log.push(request);
    const early = (await state.before?.(request)) || unauthorised(request);
    if (early) return early;
    const [status, whole] = handle(request);
    let data = whole;
    const links = {};
    if (Array.isArray(data)) {
      const [size, page] = [Math.min(query.per_page ?? 30, state.pageSize), Number(query.page ?? 1)];
      if (data.length > size * page) links.link = `<${server.origin}${path}?page=${page + 1}>; rel="next"`;
      data = data.slice(size * (page - 1), size * page);
    }
    if (status < 300) assert.ok(operation.responses[status], `${name} does not answer ${status}`);
    const schema =
      status < 300
        ? operation.responses[status].content?.["application/json"].schema
        : api.components.schemas["basic-error"];
    if (schema) check(`the answer to ${name}`, schema, (data = filled(schema, data)));
    return (await state.after?.(request)) || [status, data, links];
  }

  const server = await serve(async (request, response) => {
    const reply = await answer(request).catch((error) => (faults.push(error), refused(400, error.message)));
    return reply === "drop" ? response.destroy() : sendJson(response, reply[1], reply[0], reply[2]);
  });
  t.after(async () => {
    await server.close();
    assert.deepEqual(faults, []);
  });
  // Stores whose addresses differ do not take turns, and so collide as separate processes would.
  const access = (token = "member", process = 0) => ({
    owner: "acme",
    repo: "shop",
    token,
    baseUrl: `${server.origin}/${process}`,
  });
  return Object.assign(state, { access });
}
