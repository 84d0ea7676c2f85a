// The box, the banner and the question, used as a reviewer uses them.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertAccessible,
  banner,
  box,
  button,
  callButton,
  CLIPBOARD,
  clipboard,
  hasFocus,
  openBox,
  pick,
  reloading,
  rowOf,
  shown,
  TICKETS,
  useDesk,
} from "./desk.mjs";

const visit = useDesk();

async function copyRecipe(page) {
  await button(page, "Copy recipe").click();
  await shown(box(page), "Recipe copied.");
  return JSON.parse(await clipboard(page));
}

test("m, a pick and Apply mock the page, and Turn off brings it back", async (t) => {
  const page = await visit(t, "/tickets");
  await shown(page, "137 tickets");
  assert.equal(await page.locator("maple-mock").count(), 0);
  await openBox(page);
  await callButton(page, "GET /api/tickets").click();
  assert.equal(await page.getByRole("menuitemradio").count(), 16);
  await page.getByRole("menuitemradio", { name: "Real", checked: true }).waitFor();
  await page.getByRole("menuitemradio", { name: "empty" }).click();
  await reloading(page, () => button(page, "Apply").click());

  await shown(page, "No tickets here");
  assert.match(await banner(page).textContent(), /GET \/api\/tickets empty/);
  await button(page, "Edit").click();
  await shown(rowOf(page, "GET /api/tickets"), /1 hit · 137 to 0 items/);
  await button(page, "Details").click();
  await shown(page.getByRole("group", { name: "Before" }), "total: 137");
  await shown(page.getByRole("group", { name: "After" }), "total: 0");

  await reloading(page, () => button(box(page), "Turn off").click());
  await shown(page, "137 tickets");
  assert.equal(await banner(page).count(), 0);
});

test("the whole job can be done by keyboard", async (t) => {
  const page = await visit(t, "/tickets");
  await shown(page, "137 tickets");
  await openBox(page);
  await page.keyboard.type("tick");
  for (const key of ["ArrowDown", "Enter", "End", "ArrowDown", "o", "Enter"]) await page.keyboard.press(key);
  assert.ok(await hasFocus(callButton(page, "GET /api/tickets: one")));
  for (let tabs = 0; tabs < 10 && !(await hasFocus(button(page, "Apply"))); tabs++) await page.keyboard.press("Tab");
  await reloading(page, () => page.keyboard.press("Enter"));
  await shown(page, "1 ticket · page 1 of 1");
});

test("Escape closes the menu and then the box, and the focus goes back each time", async (t) => {
  const page = await visit(t, "/tickets");
  await button(page, "Next").focus();
  await openBox(page);
  assert.equal(await box(page).getByRole("textbox").inputValue(), "");
  await callButton(page, "GET /api/stats").click();
  await page.keyboard.press("Escape");
  assert.equal(await page.getByRole("menu").count(), 0);
  assert.ok(await hasFocus(callButton(page, "GET /api/stats")));
  await page.keyboard.press("Escape");
  assert.equal(await box(page).count(), 0);
  assert.ok(await hasFocus(button(page, "Next")));

  await openBox(page);
  await page.keyboard.press("Tab");
  await page.keyboard.press("m");
  assert.equal(await box(page).count(), 0);
});

test("a copied link opens the same mock in another tab, without the address's secrets", async (t) => {
  const page = await visit(t, "/tickets?view=all&access_token=abc123", CLIPBOARD);
  await openBox(page);
  await pick(page, "GET /api/tickets", "forbidden");
  await button(page, "Copy link").click();
  await shown(box(page), "Link copied. Left out as secret: access_token.");
  const link = await clipboard(page);
  assert.match(link, /\/tickets\?view=all&maple-mock=[\w-]+$/);
  assert.deepEqual(await copyRecipe(page), {
    version: 2,
    calls: [{ key: TICKETS, state: "forbidden" }],
  });
  await shown(await visit(t, link), "You don't have access");
});

test("copying works without navigator.clipboard, as on plain http", async (t) => {
  const init = () => {
    globalThis.hiddenClipboard = navigator.clipboard;
    delete Navigator.prototype.clipboard;
  };
  const page = await visit(t, "/tickets", { init, ...CLIPBOARD });
  await openBox(page);
  await pick(page, "GET /api/tickets", "many");
  await button(page, "Copy link").click();
  await shown(box(page), "Link copied.");
  assert.match(await page.evaluate(() => globalThis.hiddenClipboard.readText()), /maple-mock=/);

  await page.evaluate(() => (document.execCommand = () => false));
  await button(page, "Copy link").click();
  assert.match(await page.getByRole("textbox", { name: "Text to copy" }).inputValue(), /maple-mock=/);
});

test("details take every modifier, and a second rule makes page 2 fail", async (t) => {
  const page = await visit(t, "/tickets", CLIPBOARD);
  const fill = async (fields) => {
    for (const [label, text] of Object.entries(fields))
      await box(page).getByLabel(label, { exact: true }).pressSequentially(text);
  };
  const origin = new URL(page.url()).origin;
  await openBox(page);
  await pick(page, "GET /api/tickets", "many");
  await button(page, "Details").click();
  await fill({ Count: "20x" });
  await shown(box(page), "Count must be a whole number from 1 to 10000.");
  assert.ok(await button(page, "Apply").isDisabled());
  await page.keyboard.press("Backspace");
  await fill({ "Delay (ms)": "5", "Skip first": "0", Times: "9", List: "items", Origin: origin });

  await box(page).getByRole("button", { name: "Add a rule" }).click();
  await page.keyboard.type("page=2");
  await pick(page, "when page=2", "error");
  await fill({ Status: "429" });
  assert.deepEqual((await copyRecipe(page)).calls, [
    { key: TICKETS, state: "many", count: 20, delayMs: 5, skip: 0, times: 9, list: "items", origin },
    { key: TICKETS, state: "error", status: 429, query: { page: "2" }, origin },
  ]);

  await reloading(page, () => page.keyboard.press("Control+Enter"));
  await page.locator("tbody tr").nth(19).waitFor();
  await button(page, "Next").click();
  await shown(page, "Too many requests");
});

test("a call that was never made can be typed and failed", async (t) => {
  const page = await visit(t, "/tickets/2137");
  await openBox(page);
  await page.keyboard.type("patch /api/tickets/:id");
  await pick(page, "PATCH /api/tickets/:id", "offline");
  await shown(box(page), "Not made on this route");
  await button(page, "Apply").click();
  await button(page, "Close").click();
  await shown(banner(page), "No hit yet on PATCH /api/tickets/:id (offline).");
  await button(page, "Mark as solved").click();
  await shown(page, "We can't reach the server");
  await banner(page).getByText("No hit yet").waitFor({ state: "detached" });
});

test("failed calls are listed, two origins are told apart, and telemetry is folded away", async (t) => {
  const page = await visit(t, "/tickets", { bypassCSP: true });
  const { port } = new URL(page.url());
  await page.evaluate(async (port) => {
    await fetch("/api/missing", { method: "DELETE" });
    await fetch(`http://localhost:${port}/api/stats`).catch(() => {});
    await fetch("/api/telemetry", { method: "POST", body: '{"resourceSpans":[]}' });
  }, port);
  await openBox(page);
  await shown(rowOf(page, "DELETE /api/missing"), "404 · 1 hit");
  await callButton(page, `GET /api/stats, 127.0.0.1:${port}`).waitFor();
  await shown(rowOf(page, `GET /api/stats, localhost:${port}`), "failed");
  assert.equal(await callButton(page, "/api/telemetry").count(), 0);
  await button(page, "Telemetry and files · 1").click();
  await callButton(page, "POST /api/telemetry").waitFor();
});

test("the banner names the call that changed, and tells of one that did not and of another route", async (t) => {
  const calls = [
    { key: "rest:GET /api/tickets/:id", state: "many" },
    { key: "rest:GET /api/tickets/:id/messages", state: "one" },
  ];
  const page = await visit(t, "/tickets/2135", { recipe: { version: 2, calls, route: "/tickets/:id" } });
  await shown(banner(page), "GET /api/tickets/:id/messages");
  await shown(banner(page), /GET \/api\/tickets\/:id is unchanged: no list found\./);
  assert.deepEqual(await banner(page).getByRole("button").allTextContents(), ["Edit", "Turn off", ""]);
  await page.getByRole("link", { name: "Customers" }).click();
  await shown(
    banner(page),
    "Not in force here, but the page may still show GET /api/tickets/:id/messages, on /tickets/:id",
  );
});

test("Release lets a loading call go on", async (t) => {
  const page = await visit(t, "/tickets", { recipe: [{ key: TICKETS, state: "loading" }] });
  await shown(banner(page), "Holding GET /api/tickets.");
  await button(page, "Release").click();
  await shown(page, "137 tickets");
  await button(page, "Release").waitFor({ state: "detached" });
});

test("a link that cannot be read is announced with the reason", async (t) => {
  const page = await visit(t, "/tickets", { recipe: [{ key: TICKETS, state: "emptyy" }] });
  await shown(page.getByRole("alert"), "calls.0.state must be one of");
  await button(page, "Dismiss").click();
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("a link with hundreds of faults leaves its alert's buttons in reach", async (t) => {
  const recipe = Array.from({ length: 200 }, () => ({ key: "x" }));
  const page = await visit(t, "/tickets", { recipe, viewport: { width: 360, height: 640 } });
  const { y, height } = await page.getByRole("alert").boundingBox();
  assert.ok(y >= 0 && y + height <= 640);
  await reloading(page, () => button(page, "Turn off").click());
  assert.doesNotMatch(page.url(), /maple-mock/);
});

/** Fills the form in under a mocked list and submits it with Enter. Gives the writes that are sent. */
async function submitUnderMock(t, options) {
  const page = await visit(t, "/new", { recipe: [{ key: "rest:GET /api/teams", state: "one" }], ...options });
  const writes = [];
  page.on("request", (request) => request.method() === "POST" && writes.push(request.url()));
  await page.getByLabel("Team").waitFor();
  await page.getByLabel("What happened").fill("It broke.");
  await page.getByLabel("Subject").fill("Help");
  await page.keyboard.press("Enter");
  await shown(page.getByRole("alert"), "POST /api/tickets");
  return { page, writes };
}

test("no keystroke meant for the page answers the question, and Block sends nothing", async (t) => {
  const { page, writes } = await submitUnderMock(t);
  for (const key of ["Enter", "Space", "s", "b", "y", "Escape"]) await page.keyboard.press(key);
  assert.equal(await page.getByLabel("Subject").inputValue(), "Help sby");
  await button(page.getByRole("alert"), "Block").click();
  await shown(page, "We can't reach the server");
  assert.ok(await hasFocus(page.getByLabel("Subject")));
  assert.deepEqual(writes, []);
});

test("F8 reaches the question from a field, and Send sends the write once", async (t) => {
  const { page, writes } = await submitUnderMock(t);
  await page.keyboard.press("F8");
  assert.ok(await hasFocus(button(page, "Block")));
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await shown(page, "Ticket 2138");
  assert.equal(writes.length, 1);
});

for (const [colorScheme, width, tall] of [
  ["light", 1280, 740],
  ["dark", 320, 640],
  ["light", 740, 340],
]) {
  test(`every part fits and passes axe on a ${colorScheme} page of ${width} by ${tall} px`, async (t) => {
    const { page } = await submitUnderMock(t, { colorScheme, viewport: { width, height: tall } });
    async function check() {
      await assertAccessible(page);
      for (const part of await page
        .locator("maple-mock")
        .locator("[role=dialog], [role=menu], [role=status], [role=alert]")
        .all()) {
        const { x, y, width: across, height } = await part.boundingBox();
        assert.ok(x >= 0 && y >= 0 && x + across <= width && y + height <= tall);
        assert.ok(await part.evaluate((node) => node.scrollWidth <= node.clientWidth));
      }
    }
    await check();
    await button(page, "Block").click();
    await button(page, "Edit").click();
    await button(page, "Details").click();
    await check();
    await callButton(page, "GET /api/teams").click();
    assert.ok(await hasFocus(page.getByRole("menuitemradio", { checked: true })));
    await check();
    await page.keyboard.press("Escape");
    await button(page, "Apply").hover();
    const [apply, around] = await Promise.all([button(page, "Apply").boundingBox(), box(page).boundingBox()]);
    assert.ok(apply.x + apply.width <= around.x + around.width);
    const scheme = await box(page).evaluate((node) => getComputedStyle(node).colorScheme);
    assert.equal(scheme, colorScheme === "light" ? "dark" : "light");
  });
}
