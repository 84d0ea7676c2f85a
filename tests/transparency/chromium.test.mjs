// What takes the browser's own instruments to see, or has no unpatched page to compare with. Chromium only.
import assert from "node:assert/strict";
import { after, it } from "node:test";
import { launchChromium, mockLink, sendHtml, sendJson, serve } from "../support/index.mjs";

const CHUNK = Buffer.from('{"id":1,"name":"Depot"},'.repeat(10_000));

const browser = await launchChromium();
const server = await serve(({ path }, response) => {
  if (path === "/") return sendHtml(response, '<body><script src="/script.js"></script>');
  if (path !== "/endless") return sendJson(response, { items: [{ id: 1 }, { id: 2 }] });
  response.writeHead(200, { "content-type": "application/json" }).write("[");
  const flood = () => {
    while (response.write(CHUNK));
  };
  response.on("drain", flood);
  flood();
});
after(() => Promise.all([browser.close(), server.close()]));

async function open(test, calls, before = () => {}) {
  const page = await browser.newPage();
  test.after(() => page.close());
  await page.addInitScript(before);
  await page.goto(calls ? mockLink(server.origin, calls) : server.origin);
  const devtools = await page.context().newCDPSession(page);
  async function retained() {
    // Buffers are freed by a sweep that follows the collection.
    for (let pass = 0; pass < 3; pass++) await devtools.send("HeapProfiler.collectGarbage");
    const { usedSize, backingStorageSize } = await devtools.send("Runtime.getHeapUsage");
    return usedSize + backingStorageSize;
  }
  return { page, retained };
}

it("memory stays flat while the page discards an endless stream", async (test) => {
  const { page, retained } = await open(test);
  const discard = (bytes) =>
    page.evaluate(async (bytes) => {
      globalThis.reader ??= (await fetch("/endless")).body.getReader();
      while (bytes > 0) bytes -= (await globalThis.reader.read()).value.length;
    }, bytes);
  await discard(1e6);
  const before = await retained();
  await discard(100e6);
  const grown = (await retained()) - before;
  assert.ok(grown < 10e6, `100 MB were read and ${grown} bytes retained`);
});

it("a held request that the page keeps no reference to still hears its abort", async (test) => {
  const { page, retained } = await open(test, [{ key: "rest:GET /items", state: "loading" }]);
  await page.evaluate(() => {
    globalThis.controller = new AbortController();
    globalThis.ended = fetch("/items", { signal: globalThis.controller.signal }).catch((reason) => reason);
  });
  await retained();
  assert.equal(await page.evaluate(() => (globalThis.controller.abort("left"), globalThis.ended)), "left");
});

it("finished requests are let go, mocked or not", async (test) => {
  const { page, retained } = await open(test, [
    { key: "rest:GET /one", state: "one" },
    { key: "rest:GET /error", state: "error" },
  ]);
  await page.evaluate(async () => {
    const { signal } = (globalThis.controller = new AbortController());
    globalThis.finished = [];
    for (let round = 0; round < 20; round++) {
      for (const url of ["/one", "/error", "/unnamed"]) {
        const [response, xhr] = [await fetch(url, { signal }), new XMLHttpRequest()];
        await response.json();
        xhr.open("GET", url);
        xhr.send();
        await new Promise((resolve) => (xhr.onloadend = resolve));
        globalThis.finished.push(new WeakRef(response), new WeakRef(xhr));
      }
    }
  });
  await retained();
  assert.equal(await page.evaluate(() => globalThis.finished.filter((each) => each.deref()).length), 0);
});

it("where fetch is read-only the page starts, is told, and XMLHttpRequest is still mocked", async (test) => {
  const { page } = await open(test, [{ key: "rest:GET /items", state: "forbidden" }], () => {
    Object.defineProperty(globalThis, "fetch", { writable: false, configurable: false });
  });
  await page.getByRole("alert").getByText("fetch is read-only").waitFor();
  const statuses = await page.evaluate(async () => {
    const xhr = new XMLHttpRequest();
    xhr.open("GET", "/items", false);
    xhr.send();
    return [(await fetch("/items")).status, xhr.status];
  });
  assert.deepEqual(statuses, [200, 403]);
});
