import { z } from "zod";
import { commitSchema, fileLinesSchema } from "../history/recording.ts";

// What the `tia` command needs of the history to select, order and record tests in its own checkout.

const briefingRequestSchema = z.object({
  /** Asks for the traces, unless they have this version. */
  traces_version: z.string().optional(),
  /** Asks for the order of `tests`, and the usual durations. */
  order: z.object({ tests: z.array(z.string()), changed_files: z.array(z.string()) }).optional(),
  /** Asks for these files' lines in the commit's newest run that has coverage. */
  coverage: z.object({ commit: commitSchema, dirty: z.boolean(), paths: z.array(z.string()) }).optional(),
});

export const briefingSchema = z.object({
  /** The traits that rules can apply to. */
  repository: z.object({
    name: z.string(),
    module: z.string().optional(),
    repoType: z.string().optional(),
    platform: z.string().optional(),
  }),
  commits: z.array(z.object({ sha: commitSchema, full: z.boolean(), branch: z.string().nullable() })),
  flaky: z.array(z.object({ id: z.string(), test: z.string() })),
  coverage: z.array(fileLinesSchema).optional(),
  /** `data` is a gzipped trace set, in base64. */
  traces: z.object({ version: z.string(), data: z.string() }).optional(),
  order: z
    .object({
      /** Indexes into the tests that were asked for. */
      positions: z.array(z.number()),
      seconds: z.number(),
      seconds_of_all: z.number(),
    })
    .optional(),
});

export type BriefingRequest = z.infer<typeof briefingRequestSchema>;
export type Briefing = z.infer<typeof briefingSchema>;

const forTheCommand = "For the tia command, in place of the results.";
export const briefingInput = { briefing: briefingRequestSchema.optional().describe(forTheCommand) };
export const briefingOutput = { briefing: z.looseObject({}).optional().describe(forTheCommand) };
