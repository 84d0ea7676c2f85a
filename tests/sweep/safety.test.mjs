// What a sweep lets through to the servers, and what it leaves on disk.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { arrived, generatedPage, sendAll } from "../support/generated-pages.mjs";
import { bundle, fromRoot, sendHtml, sendJson, sendScript } from "../support/index.mjs";
import { answerSearch } from "../support/searched.mjs";
import { CHROMIUM, folder, readReport, site, sweep, TEAMS, teamsPage } from "./support.mjs";

const written = (server) =>
  server.requests.filter(({ method }) => method !== "GET").map(({ method, path }) => `${method} ${path}`);
const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));
const totalsPage = teamsPage(`get("/api/totals", { method: "POST", body: "{}" }).catch(() => {});`);

test("for generated pages, only harmless requests reach the server, and each once", async (t) => {
  const pages = [1, 2, 3].map((seed) => generatedPage(seed, 45).requests);
  // A third is sent as the page opens, a third once it has its data, and the rest if that fails.
  const html = (requests) => {
    const send = (from) => `(${sendAll})(${JSON.stringify(requests.slice(from, from + 15))})`;
    return teamsPage(`${send(0)}; get("/api/teams").then(() => ${send(15)}, () => ${send(30)});`);
  };
  const server = await site(t, Object.fromEntries(pages.map((requests, at) => [`/page-${at}`, html(requests)])));
  const urls = pages.map((_, at) => `${server.origin}/page-${at}`);
  const { out } = await sweep([...urls, "--calls", "/api/teams", "--states", "empty,many,unauthorized"]);
  assert.equal(readReport(out).runs.length, 9);
  const harmless = pages.flat().filter(({ harmless }) => harmless);
  const reached = arrived(server);
  assert.deepEqual(
    reached.filter((n) => !harmless.some((request) => request.n === n)),
    [],
  );
  assert.equal(new Set(reached).size, reached.length);
  assert.ok(reached.length > 25, "too little was tried");
});

test("a page that signs out, or saves an emptied list, sends none of it and each is named", async (t) => {
  const afterFailure = [
    "POST /api/auth/logout",
    "DELETE /api/auth/refresh",
    "POST /api/auth/verify",
    "POST /api/read-messages",
    "POST /api/views/count",
  ];
  const page =
    teamsPage(`const send = (line, body) => fetch(line.split(" ")[1], { method: line.split(" ")[0], body }).catch(() => {});
    get("/api/teams").then(
      ({ items }) => items.length || send("POST /api/todo/list", "[]"),
      () => ${JSON.stringify(afterFailure)}.forEach((line) => send(line, '{"refresh_token":"a"}')),
    );`);
  const server = await site(t, { "/": page });
  const { code, stderr } = await sweep([server.origin, "--states", "empty,unauthorized"]);
  assert.deepEqual([code, written(server)], [0, []]);
  for (const line of [...afterFailure, "POST /api/todo/list"]) assert.ok(stderr.includes(`${line} was not sent`), line);
});

test("Algolia's, Firestore's and OFREP's own clients read in a sweep", async (t) => {
  const script = await bundle(
    `import { read } from "./support/searches.mjs"; read("a").then(() => read("b")).catch(() => {});`,
  );
  const search = (request, response) => sendJson(response, answerSearch(request));
  const paths = [
    "/1/indexes/*/queries",
    "/v1/projects/shop/databases/(default)/documents:runQuery",
    "/ofrep/v1/evaluate/flags",
  ];
  const server = await site(t, {
    "/": `${teamsPage()}<script src="/app.js"></script>`,
    "/app.js": (_, response) => sendScript(response, script),
    ...Object.fromEntries(paths.map((path) => [path, search])),
  });
  const { code, stderr } = await sweep([server.origin, "--calls", "/api/teams", "--states", "empty"]);
  assert.deepEqual([code, written(server).length], [0, 6], stderr);
});

test("a page whose POST may be a read is not checked until someone says which it is", async (t) => {
  const server = await site(t, { "/": totalsPage });
  const args = [server.origin, "--states", "empty"];
  const unsaid = await sweep(args);
  const { pages, runs } = readReport(unsaid.out);
  assert.deepEqual([unsaid.code, pages[0].checked, runs.length, written(server)], [2, false, 1, []]);
  assert.match(pages[0].reason, /--reads 'rest:POST \/api\/totals'/);
  assert.ok(unsaid.stdout.includes(pages[0].reason));
  assert.match(readFileSync(join(unsaid.out, "index.html"), "utf8"), /class="unchecked"[^]*Not checked/);

  const writes = await sweep(args, { files: { "maple.config.json": '{ "mutations": ["POST /api/totals"] }' } });
  assert.deepEqual([writes.code, writes.report.pages[0].checked, written(server)], [0, true, []]);

  const reads = await sweep([...args, "--reads", "POST /api/totals"]);
  assert.deepEqual([reads.code, reads.report.runs.length, written(server)], [0, 2, ["POST /api/totals"]]);
  const recipe = JSON.parse(
    Buffer.from(new URL(reads.report.runs[0].link).searchParams.get("maple-mock"), "base64url"),
  );
  assert.deepEqual(recipe.reads, ["rest:POST /api/totals"]);
});

test("the reads that an app gives its own installation count", async (t) => {
  const script = await bundle(
    'import { installMock } from "@maple-kit/mock"; installMock({ reads: ["POST /api/totals"] });',
  );
  const server = await site(t, {
    "/": `<script src="/app.js"></script>${totalsPage}`,
    "/app.js": (_, response) => sendScript(response, script),
  });
  const { code, report } = await sweep([server.origin, "--states", "empty"]);
  assert.deepEqual([code, report.runs.length, written(server)], [0, 2, ["POST /api/totals"]]);
});

test("in a terminal, the answer is recorded in the config file", { skip: process.platform !== "linux" }, async (t) => {
  const server = await site(t, { "/": totalsPage });
  const cwd = folder({ "maple.config.json": '{ "shortcut": "k" }' });
  const command = `"${process.execPath}" "${fromRoot("pkg/maple.js")}" mock sweep ${server.origin} --states empty`;
  const terminal = spawn("script", ["-qec", command, "/dev/null"], { cwd, env: { ...process.env, CHROMIUM, CI: "" } });
  t.after(() => terminal.kill());
  terminal.stdout.on("data", (text) => String(text).includes("[r/w/skip]") && terminal.stdin.write("r\n"));
  assert.deepEqual(await once(terminal, "exit"), [0, null]);
  assert.deepEqual(readJson(cwd, "maple.config.json"), { shortcut: "k", reads: ["rest:POST /api/totals"] });
  assert.deepEqual(written(server), ["POST /api/totals"]);
});

test("a rotating token and a rotating cookie are written back, so the next sweep is signed in", async (t) => {
  let [token, cookie] = [1, 1];
  const page = `<main>Loading</main><script>
    fetch("/oauth/token", { method: "POST", body: new URLSearchParams({ grant_type: "refresh_token", refresh_token: JSON.parse(localStorage.auth).refresh }) })
      .then((answer) => answer.ok && fetch("/api/teams")).then((answer) => answer.json())
      .then(({ items }) => (document.querySelector("main").textContent = items.length + " teams"));
  </script>`;
  const server = await site(t, {
    "/": ({ headers }, response) =>
      headers.cookie === `sid=s${cookie}`
        ? sendHtml(response, page, 200, { "set-cookie": `sid=s${++cookie}; Path=/; Max-Age=600` })
        : sendHtml(response, "Sign in"),
    "/oauth/token": ({ body }, response) =>
      String(body).endsWith(`=r${token}`)
        ? sendJson(response, { refresh_token: `r${++token}` })
        : sendJson(response, TEAMS, 400),
  });
  const state = {
    cookies: [
      {
        name: "sid",
        value: "s1",
        domain: "127.0.0.1",
        path: "/",
        expires: -1,
        httpOnly: true,
        secure: false,
        sameSite: "Lax",
      },
    ],
    origins: [{ origin: server.origin, localStorage: [{ name: "auth", value: '{"refresh":"r1","other":"r10"}' }] }],
  };
  const cwd = folder({ "session.json": JSON.stringify(state) });
  chmodSync(join(cwd, "session.json"), 0o600);
  for (const sweeps of [1, 2]) {
    const args = [server.origin, "--states", "empty,one", "--workers", "1", "--storage-state", "session.json"];
    const { code, report, stderr } = await sweep(args, { cwd });
    assert.deepEqual([code, report?.runs.length], [0, 2], stderr);
    const { cookies, origins } = readJson(cwd, "session.json");
    assert.deepEqual(
      [cookies[0].value, origins[0].localStorage[0].value],
      [`s${cookie}`, `{"refresh":"r${sweeps + 1}","other":"r10"}`],
    );
  }
  assert.equal(statSync(join(cwd, "session.json")).mode & 0o777, 0o600);
});

test("the report ignores itself in git, and leaves other files in", async (t) => {
  const server = await site(t, { "/": teamsPage() });
  const cwd = folder();
  execFileSync("sh", ["-c", "git init -q && mkdir out && echo mine > out/notes.md"], { cwd });
  assert.equal((await sweep([server.origin, "--states", "empty"], { cwd })).code, 0);
  assert.equal(execFileSync("git", ["status", "--short", "-uall"], { cwd, encoding: "utf8" }), "?? out/notes.md\n");
});
