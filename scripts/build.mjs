// Compiles each wasm module, inlines it beside its glue in pkg-template/generated/, and bundles the
// shim into pkg/. Run it through scripts/build, which provides the tools.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { buildSync } from "esbuild";

const MODULES = ["page", "flags", "overlay", "planner", "server"];
const GENERATED = "pkg-template/generated";
const TARGET = "wasm32-unknown-unknown";

// The stack is halved, which makes every address above it a byte shorter; no path of the builder's is kept.
const RUSTC = ["-Clink-arg=-zstack-size=524288", `--remap-path-prefix=${homedir()}=~`];
// The lowest kilobyte is the far end of the stack. The two passes that are skipped remove repeats that gzip removes
// better, and it finds more of them when functions of like names lie together.
const FOR_GZIP = "--low-memory-unused --zero-filled-memory --skip-pass=merge-similar-functions --skip-pass=local-cse";
const BY_NAME = "--reorder-functions-by-name";

// Cargo offers the options of the next two only behind RUSTC_BOOTSTRAP.
// With its helpers inlined, the tokeniser keeps its place in a register and takes a quarter less time.
const fast = (profile, wasmOpt) => ({
  profile,
  cargo: [
    "-Zprofile-rustflags",
    `--config=profile.${profile}.package.jiter.rustflags=["-Cllvm-args=-inline-threshold=3000"]`,
  ],
  rustc: [],
  wasmOpt,
});
// Here std is compiled for size too, and a panic is a bare trap.
const SMALL = {
  profile: "release",
  cargo: ["-Zbuild-std=std,panic_abort", "-Zbuild-std-features=optimize_for_size"],
  rustc: ["-Zunstable-options", "-Cpanic=immediate-abort", "-Zinline-mir=no"],
  wasmOpt: `${FOR_GZIP} -Oz --flatten --rereloop -Oz -Oz --strip-target-features`,
};
const TUNING = { page: fast("page", `${FOR_GZIP} -Os ${BY_NAME}`), server: fast("server", "-O2") };

const dev = process.argv.includes("--dev");
const named = MODULES.filter((name) => process.argv.includes(name));

function run(command, ...args) {
  return execFileSync(command, args, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}

function compile(name) {
  console.error(`Building the ${name} module`);
  const tuning = TUNING[name] ?? SMALL;
  const profile = dev ? "quick" : tuning.profile;
  const out = `target/bindgen/${name}`;
  // The modules are one crate, so each evicts the other's build. That matters only to a quick one.
  const dir = `target/${dev ? name : tuning === SMALL ? "small" : "fast"}`;
  const cargo = `rustc --lib --crate-type=cdylib --features=${name} --target=${TARGET} --profile=${profile}`;
  execFileSync("cargo", [...cargo.split(" "), `--target-dir=${dir}`, ...(dev ? [] : tuning.cargo)], {
    stdio: ["ignore", 2, 2],
    env: {
      ...process.env,
      ...(dev ? {} : { RUSTC_BOOTSTRAP: "1", CARGO_ENCODED_RUSTFLAGS: [...RUSTC, ...tuning.rustc].join("\x1f") }),
    },
  });
  const built = `${dir}/${TARGET}/${profile}/maple_mock.wasm`;
  run("wasm-bindgen", "--target=web", "--omit-default-module-path", `--out-dir=${out}`, "--out-name=glue", built);
  if (!dev) optimise(out, tuning.wasmOpt);
  inline(name, out);
}

/** Runs wasm-opt, and numbers the imports in place of their hashes, which gzip can do nothing with. */
function optimise(out, passes) {
  const [wasm, glue] = [`${out}/glue_bg.wasm`, `${out}/glue.js`];
  run("wasm-opt", ...passes.split(" "), "--strip-debug", "--strip-producers", wasm, "-o", wasm);
  const names = [];
  for (const file of [wasm, glue]) {
    const numbered = readFileSync(file, "latin1").replace(/(__wbg_\w+?_)[0-9a-f]{16}/g, (name, stem) => {
      if (!names.includes(name)) names.push(name);
      return stem + String(names.indexOf(name)).padStart(16, "0");
    });
    writeFileSync(file, numbered, "latin1");
  }
}

/** What pkg-template/wasm.ts decodes: printable ASCII that is safe in any string literal or script element. */
function encode(bytes) {
  const counts = new Array(256).fill(0);
  for (const byte of bytes) counts[byte]++;
  const marks = [...new Array(125).keys()].filter(
    (code) => code >= 32 && !"\"'`$\\<".includes(String.fromCharCode(code)),
  );
  const codes = [0, 128, 256].flatMap((page) => marks.map((mark) => page + mark));
  const [table, spelling] = [new Array(384).fill(0), []];
  for (const [rank, byte] of [...counts.keys()].sort((a, b) => counts[b] - counts[a]).entries()) {
    table[codes[rank]] = byte;
    spelling[byte] = ["", "}", "~"][codes[rank] >> 7] + String.fromCharCode(codes[rank] & 127);
  }
  return [bytes.length, table, Array.from(bytes, (byte) => spelling[byte]).join("")];
}

/**
 * The glue as the body of a function that starts `module`. It keeps its instance in variables of its own, so each call
 * gets a fresh one: a trapped instance can be left behind whole, and importing the module touches no global.
 */
function glueBody(out) {
  const stdin = { contents: 'export * from "./glue.js";', resolveDir: out };
  const [glue, exported] = buildSync({ stdin, bundle: true, format: "esm", write: false }).outputFiles[0].text.split(
    /^export /m,
  );
  // V8 compiles a function in brackets as the file arrives, on another thread, and any other at its first call.
  const bracketed = glue
    .replace(/^function (\w+)(\(.*?^\})/gms, "var $1 = (function$2);")
    .replace(/^( {4}\w+: )(function\(.*?^ {4}\})/gms, "$1($2)")
    .replace(/(handleError\()(function\(.*?^ {6}\})/gms, "$1($2)");
  return `${bracketed}initSync({ module });\nreturn ${exported.replace(/(\w+) as (\w+)/g, "$2: $1")}`;
}

function inline(name, out) {
  const bytes = readFileSync(`${out}/glue_bg.wasm`);
  writeFileSync(
    `${GENERATED}/${name}.js`,
    `export const bytes = ${JSON.stringify(encode(bytes))};
export const instantiate = (function (module) {\n${glueBody(out)}});\n`,
  );
  cpSync(`${out}/glue.d.ts`, `${GENERATED}/${name}-glue.d.ts`);
  writeFileSync(
    `${GENERATED}/${name}.d.ts`,
    `export const bytes: import("../wasm.js").Inlined;
export type Exports = typeof import("./${name}-glue.js");
export function instantiate(module: WebAssembly.Module): Exports;\n`,
  );
}

function bundle() {
  console.error("Bundling the shim");
  const options = { bundle: true, target: "es2020", minify: !dev, outdir: "pkg", logLevel: "warning" };
  rmSync("pkg", { recursive: true, force: true });
  // A file per source file, so that a host's bundler keeps and splits them as it would its own.
  const sources = readdirSync("pkg-template", { recursive: true }).filter((file) =>
    /(?<!\.d|^script)\.[jt]s$/.test(file),
  );
  buildSync({ ...options, bundle: false, format: "esm", entryPoints: sources.map((file) => `pkg-template/${file}`) });
  buildSync({ ...options, format: "iife", entryPoints: ["pkg-template/script.ts"] });
  if (!dev) execFileSync("tsc", { stdio: "inherit" });
}

mkdirSync(GENERATED, { recursive: true });
const unpacker = execFileSync("wasm-as", ["pkg-template/unpack.wat", "--output=-"]);
writeFileSync(`${GENERATED}/unpack.ts`, `export const unpacker = [${unpacker.join()}];\n`);
for (const name of MODULES) {
  const wanted = named.length === 0 || named.includes(name) || !existsSync(`${GENERATED}/${name}.js`);
  if (wanted) compile(name);
}
if (!dev || named.length === 0) {
  const types = run("cargo", "run", "--quiet", "--features=types,page,flags,overlay,planner,server", "--bin=types");
  writeFileSync(`${GENERATED}/types.ts`, types);
}
bundle();
