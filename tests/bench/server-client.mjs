// One contestant of the server-fetch row. Each job is a request that fetches one answer and parses it.
const read = async (fetch, url) => (await (await fetch(url)).json()).items.length;

const CLIENTS = {
  bare: () => (url) => read(fetch, url),

  async maple() {
    const { requestRecipe, withFlagUse, withMockFetch } = await import("../../pkg/server.js");
    const { cookieOf } = await import("../server/support.mjs");
    const request = { headers: cookieOf({ version: 2, calls: [{ key: "rest:GET /mocked", state: "empty" }] }) };
    const api = withMockFetch(fetch, { preview: true, recipe: () => requestRecipe(request, { preview: true }) });
    return withFlagUse((url) => read(api, url), { preview: true });
  },

  async msw() {
    // MSW 3 needs this of Node 22.
    Promise.withResolvers ??= () => {
      const settlers = {};
      return Object.assign(settlers, {
        promise: new Promise((resolve, reject) => Object.assign(settlers, { resolve, reject })),
      });
    };
    const [{ bypass, http, passthrough }, { setupServer }] = await Promise.all([import("msw"), import("msw/node")]);
    const empty = async ({ request }) =>
      Response.json({ ...(await (await fetch(bypass(request))).json()), items: [], total: 0 });
    setupServer(http.get("*/mocked", empty), http.get("*/real", passthrough)).listen();
    return (url) => read(fetch, url);
  },
};

const job = await CLIENTS[process.argv[2]]();
process.on("message", async ({ url, count }) => {
  const start = performance.now();
  let items;
  for (let done = 0; done < count; done++) items = await job(url);
  process.send({ took: performance.now() - start, items });
});
process.send("ready");
