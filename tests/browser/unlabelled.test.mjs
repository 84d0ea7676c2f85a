// JSON that its media type does not announce, and what only looks like it from its head.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { apps } from "../support/app.mjs";
import { bundle, send } from "../support/index.mjs";

const open = apps();
const script = await bundle(`
  import "@maple-kit/mock/install";
  import axios from "axios";

  const viaAxios = (responseType, text) => async (url) => {
    const { data, headers } = await axios.get(url, { responseType, transformResponse: [] });
    return [headers["content-type"] ?? "", text(data)];
  };
  globalThis.readers = {
    fetch: (url) => fetch(url).then(async (response) => [response.headers.get("content-type") ?? "", await response.text()]),
    text: viaAxios("text", String),
    bytes: viaAxios("arraybuffer", (bytes) => new TextDecoder().decode(bytes)),
    sync(url) {
      const xhr = new XMLHttpRequest();
      xhr.open("GET", url, false);
      xhr.send();
      return [xhr.getResponseHeader("content-type") ?? "", xhr.responseText];
    },
  };
  // These give a stream's first piece, and then hang up.
  globalThis.tasters = {
    async fetch(url) {
      const reader = (await fetch(url)).body.getReader();
      const { value } = await reader.read();
      await reader.cancel();
      return new TextDecoder().decode(value);
    },
    xhr: (url) =>
      new Promise((resolve) => {
        const xhr = new XMLHttpRequest();
        xhr.onprogress = () => (resolve(xhr.responseText), xhr.abort());
        xhr.open("GET", url);
        xhr.send();
      }),
  };`);

const ONE = [{ key: "any:reads", state: "one" }];
const READERS = ["fetch", "text", "bytes", "sync"];

async function start(t, calls) {
  const state = { down: false, closed: undefined };
  const api = ({ path, query }, response) => {
    if (state.down) return send(response, "text/html", "<h1>Bad Gateway</h1>", 502);
    // Chromium would otherwise hold the first kilobyte of a text back from an XMLHttpRequest.
    response.setHeader("x-content-type-options", "nosniff");
    response.writeHead(200, query.get("type") ? { "content-type": query.get("type") } : {});
    response.write(Buffer.from(query.get("body"), query.get("encoding") ?? "utf8"));
    if (path === "/endless") state.closed = once(response, "close");
    else response.end();
  };
  const app = await open(t, { api, calls, script });
  const run = (group, path) => (name, query) =>
    app.page.evaluate(
      ([group, name, url]) => globalThis[group][name](url),
      [group, name, `${path}?${new URLSearchParams(query)}`],
    );
  return { ...app, state, read: run("readers", "/tools"), taste: run("tasters", "/endless") };
}

test("JSON is reshaped under any type, and keeps that type and its guard", async (t) => {
  const app = await start(t, ONE);
  for (const [type, guard] of [
    ["text/plain", ""],
    ["text/html; charset=utf-8", "for(;;);"],
    ["text/javascript", "while(1);"],
    ["application/octet-stream", ""],
    ["application/x-amz-json-1.1", ""],
    ["application/json", ")]}',\n"],
    ["", ""],
  ]) {
    for (const reader of READERS) {
      const got = await app.read(reader, { type, body: `${guard}["é","b"]` });
      assert.deepEqual(got, [type, `${guard}["é"]`], reader);
    }
  }
});

test("text in another charset reads as it would have", async (t) => {
  const app = await start(t, ONE);
  const query = { type: "text/html; charset=iso-8859-1", body: '["é","b"]', encoding: "latin1" };
  assert.equal((await app.read("text", query))[1], '["é"]');
});

for (const reader of READERS) {
  test(`${reader}: it is recorded with no mock on, and stands in after a reload`, async (t) => {
    const app = await start(t);
    const query = { type: "text/plain", body: `)]}'\n["a","b"]` };
    await app.read(reader, query);
    app.state.down = true;
    await app.visit(ONE);
    assert.deepEqual(await app.read(reader, query), ["text/plain", `)]}'\n["a"]`]);
  });
}

test("HTML, a script and a log pass as they came, with a note", async (t) => {
  const app = await start(t, ONE);
  for (const body of ["<p>[1,2]</p>", "while(1); { run() }", "[INFO] started\n[INFO] done", ""]) {
    for (const reader of READERS) {
      assert.deepEqual(await app.read(reader, { type: "text/html", body }), ["text/html", body], reader);
      assert.match((await app.report())[0].note, /not (valid )?JSON/);
    }
  }
});

for (const taster of ["fetch", "xhr"]) {
  test(`${taster}: an endless stream reaches the page, and ends when the page hangs up`, async (t) => {
    const app = await start(t, ONE);
    for (const [body, note] of [
      ["<p>tick</p>", /is not JSON/],
      ['{"tick":1}\n', /may be a stream/],
    ]) {
      assert.equal(await app.taste(taster, { type: "text/plain; charset=utf-8", body }), body);
      assert.match((await app.report())[0].note, note);
      await app.state.closed;
    }
  });
}
