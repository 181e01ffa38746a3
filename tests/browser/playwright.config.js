import { defineConfig } from "@playwright/test";
import { launchOptions } from "../../scripts/site.mjs";

export default defineConfig({
  outputDir: "results",
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 30_000 },
  fullyParallel: true,
  workers: 2,
  forbidOnly: true,
  use: { launchOptions, viewport: { width: 1440, height: 900 }, locale: "en-GB", serviceWorkers: "block" },
});
