import { join } from "node:path";
import type { Harness } from "../languages/test.ts";
import { configOption, directProgram, packageProgram } from "./programs.ts";
import type { Runner } from "./runner.ts";
import { ALL, escapeRegExp, fileScopes, isEverything, pathArgument } from "./scopes.ts";

/** Node's option, which jest needs for ES modules. */
const VM_MODULES = "--experimental-vm-modules";

const command = (harness: Harness, program: string[]) => [
  ...(harness.flags?.includes(VM_MODULES) ? ["npx", "--no-install", `--node-options=${VM_MODULES}`, "jest"] : program),
  ...(harness.flags ?? []).filter((flag) => flag !== VM_MODULES),
  ...configOption(harness),
];

export const jest: Runner = {
  scopes: (test) => [ALL, ...fileScopes(test)],
  start: (harness) => command(harness, packageProgram("jest", harness)),
  filters(parts) {
    if (isEverything(parts)) return [[]];
    if (parts.every((part) => part.kind === "file")) {
      return [["--runTestsByPath", ...parts.map((part) => pathArgument(part.name))]];
    }
    return [["--", ...parts.map((part) => `/${escapeRegExp(part.name)}${part.kind === "file" ? "$" : "/"}`)]];
  },
  record: ({ harness, site, reports, asset, coverage, seed }) => ({
    start: [
      ...command(harness, directProgram("jest", harness, site)),
      "--reporters=default",
      `--reporters=${asset("jest-reporter.cjs", "junit.cjs")}`,
      "--watchAll=false",
      `--coverage=${coverage}`,
      ...(coverage ? ["--coverageReporters=json", `--coverageDirectory=${reports}`, "--coverageThreshold={}"] : []),
      ...(seed === undefined ? [] : ["--randomize", `--seed=${seed}`]),
    ],
    env: { RECORD_JUNIT: join(reports, "junit.xml") },
  }),
};
