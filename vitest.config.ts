import { defineConfig } from "vitest/config";

const SYSTEM_TESTS = "test/system/**/*.test.ts";
const shared = { setupFiles: ["test/support/environment.ts"], testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    globalSetup: ["test/support/build.ts"],
    // Much of the time goes to waiting for git and for runners.
    maxWorkers: "100%",
    projects: [
      {
        test: {
          ...shared,
          name: "main",
          include: ["apps/**/*.test.ts", "test/**/*.test.ts"],
          exclude: [SYSTEM_TESTS, "test/fixtures/**"],
        },
      },
      // Needs PostgreSQL, a browser, an agent or another toolchain; `.ci/run` installs them.
      { test: { ...shared, name: "system", include: [SYSTEM_TESTS], testTimeout: 300_000 } },
    ],
    coverage: {
      include: ["apps/**/*.ts"],
      exclude: ["apps/core/store/generated/**"],
      reporter: ["text-summary", "lcovonly"],
      thresholds: { statements: 80, branches: 80, functions: 80, lines: 80 },
    },
  },
});
