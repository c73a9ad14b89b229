import { z } from "zod";
import { configReader, parseConfig } from "../../config/config-file.ts";

/** As people write paths: with backslashes, or from `./` or `/`. */
const normalised = (path: string) => path.replaceAll("\\", "/").replace(/^(!?)\.?\//, "$1");

/** Far above any real glob; a much longer one makes the matcher throw. */
const LONGEST_PATTERN = 1000;

const pattern = z.string().min(1, "empty; write a path or a glob").max(LONGEST_PATTERN).transform(normalised);
const patterns = z.array(pattern).default([]);
const names = z.array(z.string()).optional();

const rule = z.strictObject({
  id: z.string().min(1),
  name: z.string().optional(),
  description: z.string().optional(),
  riskLevel: z
    .string()
    .toLowerCase()
    .pipe(z.enum(["high", "medium", "low"]))
    .default("medium"),
  filePatterns: z.array(pattern).min(1, "empty; add the files that this rule watches"),
  testPaths: patterns,
  appliesTo: z.strictObject({ names, modules: names, repoTypes: names, platforms: names }).optional(),
});

const rulesFile = z.strictObject({
  $schema: z.string().optional(),
  rules: z.array(rule).default([]),
  autoInfer: z
    .strictObject({
      enabled: z.boolean().default(true),
      sourceToTestMapping: z.record(z.string(), z.string()).default({}),
    })
    .transform(({ enabled, sourceToTestMapping }) => ({
      enabled,
      mapping: Object.entries(sourceToTestMapping).map(([from, to]) => ({
        from: normalised(from),
        to: normalised(to),
      })),
    }))
    .optional(),
  alwaysRun: patterns,
  ignore: patterns,
  testPatterns: patterns,
  testCommand: z
    .strictObject({
      argv: z.array(z.string()).min(1, "empty; write the program and its arguments"),
      cwd: z.string().transform(normalised).optional(),
      reports: z.array(pattern).optional(),
      coverage: z.array(pattern).optional(),
    })
    .optional(),
});

export type RulesFile = z.output<typeof rulesFile>;

export const parseRules = (text: string, fileName: string): RulesFile => parseConfig(text, fileName, rulesFile);

export const rulesReader = (path: string, report: (message: string) => void) => configReader(path, rulesFile, report);
