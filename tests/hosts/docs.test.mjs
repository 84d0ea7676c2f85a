// Every sample in the docs holds up: code compiles, recipes parse, states give what is shown, commands and links exist.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import ts from "typescript";
import { parseRecipe } from "../../pkg/index.js";
import { withMockFetch } from "../../pkg/server.js";
import { fromRoot } from "../support/index.mjs";

const manifest = JSON.parse(readFileSync(fromRoot("package.json"), "utf8"));
const pages = ["README.md", "CONTRIBUTING.md", ...readdirSync(fromRoot("docs")).map((name) => `docs/${name}`)]
  .filter((name) => name.endsWith(".md"))
  .map((name) => ({ name, text: readFileSync(fromRoot(name), "utf8") }));

const fences = pages.flatMap(({ name, text }) =>
  [...text.matchAll(/^( *)```(\w*)\n(.*?)^\1```$/gms)].map(({ 2: language, 3: code, index }) => ({
    place: `${name}:${text.slice(0, index).split("\n").length}`,
    language,
    code,
  })),
);

function samples(languages) {
  const found = fences.filter(({ language }) => languages.includes(language));
  assert.notDeepEqual(found, []);
  return found;
}

test("code compiles against the package and the libraries that it names", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "maple-docs-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const files = samples(["ts", "tsx", "js", "jsx"]).map(({ place, language, code }) => {
    const file = join(folder, `${place.replace(/\W/g, "-")}.${language}`);
    writeFileSync(file, code);
    return file;
  });
  // What a sample imports from its own app may be anything.
  files.push(join(folder, "app.d.ts"));
  const declared = [
    '"@/*";',
    '"*.json";',
    '"cloudflare:workers";',
    '"next/headers" { function headers(): Promise<Headers> }',
  ];
  writeFileSync(files.at(-1), declared.map((module) => `declare module ${module}\n`).join(""));
  const own = Object.entries(manifest.exports).map(([path, to]) => [
    join(manifest.name, path),
    [fromRoot(to.types ?? to)],
  ]);
  const installs = ["tests/hosts", "tests", "."].map((at) => fromRoot(at, "node_modules"));
  const program = ts.createProgram(
    files,
    {
      strict: true,
      noImplicitAny: false,
      checkJs: true,
      skipLibCheck: true,
      noEmit: true,
      jsx: ts.JsxEmit.Preserve,
      target: ts.ScriptTarget.ESNext,
      module: ts.ModuleKind.Preserve,
      moduleDetection: ts.ModuleDetectionKind.Force,
      typeRoots: [fromRoot("node_modules/@types")],
      types: ["node", "react"],
      paths: Object.fromEntries(own),
    },
    hostFindingIn(installs),
  );
  const problems = ts.getPreEmitDiagnostics(program).filter(({ file }) => !file || files.includes(file.fileName));
  const told = problems.map(
    ({ file, messageText }) =>
      `${file?.fileName.slice(folder.length + 1)}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`,
  );
  assert.deepEqual(told, []);
});

/** Resolves a package from the first of several node_modules that has it, by its `exports`. */
function hostFindingIn(installs) {
  const host = ts.createCompilerHost({});
  host.resolveModuleNameLiterals = (literals, from, _, options) =>
    literals.map(({ text }) => {
      const places = [
        from,
        ...(text.startsWith(".") ? [] : installs.map((folder) => join(dirname(folder), "index.ts"))),
      ];
      const found = places.map((place) => ts.resolveModuleName(text, place, options, host));
      return found.find(({ resolvedModule }) => resolvedModule) ?? found[0];
    });
  return host;
}

test("JSON parses, and a recipe is valid", () => {
  for (const { place, code } of samples(["json"])) {
    assert.doesNotThrow(() => {
      const value = JSON.parse(code);
      if (value.version && value.calls) parseRecipe(value);
    }, place);
  }
});

test("each state gives the answer that is shown for it", async () => {
  for (const { place, code } of samples(["text"])) {
    const [[given, body], ...shown] = [...code.matchAll(/^(\w+) +(.*)/gm)].map((line) => line.slice(1));
    assert.notDeepEqual(shown, [], place);
    const init = given === "request" ? { method: "POST", headers: { "content-type": "application/json" }, body } : {};
    const real = async () => new Response(body, { headers: { "content-type": "application/json" } });
    for (const [state, answer] of shown) {
      const recipe = { version: 3, calls: [{ key: `rest:${init.method ?? "GET"} /t`, state }] };
      const mocked = await withMockFetch(real, { preview: true, recipe })("http://127.0.0.1/t", init);
      const pattern = answer.replace(/[[\]{}.?]/g, "\\$&").replaceAll("…", ".*");
      assert.match(await mocked.text(), new RegExp(`^${pattern}$`), place);
    }
  }
});

test("no sample is in a language that goes unchecked", () => {
  const languages = new Set(fences.map(({ language }) => language));
  assert.deepEqual([...languages].sort(), ["js", "json", "jsx", "sh", "text", "ts", "tsx", "yaml"]);
});

test("the command has every subcommand and option that a sample gives it", () => {
  for (const { place, code } of samples(["sh", "yaml"])) {
    for (const [, path, rest] of code
      .replaceAll("\\\n", " ")
      .matchAll(/\bmaple((?: mock)? [a-z]+(?: resolve| approve| withdraw)?)([^#|\n]*)/g)) {
      const help = execFileSync(process.execPath, [fromRoot("pkg/maple.js"), ...path.trim().split(" "), "--help"]);
      for (const option of rest.match(/ --[a-z-]+/g) ?? []) assert.ok(help.includes(option), `${place}:${option}`);
    }
  }
});

test("links between the pages lead somewhere", () => {
  const slug = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  const broken = pages.flatMap(({ name, text }) =>
    [...text.matchAll(/\]\((?!http)([^)#\s]*)(?:#([^)]*))?\)/g)].flatMap(([link, path, anchor]) => {
      const file = path ? fromRoot(dirname(name), path) : fromRoot(name);
      const has = (anchor) =>
        [...readFileSync(file, "utf8").matchAll(/^#+ (.*)/gm)].some(([, heading]) => slug(heading) === anchor);
      return existsSync(file) && (!anchor || has(anchor)) ? [] : [`${name}: ${link}`];
    }),
  );
  assert.deepEqual(broken, []);
});
