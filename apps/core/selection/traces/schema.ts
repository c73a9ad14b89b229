import { z } from "zod";
import type { Runs, TraceSet } from "./trace-set.ts";

const runs = z.array(z.int().min(0));
const lengthOf = (lengths: Runs) => lengths.reduce((sum, length) => sum + length, 0);

/** For a set that comes over the network. */
export const traceSetSchema: z.ZodType<TraceSet> = z
  .object({
    names: z.array(z.string()),
    traces: z.array(
      z.object({
        file: z.string(),
        platform: z.string(),
        recordedAt: z.number(),
        passed: z.boolean(),
        skipped: z.array(z.string()),
        executed: runs,
        unseen: runs,
        reached: runs,
        reachedHash: z.number(),
        fingerprint: z.number(),
      }),
    ),
  })
  .refine(
    ({ names, traces }) =>
      traces.every(({ executed, unseen, reached }) =>
        [executed, unseen, reached].every((set) => lengthOf(set) <= names.length),
      ),
    "a trace refers to a declaration that the set does not name",
  );
