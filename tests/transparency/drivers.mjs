// Starts each browser. A driver opens an address, evaluates an expression, clicks at a point and presses keys.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { findProgram, launchChromium, serve } from "../support/index.mjs";

/** The part that Playwright and Puppeteer have in common. */
const driving = (browser, page) => ({
  open: (url) => page.goto(url),
  evaluate: (expression) => page.evaluate(expression),
  click: (x, y) => page.mouse.click(x, y),
  /** Holds the keys down in order, and then lets them go. */
  async press(...keys) {
    for (const key of keys) await page.keyboard.down(key);
    for (const key of keys.reverse()) await page.keyboard.up(key);
  },
  close: () => browser.close(),
});

const WEBDRIVER_KEYS = { Control: "\uE009", Alt: "\uE00A", Escape: "\uE00C" };

async function chromium() {
  const browser = await launchChromium();
  const page = await browser.newPage({ ignoreHTTPSErrors: true });
  return driving(browser, page);
}

async function firefox() {
  const { launch } = await import("puppeteer-core");
  const browser = await launch({
    browser: "firefox",
    executablePath: findProgram("FIREFOX", ["firefox-esr", "firefox"]),
    acceptInsecureCerts: true,
    networkEnabled: false,
    extraPrefsFirefox: {
      "app.normandy.enabled": false,
      "browser.region.network.url": "",
      "datareporting.healthreport.uploadEnabled": false,
      "datareporting.policy.dataSubmissionEnabled": false,
      "datareporting.usage.uploadEnabled": false,
      "dom.push.connection.enabled": false,
      "extensions.systemAddon.update.enabled": false,
      "media.gmp-manager.updateEnabled": false,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
      "network.dns.disabled": true,
      "network.proxy.type": 0,
      "network.trr.mode": 5,
      "toolkit.telemetry.enabled": false,
      "toolkit.telemetry.unified": false,
    },
  });
  const page = await browser.newPage();
  return driving(browser, page);
}

/** WebKitGTK needs a display: run under xvfb-run where there is none. */
async function webkit() {
  // The driver cannot report a port of its own choosing, so borrow one from the system.
  const borrowed = await serve();
  await borrowed.close();
  const driver = spawn(
    findProgram("WEBKIT_DRIVER", ["WebKitWebDriver"]),
    ["--host=127.0.0.1", `--port=${new URL(borrowed.origin).port}`],
    { stdio: "ignore" },
  );
  async function command(method, path, body) {
    const response = await fetch(borrowed.origin + path, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebKitWebDriver refused ${path}: ${value.message}`);
    return value;
  }
  while (driver.exitCode === null && !(await command("GET", "/status").catch(() => null))) await sleep(50);
  const capabilities = { alwaysMatch: { acceptInsecureCerts: true } };
  const { sessionId } = await command("POST", "/session", { capabilities }).catch((error) => {
    driver.kill();
    throw error;
  });
  const act = (type, actions) =>
    command("POST", `/session/${sessionId}/actions`, { actions: [{ type, id: type, actions }] });
  const strokes = (type, keys) => keys.map((key) => ({ type, value: WEBDRIVER_KEYS[key] ?? key }));
  return {
    open: (url) => command("POST", `/session/${sessionId}/url`, { url }),
    evaluate: (expression) =>
      command("POST", `/session/${sessionId}/execute/sync`, { script: `return ${expression}`, args: [] }),
    click: (x, y) =>
      act("pointer", [
        { type: "pointerMove", x, y },
        { type: "pointerDown", button: 0 },
        { type: "pointerUp", button: 0 },
      ]),
    press: (...keys) => act("key", [...strokes("keyDown", keys), ...strokes("keyUp", keys.reverse())]),
    async close() {
      await command("DELETE", `/session/${sessionId}`).finally(() => driver.kill());
      await once(driver, "exit");
    },
  };
}

export const drivers = { chromium, firefox, webkit };
