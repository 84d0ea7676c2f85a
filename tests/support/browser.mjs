// The machine's own Chromium, able to reach loopback and nothing else.
import { chromium } from "playwright-core";
import { findQuickChromium, OFFLINE_FLAGS } from "./paths.mjs";

/** A Playwright `Browser`. */
export const launchChromium = (args = []) =>
  chromium.launch({ executablePath: findQuickChromium(), args: [...OFFLINE_FLAGS, ...args] });
