import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { jobResult } from "../jobs/job-records.ts";
import { defineTool } from "./tool.ts";

const POLL_MS = 200;

export const getJob = defineTool({
  name: "get_job",
  title: "Get a job's result",
  description:
    'Use it after a call answers status "running". It gives that call\'s own result, or status "running" with ' +
    "its progress, and then you call it again. Only the key that started a job sees it. Jobs are kept for a day.",
  scope: "any",
  annotations: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false },
  input: z.object({
    job_id: z.string().describe('From the answer whose status was "running".'),
    wait_seconds: z.number().min(0).max(30).default(10).describe("How long to wait for the end, 0 to 30. Default: 10."),
  }),
  output: z.looseObject({}),
  async run({ job_id, wait_seconds }, { store, caller, signal }) {
    for (const deadline = Date.now() + wait_seconds * 1000; ; await sleep(POLL_MS, undefined, { signal })) {
      const result = await jobResult(await store(), job_id, caller);
      if (result.status !== "running" || Date.now() >= deadline) return result;
    }
  },
});
