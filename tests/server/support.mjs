// What the server's tests share: scratch folders, apps that depend on the package, and a listener.
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fromRoot } from "../support/paths.mjs";

export const SHOP = fromRoot("tests/backend/documents/shop.yaml");
export const RECIPE = { version: 2, calls: [{ key: "rest:GET /api/v1/orders", state: "empty" }] };

const folders = [];
process.on("exit", () => folders.forEach((folder) => fs.rmSync(folder, { recursive: true, force: true })));

/** A new folder with these files, by path. */
export function scratch(files = {}) {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "host-")));
  folders.push(folder);
  for (const [path, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
    fs.writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** Copies the built package into an app's node_modules. */
export function addPackage(folder) {
  for (const part of ["package.json", "pkg"]) {
    fs.cpSync(fromRoot(part), join(folder, "node_modules/@maple-kit/mock", part), { recursive: true });
  }
}

/** An app with these files, the package, and links to `packages`, each a path from the checkout. */
export function app(files, packages = []) {
  const folder = scratch({ "package.json": '{"type":"module"}', ...files });
  addPackage(folder);
  for (const path of packages) {
    fs.symlinkSync(fromRoot(path), join(folder, path.slice(path.indexOf("node_modules/"))));
  }
  return folder;
}

/** Runs a program to its end. */
export async function execute(program, args, { input = "", ...options } = {}) {
  const child = spawn(program, args, options);
  child.stdin.on("error", () => {}).end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  return { code, stdout, stderr };
}

export const maple = (args, options) => execute(process.execPath, [fromRoot("pkg/maple.js"), ...args], options);

/** Serves a node:http listener until the test ends, and gives its origin. */
export async function listen(t, listener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Stores a recipe on the route at `origin`, and gives what its id then loads. */
export async function roundTrip(origin, send = fetch) {
  const url = `${origin}/api/maple/mock/recipes`;
  const headers = { "content-type": "application/json" };
  const { id } = await (await send(url, { method: "POST", headers, body: JSON.stringify(RECIPE) })).json();
  return (await send(`${url}/${id}`)).json();
}

/** Asks a route for one call's shape. */
export async function shapeOf(route, key) {
  const response = await route(new Request(`http://127.0.0.1/api/maple/mock/schema?key=${encodeURIComponent(key)}`));
  const { shapes, error } = await response.json();
  return error ?? shapes[key];
}

/** The files under `folder` that mention the package, or the text `secret` from a schema. */
export function traces(folder, secret, skip = () => false) {
  const files = fs.readdirSync(folder, { recursive: true }).filter((file) => !skip(file));
  const pattern = new RegExp(`maple[- ]?(mock|kit)|api/maple|${secret}`, "i");
  const isTraced = (path) => fs.lstatSync(path).isFile() && pattern.test(fs.readFileSync(path, "latin1"));
  return files.filter((file) => isTraced(join(folder, file)));
}

/** The header with which a browser sends a recipe. */
export const cookieOf = (recipe) => ({
  cookie: `maple-mock=${Buffer.from(JSON.stringify(recipe)).toString("base64url")}`,
});

/** What a server's markup tells the page. */
export function accountsIn(html) {
  const marks = { quot: '"', lt: "<", gt: ">", amp: "&", "#x27": "'" };
  const found = [...html.matchAll(/<template data-maple-server="([^"]*)"/g)];
  return found.map(([, value]) => JSON.parse(value.replace(/&([^;]+);/g, (_, name) => marks[name])));
}
