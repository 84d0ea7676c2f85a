// Builds the npm package: the wasm modules and their types into pkg-template/generated/, and then the shim into pkg/.
// scripts/build describes its arguments.
import { createHash } from "node:crypto";
import { cpSync, existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BUILDS, installPackages, installToolchain, main, output, run, step } from "./tools.mjs";

// Two lines of work of about the same length, since much of a module's build uses one core.
const LANES = [["server"], ["page", "flags", "overlay", "planner"]];
// The modules are kept beside Cargo's own builds, so that another checkout with the same inputs can share them.
const GENERATED = join(BUILDS, "generated");
const UNPACKER = "pkg-template/wasm/unpack.wat";
const SCRIPTS = ["build", "modules", "tools"].map((name) => `scripts/${name}.mjs`);
const WASM_INPUTS = [...SCRIPTS, "Cargo.lock", "Cargo.toml", "package-lock.json", UNPACKER, "src"];
// These hold the modules and their stamp.
const SHIM_INPUTS = ["package.json", "pkg-template", "tsconfig.json"];

const dev = process.argv.includes("--dev");
const named = LANES.flat().filter((name) => process.argv.includes(name));

function filesIn(path) {
  const entry = lstatSync(path);
  if (!entry.isDirectory()) return entry.isFile() ? [path] : [];
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesIn(join(path, name)));
}

/** Does `work`, unless an optimised build has filled `folder` from the same inputs. */
async function unlessFresh(folder, inputs, work) {
  const hash = createHash("sha256");
  for (const file of inputs.flatMap(filesIn)) hash.update(file).update(readFileSync(file));
  const [stamp, digest] = [join(folder, ".inputs"), hash.digest("hex")];
  if (!dev && existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;
  rmSync(stamp, { force: true });
  await work();
  if (!dev) writeFileSync(stamp, digest);
}

async function buildModules() {
  const { buildModule } = await import("./modules.mjs");
  const isWanted = (name) =>
    !dev || named.length === 0 || named.includes(name) || !existsSync(`${GENERATED}/${name}.js`);
  const lanes = LANES.map(async (lane) => {
    for (const name of lane.filter(isWanted)) await buildModule(name, GENERATED, dev);
  });
  await Promise.all([...lanes, assembleUnpacker()]);
  if (dev && named.length > 0 && existsSync(`${GENERATED}/types.ts`)) return;
  writeFileSync(`${GENERATED}/types.ts`, await output("cargo", ["run", "--quiet", "--package=maple-types"]));
}

async function bundleShim() {
  step("Bundling the shim");
  const { buildSync } = await import("esbuild");
  const options = { bundle: true, target: "es2020", minify: !dev, outdir: "pkg", logLevel: "warning" };
  rmSync("pkg", { recursive: true, force: true });
  // A file per source file, so that a host's bundler keeps and splits them as it would its own.
  const sources = readdirSync("pkg-template", { recursive: true }).filter((file) =>
    /(?<!\.d|^script)\.[jt]s$/.test(file),
  );
  buildSync({ ...options, bundle: false, format: "esm", entryPoints: sources.map((file) => `pkg-template/${file}`) });
  buildSync({ ...options, format: "iife", entryPoints: ["pkg-template/script.ts"] });
  if (!dev) await run("tsc", []);
}

async function assembleUnpacker() {
  const wasm = `${GENERATED}/unpack.wasm`;
  await run("wasm-as", [UNPACKER, "--output", wasm]);
  writeFileSync(`${GENERATED}/unpack.ts`, `export const unpacker = [${readFileSync(wasm).join()}];\n`);
}

main(async () => {
  await installToolchain();
  installPackages(".");
  mkdirSync(GENERATED, { recursive: true });
  await unlessFresh(GENERATED, WASM_INPUTS, buildModules);
  cpSync(GENERATED, "pkg-template/generated", { recursive: true });
  await unlessFresh("pkg", SHIM_INPUTS, bundleShim);
});
