// Finds and starts the build's tools, and installs those that are missing. It needs only Node, on any system.
import { execFile, execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

export const BUILDS = process.env.CARGO_TARGET_DIR || "target";
export const TARGET = "wasm32-unknown-unknown";

// wasm-bindgen's command must be the same version as its crate. It is kept outside the checkout
// because it takes minutes to compile.
const BINDGEN = /^name = "wasm-bindgen"\s+version = "(.+)"/m.exec(readFileSync("Cargo.lock", "utf8"))[1];
const BINDGEN_ROOT = join(
  process.env.XDG_CACHE_HOME || join(homedir(), ".cache"),
  "maple-mock",
  `wasm-bindgen-${BINDGEN}`,
);

// Windows cannot start npm's own shims without a shell, so Node is given the scripts behind them.
const TOOLS = {
  tsc: [process.execPath, "node_modules/typescript/bin/tsc"],
  "wasm-as": [process.execPath, "node_modules/binaryen/bin/wasm-as"],
  "wasm-opt": [process.execPath, "node_modules/binaryen/bin/wasm-opt"],
  "wasm-bindgen": [join(BINDGEN_ROOT, "bin", "wasm-bindgen")],
};

/** Progress goes to stderr, since npm reads a `prepare` script's stdout as its own. */
export const step = (text) => console.error(`==> ${text}`);

/** Runs a tool to its end, with all that it prints on stderr. */
export async function run(tool, args, env = {}) {
  const [file, ...first] = TOOLS[tool] ?? [tool];
  const child = spawn(file, [...first, ...args], { stdio: ["ignore", 2, 2], env: { ...process.env, ...env } });
  const [code] = await once(child, "exit");
  if (code !== 0) throw new Error(`${tool} failed`);
}

/** What a tool prints. */
export async function output(tool, args) {
  const [file, ...first] = TOOLS[tool] ?? [tool];
  return (await promisify(execFile)(file, [...first, ...args])).stdout;
}

const works = (tool) =>
  output(tool, ["--version"]).then(
    () => true,
    () => false,
  );

async function addToRust(kind, name, folder) {
  if (existsSync(folder)) return;
  if (!(await works("rustup"))) {
    throw new Error(`this Rust has no ${name} ${kind}. Install it the way you installed Rust.`);
  }
  step(`Adding the ${name} ${kind} to Rust`);
  await run("rustup", [kind, "add", name]);
}

export async function installToolchain() {
  if (!(await works("cargo"))) throw new Error("Rust is not installed. See https://rustup.rs");
  const rustlib = join((await output("rustc", ["--print", "sysroot"])).trim(), "lib", "rustlib");
  await addToRust("target", TARGET, join(rustlib, TARGET));
  if (await works("wasm-bindgen")) return;
  step(`Compiling wasm-bindgen ${BINDGEN} into ${BINDGEN_ROOT} (once, a few minutes)`);
  // Unoptimised, it compiles several times sooner and is still quick on modules of this size.
  const args = ["install", "wasm-bindgen-cli", "--version", BINDGEN, "--locked", "--debug", "--root", BINDGEN_ROOT];
  await run("cargo", args, { CARGO_PROFILE_DEV_DEBUG: "false" });
}

/** Installs a folder's npm packages, unless that was done since its lock file changed. */
export function installPackages(folder) {
  const changed = (file) => statSync(join(folder, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (changed("package-lock.json") <= changed("node_modules/.package-lock.json")) return;
  step(`Installing the npm packages of ${folder}/package.json`);
  // Under `prepare`, the outer command's --global, --dry-run and --omit arrive through the environment.
  execSync("npm ci --ignore-scripts --include=dev --no-global --no-dry-run --loglevel=error", {
    cwd: folder,
    stdio: ["ignore", 2, 2],
  });
}

/** Ends the script with one line if `work` fails, since the tool has already said why. */
export function main(work) {
  work().catch((error) => {
    console.error(`error: ${error.message}`);
    process.exitCode = 1;
  });
}
