// Compiles a wasm module, and inlines it beside its glue.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { buildSync } from "esbuild";
import { run, step, TARGET } from "./tools.mjs";

const BUILDS = process.env.CARGO_TARGET_DIR || "target";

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

/** Writes the module's files into the folder `into`. With `dev`, it is unoptimised and quick to build. */
export async function buildModule(name, into, dev) {
  step(`Building the ${name} module`);
  const tuning = TUNING[name] ?? SMALL;
  const profile = dev ? "quick" : tuning.profile;
  const out = resolve(BUILDS, "bindgen", name);
  // The modules are one crate, so in one folder each evicts the other's build, and waits for its lock.
  const dir = resolve(BUILDS, !dev && tuning === SMALL ? "small" : name);
  const cargo = `rustc --lib --crate-type=cdylib --features=${name} --target=${TARGET} --profile=${profile}`;
  const env = { RUSTC_BOOTSTRAP: "1", CARGO_ENCODED_RUSTFLAGS: [...RUSTC, ...tuning.rustc].join("\x1f") };
  await run("cargo", [...cargo.split(" "), `--target-dir=${dir}`, ...(dev ? [] : tuning.cargo)], dev ? {} : env);
  const built = resolve(dir, TARGET, profile, "maple_mock.wasm");
  await run("wasm-bindgen", [
    "--target=web",
    "--omit-default-module-path",
    `--out-dir=${out}`,
    "--out-name=glue",
    built,
  ]);
  if (!dev) await optimise(out, tuning.wasmOpt);
  inline(name, out, into);
}

/** Runs wasm-opt, and numbers the imports in place of their hashes, which gzip can do nothing with. */
async function optimise(out, passes) {
  const [wasm, glue] = [`${out}/glue_bg.wasm`, `${out}/glue.js`];
  await run("wasm-opt", [...passes.split(" "), "--strip-debug", "--strip-producers", wasm, "-o", wasm]);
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

function inline(name, out, into) {
  const bytes = readFileSync(`${out}/glue_bg.wasm`);
  writeFileSync(
    `${into}/${name}.js`,
    `export const bytes = ${JSON.stringify(encode(bytes))};
export const instantiate = (function (module) {\n${glueBody(out)}});\n`,
  );
  cpSync(`${out}/glue.d.ts`, `${into}/${name}-glue.d.ts`);
  writeFileSync(
    `${into}/${name}.d.ts`,
    `export const bytes: import("../wasm.js").Inlined;
export type Exports = typeof import("./${name}-glue.js");
export function instantiate(module: WebAssembly.Module): Exports;\n`,
  );
}
