import type { RunnerName } from "../languages/test.ts";
import { django } from "./django.ts";
import { go } from "./go.ts";
import { gradle } from "./gradle.ts";
import { jest } from "./jest.ts";
import { maven } from "./maven.ts";
import { mocha } from "./mocha.ts";
import { nodeTest } from "./node-test.ts";
import { playwright } from "./playwright.ts";
import { pytest } from "./pytest.ts";
import type { Runner } from "./runner.ts";
import { script } from "./script.ts";
import { vitest } from "./vitest.ts";

export const RUNNERS: Record<RunnerName, Runner | undefined> = {
  vitest,
  jest,
  mocha,
  "node:test": nodeTest,
  playwright,
  pytest,
  django,
  go,
  gradle,
  maven,
  script,
  unknown: undefined,
};
