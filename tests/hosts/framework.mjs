// Builds a small app with a framework's own command, and opens it with a mock on.
import assert from "node:assert/strict";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { after, it } from "node:test";
import { fromRoot, launchChromium, mockLink } from "../support/index.mjs";
import { execute, scratch } from "./support.mjs";

export const MODULES = fromRoot("tests/hosts/node_modules");
/** The mock as a classic script, for an app's folder of static files. */
export const SCRIPT = readFileSync(fromRoot("pkg/script.js"));

/** The source of the data that each app serves. */
export const SHED = `
  const owner = { id: 1, name: "Ann" };
  export const later = (value) => new Promise((resolve) => setTimeout(resolve, 20, value));
  export const tools = ["Ladder", "Saw"].map((title, at) => ({ id: 11 + at, title, owner, bought: new Date(17e11) }));`;

/** Writes an app, runs `command build` in it, and gives its folder. */
export async function build(command, files) {
  const cwd = scratch({ "package.json": '{"type":"module"}', ...files });
  symlinkSync(MODULES, join(cwd, "node_modules"));
  const { code, stdout, stderr } = await execute(process.execPath, [join(MODULES, command), "build"], { cwd });
  assert.equal(code, 0, stdout + stderr);
  return cwd;
}

/** Starts Chromium, and gives a function that opens an app's first page with one call mocked. */
export async function visitor(origin) {
  const browser = await launchChromium();
  after(() => browser.close());
  return async (t, key, state) => {
    const page = await browser.newPage();
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.setDefaultTimeout(15_000);
    t.after(() => page.close().then(() => assert.deepEqual(errors, [])));
    await page.goto(mockLink(origin, [{ key: `rest:${key}`, state }]));
    await page.waitForFunction("globalThis.hydrated");
    return {
      page,
      click: (name) => page.getByText(name, { exact: true }).last().click(),
      shows: (text) => page.getByText(text).first().waitFor(),
      rows: () => page.locator("main li").allTextContents(),
    };
  };
}

/** Tests the page of tools, whose data comes from the call `key`. */
export function testTools(open, key) {
  for (const [state, length] of Object.entries({ empty: 0, one: 1, many: 50, long: 2 })) {
    it(`shows a page and its streamed promises under ${state}`, async (t) => {
      const { click, shows, rows } = await open(t, key, state);
      await click("Tools");
      await shows(`${length} loans`);
      const row = state === "long" ? /^(Ladder |Saw ){4,}2023 x\d+$/ : /^(Ladder|Saw) 2023 x3$/;
      assert.equal((await rows()).filter((text) => row.test(text)).length, length);
    });
  }

  it("opens a made-up row under its own id", async (t) => {
    const { page, click, shows } = await open(t, key, "many");
    await click("Tools");
    await click("Ladder");
    await shows(/Ladder is \d{7}/);
    await shows(`Ladder is ${page.url().match(/tools\/(\d+)/)[1]}`);
  });
}

/** Tests that with a call in a state, a click on a control shows a text. */
export function testClicks(open, cases) {
  for (const [key, state, control, text] of cases) {
    it(`shows ${state} for ${key}`, async (t) => {
      const { click, shows } = await open(t, key, state);
      await click(control);
      await shows(text);
    });
  }
}
