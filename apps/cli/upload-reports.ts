import { z } from "zod";
import { resolveCommit } from "../core/git/checkout.ts";
import { projectOf } from "../core/history/survey.ts";
import { bundleReports, testInstructions } from "../core/runners/instructions.ts";
import { runSteps, tryStep } from "../core/steps/run.ts";
import { seedsFor, withReplays } from "../core/tools/flaky-answer.ts";
import { flakyRequestSchema } from "../core/tools/flaky-fields.ts";
import { recordingInput } from "../core/tools/history-fields.ts";
import { type Checkout, testsAt } from "../core/tools/local-tests.ts";
import { localOptions } from "./local-selection.ts";
import type { Terminal } from "./terminal.ts";

const recordingRequest = z.object({ ...recordingInput, base_ref: z.string().optional() });

/** Runs the tests that a history tool is asked about, or gathers its reports, as the server's instructions would. */
export function planReports(tool: string, args: Record<string, unknown>, checkout: Checkout, terminal: Terminal) {
  const { report_paths, test_path, base_ref } = recordingRequest.parse(args);
  const seeds = tool === "detect_flaky_tests" ? withReplays(seedsFor(flakyRequestSchema.parse(args))) : [undefined];
  const client = { checkout: checkout.folder, clientOs: process.platform, diffFrom: base_ref };

  async function send(upload: (file: string) => Promise<void>): Promise<void> {
    const options = await localOptions(checkout.root, terminal);
    async function testPlan() {
      const tested = { directory: checkout.root, base: await resolveCommit(checkout.root, "HEAD") };
      const { allTests, testCommand: custom } = await projectOf(tested, options);
      const tests = testsAt(allTests, test_path, checkout);
      return testInstructions({ tests, allTests, custom, coverage: tool === "analyze_coverage" }, { ...client, seeds });
    }
    const plan = report_paths ? bundleReports(report_paths, client) : await testPlan();
    try {
      const timeoutMs = seeds.length * options.limits.testRunSeconds * 1000;
      await runSteps(plan.steps, { env: terminal.env, timeoutMs, onOutput: terminal.err });
      await upload(plan.bundle);
    } finally {
      await tryStep(plan.cleanUp);
    }
  }
  // The server has to know the order in which the tests will run.
  return { pinned: { ...args, seed: seeds[0] }, send };
}
