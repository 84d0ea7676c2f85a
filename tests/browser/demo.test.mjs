// Every state on every page of the demo, through its real clients and servers.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { fromRoot, mockLink } from "../support/index.mjs";
import { assertAccessible, banner, button, shown, useDesk } from "./desk.mjs";

const visit = useDesk();

/** Each page's main list, and what it says when that is empty. */
const PAGES = {
  "/tickets": { rows: "tbody tr", real: 8, empty: "No tickets here" },
  "/tickets/2137": { rows: "[aria-label=Conversation] li", real: 3, empty: "No replies yet" },
  "/new": { rows: "#teamId option:not([value=''])", real: 4, empty: "Create ticket" },
  "/customers": { rows: "[aria-label=Customers] li", real: 9, empty: "No customers yet" },
  "/articles": { rows: "[aria-label=Articles] li", real: 5, empty: "No articles yet" },
};

const FAILURES = {
  error: "Something went wrong",
  forbidden: "You don't have access",
  unauthorized: "Your session has ended",
  "not-found": "We couldn't find that",
  invalid: "That wasn't accepted",
  "rate-limited": "Too many requests",
  offline: "We can't reach the server",
};

const settled = (page) => page.getByRole("progressbar").first().waitFor({ state: "detached" });

for (const [path, { rows, real, empty }] of Object.entries(PAGES)) {
  test(`${path} in every state`, async (t) => {
    const page = await visit(t, path, { viewport: { width: 360, height: 740 } });
    const address = page.url();
    await settled(page);
    await assertAccessible(page);
    const realText = await page.locator("main").innerText();

    async function show(state, modifiers) {
      await page.goto(mockLink(address, [{ key: "any:reads", state, ...modifiers }]));
      await page.locator("h1").waitFor();
      if (state === "loading") {
        await shown(banner(page), "Holding");
        assert.equal(await page.locator(rows).count(), 0);
        await button(page, "Release").click();
      }
      await settled(page);
      const text = await page.locator("main").innerText();
      assert.doesNotMatch(text, /undefined|null|NaN|Invalid Date|\[object/, state);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, state);
      return { text, count: await page.locator(rows).count() };
    }

    for (const [state, words] of Object.entries(FAILURES))
      assert.match((await show(state)).text, new RegExp(words), state);
    for (const [state, count] of Object.entries({ one: 1, many: 50, sparse: real }))
      assert.equal((await show(state)).count, count, state);
    const emptied = await show("empty");
    assert.deepEqual([emptied.count, emptied.text.includes(empty)], [0, true]);
    assert.ok((await show("long")).text.length > realText.length);
    assert.ok((await show("mixed")).count >= real);
    assert.equal((await show("loading")).text, realText);
    assert.equal((await show("slow", { delayMs: 50 })).text, realText);
  });
}

test("a mocked refusal shows beside the form's own fields", async (t) => {
  const page = await visit(t, "/new", { recipe: [{ key: "rest:POST /api/tickets", state: "invalid" }] });
  await page.getByLabel("Subject").fill("Help");
  await button(page, "Create ticket").click();
  await shown(page, "That wasn't accepted");
  assert.equal(await page.getByLabel("Subject").getAttribute("aria-invalid"), "true");
});

test("one call of a streamed batch loads while its neighbour arrives", async (t) => {
  const page = await visit(t, "/customers", { recipe: [{ key: "trpc:renewal.upcoming", state: "loading" }] });
  await shown(page, "9 customers");
  assert.equal(await page.getByRole("progressbar").count(), 1);
});

test("each protocol's write reaches the server when nothing is mocked", async (t) => {
  const page = await visit(t, "/tickets/2100");
  await page.getByLabel("Reply").fill("It has shipped.");
  await button(page, "Post reply").click();
  await shown(page.getByRole("listitem"), "It has shipped.");
  await page.getByRole("link", { name: "Customers" }).click();
  await button(page, "Star Alder Freight").click();
  await page.getByRole("button", { name: "Star Alder Freight", pressed: true }).waitFor();
  await page.getByRole("link", { name: "Articles" }).click();
  await button(page, "Helpful · 212").click();
  await button(page, "Helpful · 213").waitFor();
});

test("the command prints links that work", async (t) => {
  const server = spawn(process.execPath, [fromRoot("www/serve.mjs"), "--port", "0"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  t.after(() => server.kill());
  const [printed] = await once(server.stdout, "data");
  const links = String(printed).match(/http:\/\/127\.0\.0\.1:\d+\/\S+maple-mock=\S+/g);
  assert.equal(links.length, 6);
  for (const link of links) await banner(await visit(t, link)).waitFor();
});
