// The `maple` command. tests/hosts runs `mock schema` with the real generator.
import assert from "node:assert/strict";
import { it } from "node:test";
import { fileRecipes } from "../../pkg/local.js";
import { createRoute, toNodeHandler } from "../../pkg/route.js";
import { mockLink } from "../support/link.mjs";
import { listen, maple, RECIPE, scratch } from "./support.mjs";

const PAGE = "https://preview.test/orders?tab=2#top";
const [JSON_LINE, LINK] = [`${JSON.stringify(RECIPE)}\n`, mockLink(PAGE, RECIPE)];
const link = (args, options) => maple(["mock", "link", ...args], options);

it("turns a recipe into a link, from a file, an argument or a pipe", async () => {
  const pretty = JSON.stringify(RECIPE, null, 2);
  const cwd = scratch({ "r.json": pretty, "windows.json": Buffer.from(`\ufeff${pretty}\r\n`, "utf16le") });
  for (const args of [["r.json"], ["windows.json"], [pretty], ["-"], []]) {
    assert.deepEqual(await link([...args, `--url=${PAGE}`], { cwd, input: pretty }), {
      code: 0,
      stdout: `${LINK}\n`,
      stderr: "",
    });
  }
});

it("turns a link, long or short, into its recipe", async (t) => {
  const recipes = fileRecipes({ root: scratch() });
  const origin = await listen(t, toNodeHandler(createRoute({ recipes, mock: { preview: true } })));
  const id = await recipes.put(RECIPE, { expiresAt: new Date(Date.now() + 60_000) });
  for (const args of [[LINK], [], [`${origin}/orders?maple-mock-id=${id}`]]) {
    assert.equal((await link(args, { input: `<${LINK}>\n` })).stdout, JSON_LINE);
  }
  assert.match((await link([`${origin}/?maple-mock-id=${"0".repeat(32)}`])).stderr, /answered 404.*may have expired/);
});

it("warns of a link that is long, or for another route", async () => {
  const { code, stderr } = await link([
    JSON.stringify({ ...RECIPE, route: "/users", request: "x".repeat(1600) }),
    "--url",
    PAGE,
  ]);
  assert.equal(code, 0);
  assert.match(stderr, /may be too long[^]*only on \/users/);
});

it("has help for every command", async () => {
  for (const command of [[], ["mock"], ["mock", "link"], ["mock", "schema"]]) {
    const { code, stdout } = await maple([...command, "--help"]);
    assert.deepEqual([code, stdout.includes(["Usage: maple", ...command].join(" "))], [0, true]);
  }
});

it("exits with 2 for wrong arguments and 1 for a failure, and names the fix", async () => {
  const project = (version) =>
    scratch({ "router.ts": "", "node_modules/typescript/package.json": JSON.stringify({ version }) });
  for (const [args, code, message, cwd = scratch({ "router.ts": "" })] of [
    ["mock", 2, /Usage: maple mock/],
    ["mock lnk", 2, /similar subcommand exists: 'link'/],
    ["mock link --url preview.test", 2, /whole address/],
    ["mock schema", 2, /<ROUTER>/],
    ["mock link absent.json", 1, /there is no file absent\.json/],
    ["mock link", 1, /standard input cannot be read: the recipe is empty/],
    ['mock link {"version":2,"calls":[{"key":"trpc:a","state":"emty"}]}', 1, /calls\.0\.state/],
    [`mock link ${PAGE}`, 1, /no maple-mock parameter/],
    ["mock schema absent.ts", 1, /there is no file absent\.ts/],
    ["mock schema router.ts", 1, /TypeScript is not installed here\. Run: npm install/],
    ["mock schema router.ts", 1, /has 7\.0\.0-dev\.1\. Run: npm install .* typescript@5/, project("7.0.0-dev.1")],
    ["mock schema router.ts", 1, /has 5\.6\.3/, project("5.6.3")],
    ["mock schema router.ts", 1, /@trpc\/openapi is not installed/, project("5.10.0")],
  ]) {
    const ended = await maple(args.split(" "), { cwd });
    assert.deepEqual([ended.code, ended.stdout], [code, ""], args);
    assert.match(ended.stderr, message);
  }
});
