// Passes a server's real answers to Rust, which writes what they renew back to the session's file.
/// <reference types="node" />
import type { Cookie, Request } from "playwright-core";
import { run } from "../wasm/server.js";
import { machine } from "../server/machine.js";

/** A request as Rust takes it. */
export const plainRequest = (request: Request) => ({
  kind: request.resourceType(),
  method: request.method(),
  url: request.url(),
  headers: Object.entries(request.headers()),
  body: request.postDataBuffer(),
});

export class Session {
  /** The file's cookies, once a server has renewed any. */
  cookies?: Cookie[];
  /** Settles when all that has been heard is written. */
  written: Promise<unknown> = Promise.resolve();

  constructor(private readonly path?: string) {}

  get isKept(): boolean {
    return this.path !== undefined;
  }

  hear(request: Request, headers: { name: string; value: string }[], body: Uint8Array = new Uint8Array()): void {
    const { path } = this;
    const set = headers.filter(({ name }) => name.toLowerCase() === "set-cookie").map(({ value }) => value);
    if (!path || (request.method() === "GET" && set.length === 0)) return;
    this.written = this.written
      .then(() =>
        run<Cookie[] | undefined>((server) => server.renewSession(machine, path, plainRequest(request), body, set)),
      )
      .then(
        (cookies) => (this.cookies = cookies ?? this.cookies),
        ({ message }) => console.error(message),
      );
  }
}
