import { JSONParser, TokenType } from "@streamparser/json";
import { z } from "zod";
import { messageOf } from "../errors.ts";
import { type LineHits, linesOf, Malformed, markLine, type ReportParser } from "./report.ts";

const lineNumbers = z.array(z.int());
const statementMap = z.record(z.string(), z.object({ start: z.object({ line: z.int() }) }));
const hitCounts = z.record(z.string(), z.number().nullable());

const ISTANBUL_FIELDS = ["$.*.statementMap", "$.*.s"];
const COVERAGE_PY_FIELDS = ["$.files.*.executed_lines", "$.files.*.missing_lines"];

/** Reads istanbul's coverage-final.json and coverage.py's JSON, keeping only the fields above. */
export function jsonParser(maxDepth: number): ReportParser {
  const parser = new JSONParser({ paths: [...ISTANBUL_FIELDS, ...COVERAGE_PY_FIELDS], keepStack: false });
  const files = new Map<string, LineHits>();
  let format: "istanbul" | "coveragepy" | undefined;
  let entry: { path?: string; statements?: z.infer<typeof statementMap>; hits?: z.infer<typeof hitCounts> } = {};
  let depth = 0;
  let line = 1;

  parser.onToken = ({ token }) => {
    if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) depth--;
    else if ((token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) && ++depth > maxDepth) {
      throw new Error(`values nest deeper than the limit of ${maxDepth}`);
    }
  };
  parser.onValue = ({ key, value, stack }) => {
    const path = String(stack.at(-1)?.key);
    const read = <T>(schema: z.ZodType<T>): T => {
      const { data } = schema.safeParse(value);
      if (!data) throw new Error(`the field ${key} of ${path} is not coverage data`);
      return data;
    };
    const lines = linesOf(files, path);
    if (key === "executed_lines" || key === "missing_lines") {
      format = "coveragepy";
      for (const number of read(lineNumbers)) markLine(lines, number, key === "executed_lines");
      return;
    }
    if (entry.path !== path) entry = { path };
    if (key === "s") entry.hits = read(hitCounts);
    else entry.statements = read(statementMap);
    if (!entry.hits || !entry.statements) return;
    format = "istanbul";
    for (const [id, { start }] of Object.entries(entry.statements))
      markLine(lines, start.line, (entry.hits[id] ?? 0) > 0);
  };

  return {
    write(text) {
      try {
        // The parser counts no lines.
        for (const piece of text.split(/(?<=\n)/)) {
          parser.write(piece);
          if (piece.endsWith("\n")) line++;
        }
      } catch (error) {
        throw new Malformed(messageOf(error).replace(/ (at chunk position|in state) .*/, ""), line);
      }
    },
    end() {
      if (!parser.isEnded) throw new Malformed("its JSON does not end, so it was cut short", line);
      if (!format) throw new Malformed("it is neither istanbul's coverage-final.json nor coverage.py's JSON", 1);
      return { format, files, roots: [] };
    },
  };
}
