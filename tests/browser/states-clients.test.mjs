// The list states as real paging clients meet them, against real servers on loopback.
import assert from "node:assert/strict";
import { once } from "node:events";
import { after, describe, test } from "node:test";
import jsonServer from "json-server";
import {
  bundle,
  fromRoot,
  launchChromium,
  mockLink,
  sendHtml,
  sendJson,
  sendScript,
  serve,
} from "../support/index.mjs";

const browser = await launchChromium();
after(() => browser.close());

const posts = (count) => Array.from({ length: count }, (_, at) => ({ id: at + 1, title: `Post ${at + 1}` }));

/** Serves a page that runs `source` behind the patch, with `api` answering everything else. */
async function host(source, api) {
  const script = await bundle("", {
    stdin: { contents: source, loader: "jsx", resolveDir: fromRoot("tests") },
    jsx: "automatic",
    minify: true,
  });
  const server = await serve((request, response) => {
    if (request.path === "/app.js") return sendScript(response, script);
    if (request.path !== "/") return api(request, response);
    sendHtml(response, '<div id="app"></div><script src="/script.js"></script><script src="/app.js"></script>');
  });
  after(() => server.close());
  return async (t, key, state, hash = "") => {
    const page = await browser.newPage();
    t.after(() => page.close());
    await page.goto(mockLink(`${server.origin}/${hash}`, [{ key, state }]));
    return page;
  };
}

describe("react-admin on json-server", async () => {
  const database = { posts: posts(30), pages: posts(137) };
  const api = jsonServer.create().use(jsonServer.defaults({ logger: false }), jsonServer.router(database));
  const listener = api.listen(0, "127.0.0.1");
  await once(listener, "listening");
  after(() => listener.close().closeAllConnections());
  const open = await host(
    `import { createRoot } from "react-dom/client";
     import { Admin, Datagrid, List, Resource, Show, SimpleShowLayout, TextField } from "react-admin";
     import provider from "ra-data-json-server";
     const list = <List><Datagrid rowClick="show"><TextField source="id" /><TextField source="title" /></Datagrid></List>;
     const show = <Show><SimpleShowLayout><TextField source="title" data-testid="title" /></SimpleShowLayout></Show>;
     createRoot(document.getElementById("app")).render(
       <Admin disableTelemetry dataProvider={provider("http://127.0.0.1:${listener.address().port}")}>
         <Resource name="posts" list={list} show={show} />
         <Resource name="pages" list={list} />
       </Admin>,
     );`,
    (_, response) => response.writeHead(404).end(),
  );
  const ids = (page) => page.locator("td.column-id").allTextContents();

  test("empty shows its own empty page", async (t) => {
    const page = await open(t, "rest:GET /posts", "empty", "#/posts");
    await page.getByText("No Posts yet.").waitFor();
  });

  test("one shows one row of one", async (t) => {
    const page = await open(t, "rest:GET /posts", "one", "#/posts");
    await page.getByText("1-1 of 1", { exact: true }).waitFor();
    assert.deepEqual(await ids(page), ["1"]);
  });

  test("many shows fifty records, and a made-up one opens as its source", async (t) => {
    const page = await open(t, "rest:GET /posts", "many", "#/posts");
    await page.getByText("of 50").waitFor();
    assert.equal(new Set(await ids(page)).size, 50);
    const read = page.waitForResponse(/\/posts\/\d+$/);
    await page.locator("td.column-id").nth(10).click();
    assert.deepEqual(await (await read).json(), { id: 1, title: "Post 1" });
  });

  test("many keeps a longer collection's total and its real second page", async (t) => {
    const page = await open(t, "rest:GET /pages", "many", "#/pages");
    await page.getByText("1-10 of 137").waitFor();
    assert.equal((await ids(page)).length, 50);
    await page.getByRole("button", { name: "Go to page 2" }).click();
    await page.getByText("Post 11", { exact: true }).waitFor();
    assert.deepEqual((await ids(page)).map(Number), [11, 12, 13, 14, 15, 16, 17, 18, 19, 20]);
  });
});

describe("TanStack's infinite query", async () => {
  const open = await host(
    `import { InfiniteQueryObserver, QueryClient } from "@tanstack/query-core";
     const STYLES = {
       cursor: (last) => last.nextCursor,
       total: (last, pages) => (pages.flatMap((page) => page.items).length < last.total ? pages.length * 10 : null),
       // It knows of no envelope, and asks until a page is empty.
       bare: (last, pages) => (last.items.length > 0 ? pages.length * 10 : null),
     };
     globalThis.scrollToEnd = async (style) => {
       const observer = new InfiniteQueryObserver(new QueryClient(), {
         queryKey: ["feed"],
         initialPageParam: 0,
         queryFn: async ({ pageParam }) => {
           const page = await (await fetch("/feed?style=" + style + "&cursor=" + pageParam)).json();
           return style === "bare" ? { items: page } : page;
         },
         getNextPageParam: STYLES[style],
       });
       let result = await observer.refetch();
       while (result.hasNextPage && result.data.pages.length < 20) result = await observer.fetchNextPage();
       return result.data.pages.map((page) => page.items.map((item) => item.id));
     };`,
    ({ query }, response) => {
      const start = Number(query.get("cursor"));
      const items = posts(25).slice(start, start + 10);
      const nextCursor = start + 10 < 25 ? start + 10 : null;
      sendJson(
        response,
        { cursor: { items, nextCursor }, total: { items, total: 25 }, bare: items }[query.get("style")],
      );
    },
  );

  for (const [state, lengths] of Object.entries({
    empty: { cursor: [0], total: [0], bare: [0] },
    one: { cursor: [1], total: [1], bare: [1, 0] },
    many: { cursor: [50, 10, 5], total: [50], bare: [50, 10, 5, 0] },
  })) {
    test(`stops fetching under ${state}, with no key twice`, async (t) => {
      const page = await open(t, "rest:GET /feed", state);
      for (const [style, expected] of Object.entries(lengths)) {
        const pages = await page.evaluate((style) => globalThis.scrollToEnd(style), style);
        assert.deepEqual(
          pages.map((ids) => ids.length),
          expected,
          style,
        );
        assert.equal(new Set(pages.flat()).size, pages.flat().length, style);
      }
    });
  }
});

describe("Octokit's paginator", async () => {
  const open = await host(
    `import { Octokit } from "@octokit/core";
     import { paginateRest } from "@octokit/plugin-paginate-rest";
     const octokit = new (Octokit.plugin(paginateRest))({ baseUrl: location.origin });
     globalThis.walk = async (path) => (await octokit.paginate("GET " + path)).map((issue) => issue.id);`,
    ({ path, query, headers }, response) => {
      const page = Number(query.get("page") ?? 1);
      const items = posts(25).slice(page * 10 - 10, page * 10);
      const to = (page, rel) => `<http://${headers.host}${path}?page=${page}>; rel="${rel}"`;
      const link = [page > 1 && to(page - 1, "prev"), page < 3 && to(page + 1, "next"), page < 3 && to(3, "last")];
      const body = path === "/search/issues" ? { total_count: 25, incomplete_results: false, items } : items;
      sendJson(response, body, 200, { link: link.filter(Boolean).join(", ") });
    },
  );

  for (const [path, state, expected] of [
    ["/issues", "empty", 0],
    ["/issues", "one", 1],
    ["/issues", "many", 65],
    ["/search/issues", "empty", 0],
    ["/search/issues", "one", 1],
    ["/search/issues", "many", 50],
  ]) {
    test(`${path} under ${state} gives ${expected} issues`, async (t) => {
      const page = await open(t, `rest:GET ${path}`, state);
      const ids = await page.evaluate((path) => globalThis.walk(path), path);
      assert.deepEqual([ids.length, new Set(ids).size], [expected, expected]);
    });
  }
});
