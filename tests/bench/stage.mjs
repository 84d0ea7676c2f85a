// The browser, and the server with the API that every contestant calls.
import { readFileSync } from "node:fs";
import { initTRPC } from "@trpc/server";
import { fetchRequestHandler } from "@trpc/server/adapters/fetch";
import { launch } from "puppeteer-core";
import {
  bundle,
  findChromium,
  fromRoot,
  mockLink,
  OFFLINE_FLAGS,
  send,
  sendHtml,
  sendScript,
  serve,
} from "../support/index.mjs";
import { listBody, SIZES } from "./bodies.mjs";

/** Cross-origin isolation takes the clock's resolution from 100 to 5 microseconds. */
const ISOLATED = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };

/** A page that has drawn some text and a control, so that the browser's fonts are not loaded at our expense. */
const PAGE = '<body style="font-family: system-ui"><h1>Orders</h1><p>Two are open.</p><input><button>Save</button>';

/** Beside the package's own files, so that the script finds the overlay. */
const APP = "/pkg/page/app.js";

function memoised(make) {
  const made = new Map();
  return (key, ...rest) => made.get(key) ?? made.set(key, make(key, ...rest)).get(key);
}

const body = memoised((size) => Buffer.from(listBody(SIZES[size])));
const graphqlBody = memoised((size) => Buffer.from(`{"data":${body(size)}}`));

const { router, procedure } = initTRPC.create();
const list = procedure.input(String).query(({ input }) => JSON.parse(body(input)));
const tenLists = router(Object.fromEntries(Array.from({ length: 10 }, (_, index) => [`list${index}`, list])));

/** What tRPC's own server answers, worked out once so that its time is not in the figures. */
const trpcAnswer = memoised(async (key, { url, headers }) => {
  const req = new Request(`http://127.0.0.1${url}`, { headers });
  const answer = await fetchRequestHandler({ endpoint: "/api/trpc", req, router: tenLists });
  return [answer.headers.get("content-type"), Buffer.from(await answer.arrayBuffer()), answer.status];
});

export async function openStage() {
  let script;
  const server = await serve(async (request, response) => {
    const { path, query, url, headers } = request;
    server.requests.length = 0;
    response.setHeader("cache-control", "no-store");
    if (path === "/") return sendHtml(response, PAGE, 200, ISOLATED);
    if (path === "/app")
      return sendHtml(response, `${PAGE}<script type="module" src="${APP}"></script>`, 200, ISOLATED);
    if (path === APP) return sendScript(response, script);
    if (path.startsWith("/pkg/")) return sendScript(response, readFileSync(fromRoot(path)));
    if (path === "/mockServiceWorker.js") {
      return sendScript(response, readFileSync(fromRoot("tests/node_modules/msw/lib", path)), 200, ISOLATED);
    }
    if (path.startsWith("/api/trpc/"))
      return send(response, ...(await trpcAnswer(url + headers["trpc-accept"], request)));
    const content = (path === "/graphql" ? graphqlBody : body)(query.get("size"));
    send(response, "application/json", content, 200, { "content-length": content.length });
  });
  // Playwright always has the inspector copy every response, which would be most of a request's time.
  const browser = await launch({
    executablePath: findChromium(),
    args: [...OFFLINE_FLAGS, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
    networkEnabled: false,
  });
  const bundled = memoised((source) => bundle(source, { format: "esm", minify: true }));
  return {
    version: await browser.version(),
    /** A page with a process and storage of its own, that has run the module `source`, under a link to `calls`. */
    async open(source, calls) {
      const page = await (await browser.createBrowserContext()).newPage();
      await page.goto(calls ? mockLink(server.origin, calls) : server.origin);
      await page.evaluate(
        async (code) => void (await import(URL.createObjectURL(new Blob([code], { type: "text/javascript" })))),
        await bundled(source),
      );
      return page;
    },
    /** The address from which a page can load this script. */
    host: (source) => ((script = source), APP),
    /** Takes a page to one whose HTML loads the script last hosted, under a link to `calls`. */
    visit: (page, calls) => page.goto(calls ? mockLink(`${server.origin}/app`, calls) : `${server.origin}/app`),
    close: () => Promise.all([browser.close(), server.close()]),
  };
}
