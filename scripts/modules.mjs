// Compiles a wasm module, and inlines it beside its glue.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { buildSync } from "esbuild";
import { BUILDS, output, run, step, TARGET } from "./tools.mjs";

// No path of the builder's is kept.
const RUSTFLAGS = `--remap-path-prefix=${homedir()}=~`;
// The lowest kilobyte is the far end of the stack. The two passes that are skipped remove repeats that gzip removes
// better, and it finds more of them when functions of like names lie together.
const FOR_GZIP = "--low-memory-unused --zero-filled-memory --skip-pass=merge-similar-functions --skip-pass=local-cse";
const BY_NAME = "--reorder-functions-by-name";

// Lets the tokeniser be inlined where a body is indexed. It does not affect the crates that are compiled for size.
const INLINING = "-Cllvm-args=-inlinehint-threshold=1000";

// Half the usual stack makes every address above it a byte shorter. The server's parsers recurse deeply.
const [SMALL_STACK, LARGE_STACK] = [512 * 1024, 2048 * 1024];
const SMALL = {
  stack: SMALL_STACK,
  profile: "release",
  wasmOpt: `${FOR_GZIP} -Oz --flatten --rereloop -Oz -Oz --strip-target-features`,
};
const TUNING = {
  page: { stack: SMALL_STACK, profile: "release", rustc: [INLINING], wasmOpt: `${FOR_GZIP} -O3 ${BY_NAME}` },
  server: { stack: LARGE_STACK, profile: "server", wasmOpt: "-O2" },
};

/** Writes the module's files into the folder `into`. With `dev`, it is unoptimised and quick to build. */
export async function buildModule(name, into, dev) {
  step(`Building the ${name} module`);
  const tuning = TUNING[name] ?? SMALL;
  const profile = dev ? "quick" : tuning.profile;
  const out = resolve(BUILDS, "bindgen", name);
  const cargo = `rustc --package=maple-${name} --crate-type=cdylib --target=${TARGET} --profile=${profile}`;
  const stack = `-Clink-arg=-zstack-size=${tuning.stack}`;
  await run("cargo", [...cargo.split(" "), "--", stack, ...(tuning.rustc ?? [])], {
    CARGO_ENCODED_RUSTFLAGS: RUSTFLAGS,
  });
  const built = resolve(BUILDS, TARGET, profile, `maple_${name}.wasm`);
  await run("wasm-bindgen", [
    "--target=web",
    "--omit-default-module-path",
    `--out-dir=${out}`,
    "--out-name=glue",
    built,
  ]);
  inline(name, out, into, dev ? { imports: [], exports: [] } : await optimise(`${out}/glue_bg.wasm`, tuning.wasmOpt));
}

/** Runs wasm-opt. It shortens the names of imports and exports, whose hashes gzip cannot, and lists the new ones. */
async function optimise(wasm, passes) {
  const options = `${passes} --strip-debug --strip-producers --minify-imports-and-exports-and-modules`;
  return JSON.parse(await output("wasm-opt", [...options.split(" "), wasm, "-o", wasm]));
}

/** What pkg-template/wasm/inlined.ts decodes: printable ASCII that is safe in any string literal or script element. */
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
function glueBody(out, imports) {
  // wasm-opt names every module of imports "a".
  const shortNames = Object.fromEntries(
    imports.flatMap(([from, long, short]) => [
      [from, "a"],
      [long, short],
    ]),
  );
  const { outputFiles } = buildSync({
    stdin: { contents: 'export * from "./glue.js";', resolveDir: out },
    bundle: true,
    format: "iife",
    globalName: "glue",
    define: { "WebAssembly.Instance": "Instance" },
    mangleProps: new RegExp(`^(${Object.keys(shortNames).join("|")})$`),
    mangleQuoted: true,
    mangleCache: shortNames,
    write: false,
  });
  return `${outputFiles[0].text}glue.initSync({ module });\nreturn glue;\n`;
}

/** Writes a `Generated` of pkg-template/wasm/restart.ts. */
function inline(name, out, into, { imports, exports }) {
  writeFileSync(
    `${into}/${name}.js`,
    `export const bytes = ${JSON.stringify(encode(readFileSync(`${out}/glue_bg.wasm`)))};
export const longNames = ${JSON.stringify(Object.fromEntries(exports.map(([long, short]) => [short, long])))};
export const instantiate = (function (module, Instance) {\n${glueBody(out, imports)}});\n`,
  );
  cpSync(`${out}/glue.d.ts`, `${into}/${name}-glue.d.ts`);
  writeFileSync(
    `${into}/${name}.d.ts`,
    `export type Exports = typeof import("./${name}-glue.js");
type Generated = import("../wasm/restart.js").Generated<Exports>;
export const bytes: Generated["bytes"], longNames: Generated["longNames"], instantiate: Generated["instantiate"];\n`,
  );
}
