// An app of two pages, each with a list that its server renders and one that the browser fetches. As in SvelteKit, its
// router fetches before it changes the address, and like most apps it reads its session once.
/* global mock */
import { requestRecipe, serverCallsHtml, withFlagUse, withMockFetch } from "../../pkg/server.js";
import { HANDLE } from "../support/app.mjs";
import { sendHtml, sendJson, serve } from "../support/index.mjs";

export const REAL = 3;
const ITEMS = [1, 2, 3].map((id) => ({ id, name: `Item ${id}` }));
const PREVIEW = { preview: true };

function client() {
  mock.configure({ identity: { call: "rest:GET /api/me", role: { path: "role", values: ["owner", "clerk"] } } });
  const json = (url) => fetch(url).then((response) => response.json());
  const main = document.querySelector("main");
  const session = json("/api/me");
  async function show(path, { isPushed, isRendered }) {
    globalThis.shown = undefined;
    const part = isRendered || fetch(`${path}?part`).then((response) => response.text());
    const [html, items, { role }] = await Promise.all([part, json(`/api${path}`), session]);
    if (isPushed) history.pushState(null, "", path);
    if (!isRendered) main.innerHTML = html;
    const shown = { path, role, server: Number(main.querySelector("p").textContent), browser: items.length };
    globalThis.hasHadMocked ||= shown.server !== 3 || shown.browser !== 3;
    globalThis.shown = shown;
  }
  for (const link of document.links) {
    link.onclick = (event) => (event.preventDefault(), void show(link.pathname, { isPushed: true }));
  }
  addEventListener("popstate", () => show(location.pathname, {}));
  show(location.pathname, { isRendered: true });
}

/** Starts the app. `links` has the recipe of each short link, by its id. */
export async function twoPages(links = new Map()) {
  const service = await serve((_, response) => sendJson(response, ITEMS));
  const render = withFlagUse(async (request, response) => {
    const mocked = withMockFetch(fetch, { ...PREVIEW, recipe: requestRecipe(request, PREVIEW) });
    const items = await (await mocked(`${service.origin}/service${request.path}`)).json();
    const part = `<p>${items.length}</p>${serverCallsHtml()}`;
    const start = `<script>globalThis.mock = ${HANDLE}; (${client})()</script>`;
    const page = `<script src="/script.js"></script><a href="/a">A</a> <a href="/b">B</a><main>${part}</main>${start}`;
    sendHtml(response, request.query.has("part") ? part : page, 200, { "cache-control": "no-store" });
  }, PREVIEW);
  const app = await serve((request, response) => {
    const link = /^\/api\/maple\/mock\/recipes\/(\w+)$/.exec(request.path)?.[1];
    if (link) return sendJson(response, links.get(link) ?? {}, links.has(link) ? 200 : 404);
    if (request.path.startsWith("/api/maple")) return sendJson(response, {}, 404);
    if (request.path === "/api/me") return sendJson(response, { role: "owner" });
    return request.path.startsWith("/api/") ? sendJson(response, ITEMS) : render(request, response);
  });
  return { origin: app.origin, close: () => Promise.all([app.close(), service.close()]) };
}

/** What a tab shows, with the text of its banner and the state in that banner's headline; nothing while it loads. */
export const look = (page) =>
  page
    .evaluate(() => {
      const banner = document.querySelector("maple-mock")?.shadowRoot.querySelector(".banner");
      const { shown, hasHadMocked } = globalThis;
      const [headline, state] = [".headline strong", ".chip"].map((part) => banner?.querySelector(part)?.textContent);
      return shown && { ...shown, hasHadMocked, banner: banner?.textContent ?? "", headline, state };
    })
    .catch(() => undefined);
