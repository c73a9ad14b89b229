import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { DEFAULT_LIMITS, type Limits, limitExceeded } from "../config/limits.ts";
import { codeOf, TiaError } from "../errors.ts";
import { coberturaReader } from "./cobertura.ts";
import { goEventsReader } from "./go-events.ts";
import { goProfileReader } from "./go-profile.ts";
import { jacocoReader } from "./jacoco.ts";
import { jsonParser } from "./json.ts";
import { junitReader } from "./junit.ts";
import { lcovReader } from "./lcov.ts";
import { lineParser } from "./lines.ts";
import { Malformed, type Report, type ReportParser } from "./report.ts";
import { xmlParser } from "./xml.ts";

export type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

type ReportLimits = Pick<Limits, "uploadBytes" | "nestingDepth">;

const XML_ROOTS = new Map([
  ["testsuites", junitReader],
  ["testsuite", junitReader],
  ["coverage", coberturaReader],
  ["report", jacocoReader],
]);

/** Each format, by how its text starts. */
const FORMATS: [RegExp, (maxDepth: number) => ReportParser][] = [
  [/^</, (maxDepth) => xmlParser(XML_ROOTS, maxDepth)],
  [/^(\{"(Time|Action|ImportPath)"|FAIL\s)/, () => lineParser(goEventsReader())],
  [/^\{/, jsonParser],
  [/^mode:/, () => lineParser(goProfileReader())],
  [/^(TN:|SF:|#)/, () => lineParser(lcovReader())],
];
const LONGEST_START = '{"ImportPath"'.length;

const KNOWN_FORMATS =
  "JUnit XML, go test -json, lcov, Cobertura, JaCoCo, a Go profile, or istanbul's or coverage.py's JSON";

function parserFor(start: string, maxDepth: number): ReportParser {
  const create = FORMATS.find(([pattern]) => pattern.test(start))?.[1];
  if (start === "") throw new Malformed("it is empty", 1);
  if (start.slice(0, LONGEST_START).includes("\0")) throw new Malformed("it is not UTF-8 text", 1);
  if (!create) throw new Malformed(`it is not ${KNOWN_FORMATS}`, 1);
  const parser = create(maxDepth);
  parser.write(start);
  return parser;
}

/** Reads a test or coverage report of any known format as it streams in. `name` is for messages. */
export async function readReport(
  bytes: Bytes,
  name: string,
  { uploadBytes, nestingDepth }: ReportLimits = DEFAULT_LIMITS,
): Promise<Report> {
  const decoder = new TextDecoder();
  let parser: ReportParser | undefined;
  let start = "";
  let blankLines = 0;
  let size = 0;
  try {
    for await (const chunk of bytes) {
      size += chunk.length;
      if (size > uploadBytes) throw tooLarge(name, uploadBytes);
      const text = decoder.decode(chunk, { stream: true });
      if (parser) parser.write(text);
      else {
        if (start === "") blankLines += text.slice(0, text.length - text.trimStart().length).split("\n").length - 1;
        start = (start + text).trimStart();
        if (start.length >= LONGEST_START) parser = parserFor(start, nestingDepth);
      }
    }
    return (parser ?? parserFor(start, nestingDepth)).end();
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    throw new TiaError("invalid_report", `${name}, line ${error.line + blankLines}: ${error.message}.`);
  }
}

const tooLarge = (name: string, maxBytes: number) =>
  limitExceeded(`The report ${name} has too many bytes`, "uploadBytes", maxBytes);

/** A file's bytes, with a clear error for a path that is no readable file. */
export async function* fileBytes(path: string, maxBytes: number): AsyncGenerator<Uint8Array> {
  try {
    if ((await stat(path)).size > maxBytes) throw tooLarge(path, maxBytes);
    yield* createReadStream(path);
  } catch (error) {
    if (error instanceof TiaError) throw error;
    const cause = codeOf(error) === "ENOENT" ? "does not exist" : `cannot be read (${codeOf(error)})`;
    throw new TiaError("invalid_report", `The report ${path} ${cause}.`, { cause: error });
  }
}

export const readReportFile = (path: string, uploadBytes = DEFAULT_LIMITS.uploadBytes): Promise<Report> =>
  readReport(fileBytes(path, uploadBytes), path, { ...DEFAULT_LIMITS, uploadBytes });
