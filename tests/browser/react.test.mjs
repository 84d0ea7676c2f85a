// useMock and <MapleMock /> in real React: rendered on a server, then hydrated under StrictMode.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { bundle, fromRoot, launchChromium, sendHtml, sendJson, sendScript, serve } from "../support/index.mjs";
import { banner, box, button, reloading, shown } from "./desk.mjs";

const APP = `
  import { MapleMock, useMock } from "@maple-kit/mock/react";
  import { StrictMode, useEffect, useState } from "react";

  function Picker() {
    const mock = useMock();
    return mock ? <button onClick={() => mock.pick("GET /api/items", "one")}>Pick</button> : <p>No mock</p>;
  }
  function Saver() {
    const mock = useMock();
    return mock?.state.canApply && <button onClick={mock.apply}>Go</button>;
  }
  function App() {
    const [items, setItems] = useState();
    const [withBox, setWithBox] = useState(true);
    useEffect(() => void fetch("/api/items").then((answer) => answer.json()).then(setItems), []);
    return (
      <>
        <Picker />
        <Saver />
        <button onClick={() => setWithBox(false)}>Unmount</button>
        {items && <p>{items.length} items</p>}
        {withBox && <MapleMock defaultOpen />}
      </>
    );
  }
  const app = <StrictMode><App /></StrictMode>;
`;

const compile = (contents, options) =>
  bundle("", {
    stdin: { contents, loader: "jsx", resolveDir: fromRoot("tests") },
    jsx: "automatic",
    nodePaths: [fromRoot("tests/node_modules")],
    ...options,
  });

const rendering = await compile(
  `${APP} import { renderToString } from "react-dom/server"; console.log(renderToString(app));`,
  { platform: "node" },
);
const html = execFileSync(process.execPath, { input: rendering, encoding: "utf8" }).trim();
const hydration = `${APP} import { hydrateRoot } from "react-dom/client"; hydrateRoot(document.querySelector("main"), app);`;
const scripts = {
  "/bundled.js": await compile(`import "@maple-kit/mock/install"; ${hydration}`),
  "/app.js": await compile(hydration),
};
const PAGES = { "/bundled": ["/bundled.js"], "/script": ["/script.js", "/app.js"], "/production": ["/app.js"] };

const browser = await launchChromium();
const server = await serve(({ path }, response) => {
  const tags = PAGES[path]?.map((source) => `<script src="${source}"></script>`);
  if (tags) sendHtml(response, `<main>${html}</main>${tags.join("")}`);
  else if (scripts[path]) sendScript(response, scripts[path]);
  else sendJson(response, [{ id: 1 }, { id: 2 }, { id: 3 }]);
});
after(() => Promise.all([browser.close(), server.close()]));

/** The test fails if React complains, as it does of a hydration mismatch. */
async function visit(t, path) {
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (line) => line.type() === "error" && errors.push(line.text()));
  t.after(() => page.close().then(() => assert.deepEqual(errors, [])));
  await page.goto(server.origin + path);
  await shown(page, "3 items");
  return page;
}

test("a server renders no mock, and the entry is a client module", () => {
  assert.equal(html, "<p>No mock</p><button>Unmount</button>");
  assert.match(readFileSync(fromRoot("pkg/react.js"), "utf8"), /^"use client"/);
});

for (const path of ["/bundled", "/script"]) {
  test(`components share a draft, and the page has one overlay (${path})`, async (t) => {
    const page = await visit(t, path);
    await button(box(page), "Close").click();
    await page.keyboard.press("m");
    await box(page).waitFor();
    assert.equal(await page.locator("maple-mock").count(), 1);

    await button(page, "Pick").click();
    await reloading(page, () => button(page, "Go").click());
    await shown(page.locator("main"), "1 items");
    await banner(page).waitFor();
    await button(page, "Unmount").click();
    assert.equal(await banner(page).count(), 1);
  });
}

test("unmounting takes away a box that nothing else needs", async (t) => {
  const page = await visit(t, "/bundled");
  await box(page).waitFor();
  // A mouse that moves would bring the launcher, which needs the element too.
  await button(page, "Unmount").dispatchEvent("click");
  await page.locator("maple-mock").waitFor({ state: "detached" });
});

test("with no installation it draws nothing", async (t) => {
  const page = await visit(t, "/production");
  await page.keyboard.press("m");
  await shown(page, "No mock");
  assert.equal(await page.locator("maple-mock").count(), 0);
});
