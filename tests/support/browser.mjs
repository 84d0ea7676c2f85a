// The machine's own Chromium, able to reach loopback and nothing else.
import { chromium } from "playwright-core";
import { findChromium } from "./paths.mjs";

/** A Playwright `Browser`. Playwright itself turns off background networking, sync and component updates. */
export const launchChromium = (args = []) =>
  chromium.launch({
    executablePath: findChromium(),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
      ...args,
    ],
  });
