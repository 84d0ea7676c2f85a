// The programs that `scripts/setup hosts` installs, and a way to keep one running.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";

export * from "../server/support.mjs";

export const installed = (path) => join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "maple-mock", path);

/** Loopback ports that were all free a moment ago, for a program that cannot be given port 0. */
export async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

/** Starts a server, waits until `isReady` says so, and gives a function that ends it. */
export async function start(program, args, options, isReady) {
  const child = spawn(program, args, options);
  const stop = () => child.kill("SIGKILL");
  process.on("exit", stop);
  let log = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (log += text));
  for (let tries = 0; !(await isReady().catch(() => false)); tries++) {
    if (child.exitCode !== null || tries === 1200) throw (stop(), new Error(`${program} did not start:\n${log}`));
    await setTimeout(100);
  }
  return stop;
}
