// The second panel, on a page with OpenFeature's own SDK and a session call.
import assert from "node:assert/strict";
import { test } from "node:test";
import { apps } from "../support/app.mjs";
import { bundle } from "../support/index.mjs";
import { assertAccessible, banner, box, button, field, openBox, reloading, ROUTE, routed, shown } from "./desk.mjs";

const open = apps();
const script = await bundle(`
  import "@maple-kit/mock/install";
  import { withMockFlags } from "@maple-kit/mock/openfeature";
  import { InMemoryProvider, OpenFeature } from "@openfeature/web-sdk";
  const real = { "new-nav": false, "page-size": 20, greeting: "Hi", limits: { seats: 5 } };
  for (let at = 0; at < 496; at++) real["extra-" + at] = false;
  const flag = ([key, value]) => [key, { variants: { value }, defaultVariant: "value", disabled: false }];
  const provider = new InMemoryProvider(Object.fromEntries(Object.entries(real).map(flag)));
  const methods = { boolean: "getBooleanValue", number: "getNumberValue", string: "getStringValue", object: "getObjectValue" };
  globalThis.flags = OpenFeature.setProviderAndWait(withMockFlags(provider)).then(() =>
    Object.fromEntries(Object.entries(real).map(([key, value]) => [key, OpenFeature.getClient()[methods[typeof value]](key, value)])));
`);
const api = { "/api/session": { role: "owner", permissions: ["roast:delete"] } };
const identity = {
  call: "rest:GET /api/session",
  role: { path: "role", values: ["owner", "barista"] },
  permissions: { path: "permissions", values: ["roast:delete", "audit:read"] },
};

const group = (page, name) => box(page).getByRole("group", { name, exact: true });
const chosen = (page, name) => group(page, name).getByRole("button", { pressed: true });
const choose = (page, name, value) => group(page, name).getByRole("button", { name: value }).click();

test("flags start on their real values, and are switched, typed and found among 500", async (t) => {
  const { page } = await open(t, { script });
  await page.evaluate("flags");
  await openBox(page);
  await button(page, "Flags · 500").click();
  assert.equal(await chosen(page, "new-nav").textContent(), "Off");
  const typed = (name) => box(page).getByRole("textbox", { name, exact: true });
  assert.equal(await typed("limits").inputValue(), '{"seats":5}');
  await choose(page, "new-nav", "On");
  await typed("page-size").fill("1e");
  await shown(box(page), "Must be a number.");
  await assertAccessible(page, "maple-mock");
  await typed("page-size").pressSequentially("2");
  await typed("greeting").fill("42");
  await typed("limits").fill('{"seats":0}');
  await choose(page, "extra-0", "On");
  await choose(page, "extra-0", "On");

  await button(page.locator("#flags"), "Search all").click();
  await page.keyboard.type("EXTRA-495");
  await choose(page, "extra-495", "On");
  await reloading(page, () => button(page, "Apply").click());
  const flags = await page.evaluate("flags");
  assert.deepEqual(
    ["new-nav", "page-size", "greeting", "limits", "extra-0", "extra-495"].map((key) => flags[key]),
    [true, 100, "42", { seats: 0 }, false, true],
  );
  await shown(banner(page), "5 flags set.");
  await button(page, "Edit").click();
  await shown(box(page), "Really 20");
});

test("a sentence sets the role and a flag, and the banner counts the writes that still went through", async (t) => {
  const { page, call } = await open(t, { script, api, options: JSON.stringify({ identity }) });
  await call("/api/session");
  await openBox(page);
  assert.equal(await chosen(page, "Role").textContent(), "owner");
  await field(page).fill("as a barista with the new nav on");
  await chosen(page, "Role").getByText("barista").waitFor();
  assert.equal(await chosen(page, "new-nav").textContent(), "On");
  await button(page, "Permissions · 2").click();
  assert.equal(await chosen(page, "audit:read").textContent(), "Taken away");
  await choose(page, "roast:delete", "Taken away");
  await reloading(page, () => button(page, "Apply").click());

  assert.deepEqual((await call("/api/session")).body, { role: "barista", permissions: [] });
  await shown(banner(page), "Showing as barista, without roast:delete. The server still acts as you.");
  await call("/api/roasts", { method: "POST" });
  await shown(banner(page), "1 write reached the server as you.");
  await button(page, "Edit").click();
  await group(page, "Role").locator("[data-real]", { hasText: "owner" }).waitFor();
});

test("an identity that the server renders says that it reloads, and does so at once", async (t) => {
  const rules = { read: () => ({ role: "owner" }), roles: ["owner", "barista"] };
  const { page } = await open(t, { api: routed({ mock: { identity: rules } }), options: ROUTE });
  await openBox(page);
  await shown(box(page), "reloads the page");
  assert.equal(await chosen(page, "Role").textContent(), "owner");
  await reloading(page, () => choose(page, "Role", "barista"));
  await shown(banner(page), "Showing as barista. The server still acts as you.");
});

test("a flag that only the server read is tagged, and offers on and off", async (t) => {
  const flagged = (_, response) => response.writeHead(200, { "x-maple-flags": "launch-week" }).end("{}");
  const { page, call } = await open(t, { api: flagged });
  await call("/api/home");
  await openBox(page);
  await button(page, "Flags · 1").click();
  await shown(box(page).getByRole("listitem").filter({ hasText: "launch-week" }), "server");
  assert.deepEqual(await group(page, "launch-week").getByRole("button", { pressed: false }).allTextContents(), [
    "On",
    "Off",
  ]);
});
