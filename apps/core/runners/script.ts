import type { Harness } from "../languages/test.ts";
import { cannotShuffle, type Runner } from "./runner.ts";
import { ALL, fromRoot, isEverything, pathArgument } from "./scopes.ts";

const start = ({ launcher = "npm" }: Harness) => [launcher, "run", "test"];

/** A runner that is known only as the package's `test` script. It is given the files as arguments. */
export const script: Runner = {
  scopes: (test) => [ALL, { kind: "file", name: fromRoot(test.harness, test.file) }],
  start,
  filters(parts, { harness: { launcher = "npm" } }) {
    if (isEverything(parts)) return [[]];
    return [[...(launcher === "npm" ? ["--"] : []), ...parts.map((part) => pathArgument(part.name))]];
  },
  record: (job) => ({
    start: start(job.harness),
    inPlace: ["junit.xml", "reports/junit*.xml", "test-results/*.xml", ...(job.coverage ? ["coverage/lcov.info"] : [])],
    reportIsOptional: true,
    notes: cannotShuffle(job, "The test script"),
  }),
};
