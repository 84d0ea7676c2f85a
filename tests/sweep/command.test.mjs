// The command's options, its promises to the backend, and its refusals.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { requestRecipe, serverCallsHtml, withFlagUse, withMockFetch } from "../../pkg/server.js";
import { fromRoot, sendHtml, sendJson, sendScript, until } from "../support/index.mjs";
import { folder, found, node, site, sweep, TEAMS, teamsPage } from "./support.mjs";

const utf16 = (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le");

/** A WebSocket server that sends "hi", and keeps the text frames that it is sent. */
async function greeter(t) {
  const messages = [];
  const server = createServer().on("upgrade", ({ headers }, socket) => {
    const accept = createHash("sha1").update(`${headers["sec-websocket-key"]}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`);
    const head = `Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept.digest("base64")}`;
    socket.write(`HTTP/1.1 101 Switching Protocols\r\n${head}\r\n\r\n\x81\x02hi`, "latin1");
    socket.on("data", (frame) => (frame[0] === 0x81 ? messages.push(frame) : socket.end()));
    socket.on("error", () => {}).on("end", () => socket.end());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return { url: `ws://127.0.0.1:${server.address().port}`, messages };
}

test("no write arrives, however it is sent, and a read is asked for once", async (t) => {
  const sockets = await greeter(t);
  const server = await site(t, {
    "/": teamsPage(`
      const socket = new WebSocket("${sockets.url}");
      socket.onmessage = () => (socket.send("save"), get("/api/greeted"));
      const post = (url, init) => fetch(url, { method: "POST", body: "{}", ...init }).catch(() => {});
      post("/api/visits");
      post("/api/search");
      post("/graphql", { headers: { "content-type": "application/json" }, body: '{"query":"mutation Seen { seen }"}' });
      fetch("/logout").catch(() => {});
      fetch("/api/feed?_=" + Date.now() + "&since=" + new Date().toISOString(), { headers: { "x-request-id": Math.random() } });
      navigator.sendBeacon("/api/beacon", "1");
      new Worker("/worker.js");
      shown.then(() => Object.assign(document.body.appendChild(document.createElement("form")), { method: "post" }).submit());
      for (const leaving of ["beforeunload", "pagehide", "visibilitychange"]) {
        addEventListener(leaving, () => (post("/api/draft", { keepalive: true }), navigator.sendBeacon("/api/draft")));
      }`),
    "/worker.js": (_, response) =>
      response
        .writeHead(200, { "content-type": "text/javascript" })
        .end('(async () => { for (;;) await fetch("/api/jobs", { method: "PUT" }).catch(() => {}); })()'),
  });
  const { code, stderr } = await sweep([
    server.origin,
    "--states",
    "empty,error",
    "--calls",
    "GET /api/teams",
    "--mutations",
    "POST /api/visits,POST /api/draft",
  ]);
  assert.equal(code, 0, stderr);
  const arrived = server.requests.map(({ method, path }) => `${method} ${path}`).filter((line) => line !== "GET /");
  const reads = ["GET /api/feed", "GET /api/greeted", "GET /api/teams", "GET /worker.js", "POST /api/search"];
  assert.deepEqual([arrived.sort(), sockets.messages], [reads, []]);
  assert.match(stderr, /note: \/: POST \/api\/visits was not sent/);
});

test("a worker hears its socket and says nothing on it, as does a worker's worker and a frame's", async (t) => {
  const sockets = await greeter(t);
  const talk = (name) => `const socket = new WebSocket("${sockets.url}");
    socket.onopen = () => socket.send("save");
    socket.onmessage = () => fetch(location.origin + "/api/heard?${name}");`;
  const worker = (source) => `new Worker(URL.createObjectURL(new Blob([${JSON.stringify(source)}])));`;
  const heard = [];
  let allHeard;
  const ready = new Promise((resolve) => (allHeard = resolve));
  const server = await site(t, {
    "/api/heard": ({ url }, response) => (heard.push(url.split("?")[1]) === 3 && allHeard(), response.end()),
    // The page does not settle until each has had its say.
    "/api/teams": (_, response) => ready.then(() => sendJson(response, TEAMS)),
    "/": teamsPage(`${worker(talk("outer") + worker(talk("inner")))}
      document.body.appendChild(document.createElement("iframe")).src = "http://localhost:" + location.port + "/frame";`),
    "/frame": `<script>${worker(talk("framed"))}</script>`,
  });
  const { code, stderr } = await sweep([server.origin, "--states", "empty,one"]);
  assert.deepEqual([code, heard.sort(), sockets.messages], [0, ["framed", "inner", "outer"], []], stderr);
});

test("a worker that is loaded by its address is muted before its first line, and so is its own worker", async (t) => {
  const script = (more) => (_, response) =>
    sendScript(
      response,
      `fetch("/api/muted?" + location.pathname + "=" + !/native/.test(WebSocket.prototype.send)); ${more}`,
    );
  const heard = () => server.requests.filter(({ path }) => path === "/api/muted").map(({ url }) => url.split("?")[1]);
  const server = await site(t, {
    "/api/teams": (_, response) => until(() => heard().length >= 2).then(() => sendJson(response, TEAMS)),
    "/": teamsPage('new Worker("/moved.js", { type: "module" });'),
    "/moved.js": (_, response) => response.writeHead(302, { location: "/outer.js?v=1" }).end(),
    "/outer.js": script('new Worker("inner.js");'),
    "/inner.js": script(""),
  });
  await sweep([server.origin, "--states", "empty"]);
  assert.deepEqual([...new Set(heard())].sort(), ["/inner.js=true", "/outer.js=true"]);
  assert.deepEqual(
    server.requests.map(({ url }) => url).filter((url) => url.includes(".js") && !url.includes("/api/")),
    ["/moved.js", "/outer.js?v=1", "/inner.js"],
  );
});

test("every run starts signed in, from the saved state alone, at each viewport", async (t) => {
  const server = await site(t, {
    "/": teamsPage(`
      const left = [localStorage.dirty, sessionStorage.dirty, document.cookie.includes("dirty")];
      localStorage.dirty = sessionStorage.dirty = document.cookie = "dirty=1";
      shown.then((text) => {
        if (left.some(Boolean) || localStorage.team !== "billing") throw new Error(text);
        if (innerWidth < 400 && text === "No teams") main.textContent = undefined + "";
      });`),
    "/api/teams": ({ headers }, response) => sendJson(response, TEAMS, headers.cookie?.includes("id=7") ? 200 : 401),
  });
  const state = {
    cookies: [{ name: "id", value: "7", domain: "127.0.0.1", path: "/" }],
    origins: [{ origin: server.origin, localStorage: [{ name: "team", value: "billing" }] }],
  };
  const options = "--states empty,one --storage-state state.json --workers 1 --viewport 800x600 --viewport 390x844";
  const { report, stderr, out } = await sweep([`${server.origin}/?tab=2&access_token=hush`, ...options.split(" ")], {
    files: { "state.json": utf16(JSON.stringify(state, null, 2)) },
  });
  assert.deepEqual(
    report?.runs.map(({ viewport, state, findings }) =>
      [viewport, state, ...findings.map(({ kind }) => kind)].join(" "),
    ),
    ["800x600 empty", "800x600 one", "390x844 empty bad-text", "390x844 one"],
    stderr,
  );
  assert.match(report.runs[0].link, /\?tab=2&maple-mock=/);
  for (const name of ["index.html", "report.json"]) assert.doesNotMatch(readFileSync(join(out, name), "utf8"), /hush/);
});

test("a call that the server makes is named, and not swept", async (t) => {
  const render = async (request, response) => {
    const recipe = requestRecipe(request, { preview: true });
    await withMockFetch(fetch, { preview: true, recipe })(`${server.origin}/api/invoices`);
    sendHtml(response, teamsPage() + serverCallsHtml());
  };
  const server = await site(t, { "/": withFlagUse(render, { preview: true }) });
  const { report, stderr } = await sweep([server.origin, "--states", "empty"]);
  assert.deepEqual(
    [...report.runs, ...report.skipped].map(({ key }) => key),
    ["rest:GET /api/teams"],
  );
  assert.match(stderr, /GET \/api\/invoices is made by the server/);
});

test("a config's options hold in the page and in the network", async (t) => {
  const server = await site(t, {
    "/": teamsPage(`for (const url of ["/api/ads", "/api/help"]) get(url);
      get("/api/totals", { method: "POST" }).catch(() => {});`),
  });
  const config = `export default { logger: console, reads: ["POST /api/totals"], ignore: [/ads/, (url) => url.pathname.endsWith("help")] };`;
  const { report, stderr } = await sweep([server.origin, "--states", "empty", "--config", "maple.mjs"], {
    files: { "maple.mjs": config },
  });
  assert.deepEqual(
    report?.runs.map(({ key }) => key),
    ["rest:GET /api/teams", "rest:POST /api/totals"],
    stderr,
  );
});

test("accepted findings do not fail, a new one does, and a page's words stay text", async (t) => {
  const words = '<img src=x onerror="alert(1)">\\u001b[2J ##[error]';
  const server = await site(t, {
    "/": teamsPage(`shown.then((text) => { if (!text.includes("Billing")) throw new Error('${words}'); });`),
  });
  const first = await sweep([server.origin, "--states", "empty,one"]);
  assert.deepEqual([first.code, found(first.report)], [1, ["rest:GET /api/teams empty crash"]], first.stderr);
  assert.doesNotMatch(first.stdout, /##\[/);
  assert.ok(
    !first.stdout.includes("\x1b") && !readFileSync(join(first.out, "index.html"), "utf8").includes("<img src=x"),
  );

  const { cwd, out } = first;
  writeFileSync(join(cwd, "known.json"), utf16(readFileSync(join(out, "findings.json"), "utf8")));
  const known = await sweep([server.origin, "--states", "empty", "--accept", "known.json"], { cwd });
  assert.deepEqual([known.code, known.report.runs[0].findings[0].accepted], [0, true]);
  assert.equal(readdirSync(join(out, "shots")).length, 2, "the earlier report's screenshots go with it");

  cpSync(join(out, "report.json"), join(cwd, "earlier.json"));
  const news = await sweep([server.origin, "--states", "empty,error,Error", "--accept", "earlier.json"], { cwd });
  assert.equal(news.code, 1);
  assert.match(news.stdout, /· error\n[^]*1 new finding, 1 accepted, in 2 runs/);
});

test("it exits with 2 and the cause when it cannot run", async (t) => {
  const server = await site(t, {
    "/": teamsPage(),
    "/static": "<p>Nothing is fetched",
    "/gone": (_, response) => response.writeHead(404, { "content-type": "text/html" }).end("Not here"),
    "/dropped": (request) => request.socket.destroy(),
  });
  const page = server.origin;
  const files = {
    "list.json": "[1]",
    "cut.json": "{",
    "typo.json": '{ "raeds": [] }',
    "empty.json": "{}",
    "nameless.json": '{ "cookies": [{ "name": "id", "value": "7" }] }',
    "odd.json": '{ "cookies": [{ "name": "id", "value": "a;b", "domain": "127.0.0.1", "path": "/" }] }',
    "cut.mjs": "export default {",
    "named.mjs": "export const reads = [];",
  };
  const cwd = folder(files);
  for (const [args, cause] of [
    [["localhost:3000"], /not a page's whole address/],
    [[page, "--states", "emtpy"], /no state "emtpy". The states are empty,/],
    [[page, "--viewport", "wide"], /"wide" is not a viewport/],
    [[page, "--workers", "0"], /--workers/],
    [[page, "--accept", "none.json"], /no file none.json/],
    [[page, "--accept", "list.json"], /list.json is not a list of accepted findings/],
    [[page, "--accept", "out/findings.json"], /Give a copy/],
    [[page, "--accept", "./out/report.json"], /Give a copy/],
    [[page, "--accept", join(cwd, "out/findings.json")], /Give a copy/],
    [[page, "--accept", "out/../out/findings.json"], /Give a copy/],
    [[page, "--storage-state", "cut.json"], /cut.json is not JSON/],
    [[page, "--storage-state", "empty.json"], /no cookies or origins/],
    [[page, "--storage-state", "nameless.json"], /nameless.json is not a storage state.*url or a domain/],
    [[page, "--storage-state", "odd.json"], /odd.json is not a storage state.*Invalid cookie/],
    [[page, "--config", "none.mjs"], /no file none.mjs/],
    [[page, "--browser", "/none"], /no Chromium was found at \/none. Install/],
    [[page, "--browser", process.execPath], /Chromium could not start: .*bad option/],
    [[page, "--config", "cut.mjs"], /cut.mjs could not be loaded/],
    [[page, "--config", "named.mjs"], /named.mjs has no default export/],
    [[page, "--config", "typo.json"], /the option "raeds"/],
    [[page, "--calls", "/api/taems"], /The reads are rest:GET \/api\/teams/],
    [[`${page}/static`], /nothing to sweep/],
    [[`${page}/gone`], /gone answered 404/],
    [[`${page}/dropped`], /could not be opened: net::ERR_/],
  ]) {
    const { code, stderr } = await sweep(args, { cwd });
    assert.equal(code, 2, args.join(" "));
    assert.match(stderr, cause);
  }
});

test("a sweep that is stopped does not pass for one that found nothing", async (t) => {
  const stop = new AbortController();
  const server = await site(t, { "/": teamsPage(), "/api/teams": () => setTimeout(() => stop.abort(), 1500) });
  const { code, stderr } = await sweep([server.origin], { stop: stop.signal });
  assert.deepEqual([code, /error: .*browser.* closed/.test(stderr)], [2, true], stderr);
});

test("it keeps a page of someone else's, and says to install Playwright", async () => {
  const cwd = folder({ "package.json": '{ "type": "module" }' });
  mkdirSync(join(cwd, "out"));
  writeFileSync(join(cwd, "out/index.html"), "mine");
  assert.match((await sweep(["http://127.0.0.1"], { cwd })).stderr, /out\/index.html is not a sweep's/);

  cpSync(fromRoot("pkg"), join(cwd, "pkg"), { recursive: true });
  const { code, stderr } = await node(["pkg/maple.js", "mock", "sweep", "http://127.0.0.1"], { cwd });
  assert.deepEqual([code, stderr.includes("npm install --save-dev playwright-core")], [2, true]);
});
