import { z } from "zod";
import { OUTCOMES } from "../reports/report.ts";

// A recording is what one call adds to the history. `tia run` and `tia record` also send it to a server in this form.

const count = z
  .int()
  .min(0)
  .max(2 ** 31 - 1);
const shortText = z.string().regex(/^\P{Cc}{1,255}$/u, "write at most 255 characters on one line");
export const commitSchema = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/, "give the commit's full SHA");

export const caseResultSchema = z.object({
  /** The test's id in the history. */
  id: z.string(),
  /** Its name in a selection. */
  test: z.string(),
  file: z.string().optional(),
  /** False where `file` is the report's own path. */
  found: z.boolean(),
  outcome: z.enum(OUTCOMES),
  seconds: z.number().min(0),
  retries: count,
  message: z.string().optional(),
  /** Whether the selection from `checkedBase` holds it. */
  selected: z.boolean().optional(),
});

export const fileLinesSchema = z.object({
  path: z.string(),
  /** False where `path` is the report's own, since no file of the repository matched it. */
  found: z.boolean(),
  covered: z.array(z.int()),
  uncovered: z.array(z.int()),
});

export const runFactsSchema = z.object({
  commit: commitSchema,
  branch: shortText.optional(),
  dirty: z.boolean(),
  runKey: shortText.optional(),
  job: z.object({ name: shortText, id: shortText }).optional(),
  /** The wall time, where TIA ran the tests itself. */
  seconds: z.number().min(0).optional(),
  /** Which tests were asked to run. Reports alone do not say. */
  scope: z.enum(["all", "some", "unknown"]),
  testFileCount: count,
  /** The commit from which the selection was made that the run is compared with. */
  checkedBase: commitSchema.optional(),
  fileChanges: z.array(z.object({ path: z.string(), added: count, deleted: count })),
});

export type CaseResult = z.infer<typeof caseResultSchema>;
export type FileLines = z.infer<typeof fileLinesSchema>;
export type RunFacts = z.infer<typeof runFactsSchema>;

/** One report, with its tests and files named as in the repository. */
export interface MappedReport {
  /** Equal for a report that is sent twice. */
  digest: string;
  results: CaseResult[];
  coverage: FileLines[];
}

export interface Recording extends RunFacts {
  reports: MappedReport[];
}
