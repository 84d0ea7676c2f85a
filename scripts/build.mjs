// Compiles each wasm module, inlines it beside its glue in pkg-template/generated/, and bundles the
// shim into pkg/. Run it through scripts/build, which provides the tools.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const MODULES = ["page", "overlay"];
const GENERATED = "pkg-template/generated";
const TARGET = "wasm32-unknown-unknown";

const dev = process.argv.includes("--dev");
const named = MODULES.filter((name) => process.argv.includes(name));

function run(command, ...args) {
  return execFileSync(command, args, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}

function compile(name) {
  console.error(`Building the ${name} module`);
  const profile = dev ? "quick" : "release";
  const out = `target/bindgen/${name}`;
  // A folder per module: they are one crate, so each would otherwise evict the other's build.
  const dir = `target/${name}`;
  run(
    "cargo",
    "rustc",
    "--lib",
    "--crate-type=cdylib",
    `--features=${name}`,
    `--target=${TARGET}`,
    `--profile=${profile}`,
    `--target-dir=${dir}`,
  );
  run(
    "wasm-bindgen",
    "--target=web",
    "--omit-default-module-path",
    `--out-dir=${out}`,
    "--out-name=glue",
    `${dir}/${TARGET}/${profile}/maple_mock.wasm`,
  );
  if (!dev)
    run("wasm-opt", "-O2", "--strip-debug", "--strip-producers", `${out}/glue_bg.wasm`, "-o", `${out}/glue_bg.wasm`);
  inline(name, out);
}

// The glue keeps its instance in module-level variables. Inside a function, each call gets its own:
// a trapped instance can be left behind whole, and importing the module touches no global.
function inline(name, out) {
  const glue = buildSync({
    stdin: { contents: 'export * from "./glue.js";', resolveDir: out },
    bundle: true,
    format: "iife",
    globalName: "glue",
    write: false,
  }).outputFiles[0].text;
  const bytes = readFileSync(`${out}/glue_bg.wasm`).toString("base64");
  writeFileSync(
    `${GENERATED}/${name}.js`,
    `export const bytes = "${bytes}";
export function instantiate(module) {\n${glue}\nglue.initSync({ module });\nreturn glue;\n}\n`,
  );
  cpSync(`${out}/glue.d.ts`, `${GENERATED}/${name}-glue.d.ts`);
  writeFileSync(
    `${GENERATED}/${name}.d.ts`,
    `export const bytes: string;
export type Exports = typeof import("./${name}-glue.js");
export function instantiate(module: WebAssembly.Module): Exports;\n`,
  );
}

function bundle() {
  console.error("Bundling the shim");
  const entries = (...names) => names.map((name) => `pkg-template/${name}.ts`).filter(existsSync);
  const options = { bundle: true, target: "es2020", minify: !dev, outdir: "pkg", logLevel: "warning" };
  rmSync("pkg", { recursive: true, force: true });
  buildSync({ ...options, format: "esm", splitting: true, entryPoints: entries("index", "install", "client", "off") });
  buildSync({ ...options, format: "iife", entryPoints: entries("script") });
  if (!dev) execFileSync("tsc", { stdio: "inherit" });
}

mkdirSync(GENERATED, { recursive: true });
for (const name of MODULES) {
  const wanted = named.length === 0 || named.includes(name) || !existsSync(`${GENERATED}/${name}.js`);
  if (wanted) compile(name);
}
if (!dev || named.length === 0) {
  const types = run("cargo", "run", "--quiet", "--features=types,page,overlay", "--bin=types");
  writeFileSync(`${GENERATED}/types.ts`, types);
}
bundle();
