import { defineConfig } from "@playwright/test";
import { findChromium } from "./e2e/support/chromium";

export default defineConfig({
  forbidOnly: true,
  reporter: "list",
  globalSetup: "./e2e/support/startDevnet.ts",
  // The browser tests share one development network and its wallets.
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 60_000 },
  use: {
    launchOptions: { executablePath: findChromium() },
    locale: "en-US",
    actionTimeout: 60_000,
    screenshot: "only-on-failure",
  },
  projects: [
    { name: "unit", testDir: "src" },
    { name: "browser", testDir: "e2e" },
  ],
});
