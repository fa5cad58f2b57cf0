import { defineConfig } from "@playwright/test";
import { findChromium } from "./tests/support/browsers.js";

export default defineConfig({
  testDir: "tests",
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  // Generous, so that a busy machine is slow and not red.
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: {
    launchOptions: { executablePath: findChromium() },
    viewport: { width: 1100, height: 700 },
    contextOptions: { reducedMotion: "reduce" },
  },
});
