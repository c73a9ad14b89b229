import { buffer, json } from "node:stream/consumers";
import { z } from "zod";
import { valueFor } from "../collections.ts";
import type { Limits } from "../config/limits.ts";
import { TiaError } from "../errors.ts";
import { fileBytes, readReport } from "../reports/read.ts";
import { traceSetSchema } from "../selection/traces/schema.ts";
import type { TraceSet } from "../selection/traces/trace-set.ts";
import { decodeText } from "../text.ts";
import { inBatches } from "./batches.ts";
import {
  caseResultSchema,
  fileLinesSchema,
  type MappedReport,
  type Recording,
  type RunFacts,
  runFactsSchema,
} from "./recording.ts";
import { type ParsedReport, parseReport } from "./report-files.ts";
import { type Section, sectionsOf } from "./sections.ts";

/**
 * What a client uploads: one plain report, the sections that instructions gather, or a recording from the `tia`
 * command, which has named the tests itself.
 */
export interface Bundle {
  /** The checkout's `git status`. */
  status?: string;
  /** The headers of its diff from a base. */
  diff?: string;
  /** The reports of each run. */
  runs: ParsedReport[][];
  recording?: Recording;
  traces?: TraceSet;
}

const partSchema = z.object({
  digest: z.string(),
  results: z.array(caseResultSchema).default([]),
  coverage: z.array(fileLinesSchema).default([]),
});

/** Small enough that the server checks each part between its other calls. */
const FILES_IN_A_PART = 200;

const section = (label: string, value: unknown) => Buffer.from(`\0${label}\n${JSON.stringify(value)}`);

export async function writeBundle({ reports, ...facts }: Recording, traces?: TraceSet): Promise<Buffer> {
  const sections = [section("#facts", facts), ...(traces ? [section("#traces", traces)] : [])];
  for (const { digest, results, coverage } of new Map(reports.map((report) => [report.digest, report])).values()) {
    sections.push(section("#part", { digest }));
    for await (const some of inBatches(results)) sections.push(section("#part", { digest, results: some }));
    for await (const some of inBatches(coverage, FILES_IN_A_PART))
      sections.push(section("#part", { digest, coverage: some }));
  }
  return Buffer.concat(sections);
}

/** Each report is checked first, so that a fault is named by its file. */
export async function bundleOfFiles(files: readonly string[], limits: Limits): Promise<Buffer> {
  const sections = [];
  for (const file of files) {
    const bytes = await buffer(fileBytes(file, limits.uploadBytes));
    await readReport([bytes], file, limits);
    sections.push(Buffer.from("\0\n"), bytes);
  }
  return Buffer.concat(sections);
}

async function readJson<Value>({ bytes }: Section, schema: z.ZodType<Value>): Promise<Value> {
  const parsed = schema.safeParse(await json(bytes).catch(() => undefined));
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const cause = `${issue?.path.join(".") || "it is cut short"}: ${issue?.message}`;
  throw new TiaError(
    "invalid_report",
    `The uploaded recording cannot be read (${cause}). Use the server's version of tia.`,
  );
}

/** `reruns` keeps a run with an unreadable report as a run with none. `headers` stops at the first report. */
export async function readBundle(
  stream: AsyncIterable<Uint8Array>,
  limits: Limits,
  mode?: "reruns" | "headers",
): Promise<Bundle> {
  const bundle: Bundle = { runs: [] };
  const mapped = new Map<string, MappedReport>();
  const unreadable = new Set<ParsedReport[]>();
  let facts: RunFacts | undefined;
  let count = 0;
  for await (const section of sectionsOf(stream)) {
    const { label, bytes } = section;
    if (label === "#git") bundle.status = decodeText(await buffer(bytes));
    else if (label === "#diff") bundle.diff = decodeText(await buffer(bytes));
    else if (mode === "headers") break;
    else if (label === "#traces") bundle.traces = await readJson(section, traceSetSchema);
    else if (label === "#run") bundle.runs.push([]);
    else if (label === "#facts") facts = await readJson(section, runFactsSchema);
    else if (label === "#part") {
      const { digest, results, coverage } = await readJson(section, partSchema);
      const report = valueFor(mapped, digest, () => ({ digest, results: [], coverage: [] }));
      for (const result of results) report.results.push(result);
      for (const file of coverage) report.coverage.push(file);
    } else {
      const run = bundle.runs.at(-1) ?? [];
      if (bundle.runs.length === 0) bundle.runs.push(run);
      try {
        run.push(await parseReport(bytes, `Report ${++count} of the upload`, label, limits));
      } catch (error) {
        if (mode !== "reruns" || !(error instanceof TiaError)) throw error;
        unreadable.add(run);
      }
    }
  }
  return {
    ...bundle,
    runs: bundle.runs.map((run) => (unreadable.has(run) ? [] : run)),
    recording: facts && { ...facts, reports: [...mapped.values()] },
  };
}
