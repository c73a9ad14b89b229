import { z } from "zod";
import { storedPageInput, testRunInput, testRunOutput } from "./history-fields.ts";

const verdict = z.enum(["passed", "failed"]);

/** Runners take a seed as a signed 32-bit number, and each run adds one to it. */
export const MAX_SEED = 2_000_000_000;

export const flakyRequestSchema = z.object({
  ...testRunInput,
  runs: z
    .int()
    .min(0)
    .default(5)
    .describe("How often to run the tests. Default 5, at most 200. With 0, only the recorded history is judged."),
  order: z
    .enum(["fixed", "random"])
    .optional()
    .describe("fixed or random. Default: fixed, or random if seed is given."),
  seed: z
    .int()
    .min(1)
    .max(MAX_SEED)
    .optional()
    .describe(`The first run's random order, from 1 to ${MAX_SEED}. Each later run adds 1. Default: a new one.`),
  ...storedPageInput,
});

export const flakyCheckSchema = z.object({
  repo_id: z.string(),
  runs_requested: z.number(),
  runs_completed: z.number(),
  total_tests_observed: z.number(),
  flaky_test_count: z.number(),
  run_failures: z
    .array(z.object({ run: z.number(), seed: z.number().optional(), message: z.string() }))
    .describe("The runs that gave no report."),
  flaky_tests: z.array(
    z.object({
      node_id: z.string(),
      file_path: z.string().optional(),
      runs_observed: z.number(),
      inconsistency_count: z.number(),
      flakiness_rate: z.number(),
      outcomes: z.array(verdict).describe("Oldest first."),
      majority_outcome: verdict,
      error_message: z.string().optional(),
      seed: z.number().optional().describe("Call with this seed and runs 1 for the order in which it failed."),
      order_dependent: z.boolean().optional().describe("Whether the order decides its outcome."),
      evidence: z.array(z.string()).optional().describe("From history: same_commit, retry or rerun."),
      last_seen_at: z.string().optional(),
    }),
  ),
  failing_tests: z.array(z.string()).optional().describe("These failed in every run, so they are broken, not flaky."),
  seed: z.number().optional().describe("That of the first run."),
  caveat: z.string().describe("What it is worth that a test is not listed."),
  report_id: z.number().optional(),
  ...testRunOutput,
});

export type FlakyRequest = z.output<typeof flakyRequestSchema>;
export type FlakyCheck = z.output<typeof flakyCheckSchema>;
