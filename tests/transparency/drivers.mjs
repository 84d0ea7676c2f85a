// Starts each browser. The page reports to its own server, so a driver only has to open an address.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { findProgram, launchChromium, serve } from "../support/index.mjs";

async function chromium() {
  const browser = await launchChromium();
  const page = await browser.newPage({ ignoreHTTPSErrors: true });
  return { open: (url) => page.goto(url), close: () => browser.close() };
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
  return { open: (url) => page.goto(url), close: () => browser.close() };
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
  return {
    open: (url) => command("POST", `/session/${sessionId}/url`, { url }),
    async close() {
      await command("DELETE", `/session/${sessionId}`).finally(() => driver.kill());
      await once(driver, "exit");
    },
  };
}

export const drivers = { chromium, firefox, webkit };
