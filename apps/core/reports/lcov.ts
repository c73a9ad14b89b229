import type { LineReader } from "./lines.ts";
import { type LineHits, linesOf, markLine } from "./report.ts";

const LINE_RECORD = /^DA:(\d+),(-?[\d.e+]+)(,|$)/;
const OTHER_RECORD = /^([A-Z]+:|#)/;

export function lcovReader(): LineReader {
  const files = new Map<string, LineHits>();
  let lines: LineHits | undefined;
  return {
    line(text) {
      if (text.startsWith("DA:")) {
        const [, line, hits] = LINE_RECORD.exec(text) ?? [];
        if (!lines || !line) throw new Error("expected DA:LINE,HITS after SF:PATH");
        markLine(lines, Number(line), Number(hits) > 0);
      } else if (text.startsWith("SF:")) lines = linesOf(files, text.slice("SF:".length));
      else if (text === "end_of_record") lines = undefined;
      else if (!OTHER_RECORD.test(text)) throw new Error("this is not an lcov record");
    },
    end() {
      if (lines) throw new Error("its last file has no end_of_record, so it was cut short");
      if (files.size === 0) throw new Error("it names no file, as lcov does with SF:PATH");
      return { format: "lcov", files, roots: [] };
    },
  };
}
