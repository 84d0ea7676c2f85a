// What playwright.test.mjs has Playwright Test run.
import { test } from "@playwright/test";
import { sweepTests } from "../../pkg/playwright.js";

sweepTests(test, { urls: ["/sound", "/broken"], states: ["empty", "one"] });
