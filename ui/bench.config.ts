import { defineConfig } from "@playwright/test";
import tests from "./playwright.config";

/** `make bench-views`. It has the tests' network and browser, and runs none of the tests. */
export default defineConfig({
  ...tests,
  timeout: 3_600_000,
  projects: [{ name: "bench", testDir: "bench", testMatch: "*.bench.ts" }],
});
