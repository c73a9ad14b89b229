import type { LineReader } from "./lines.ts";
import { type LineHits, linesOf, markLine } from "./report.ts";

const BLOCK = /^(.+):(\d+)\.\d+,(\d+)\.\d+ \d+ (\d+)$/;

/** A block is expanded line by line, so a short record must not ask for any amount of work. */
const MAX_BLOCK_LINES = 100_000;

export function goProfileReader(): LineReader {
  const files = new Map<string, LineHits>();
  return {
    line(text) {
      // Profiles that were joined with `cat` repeat the header.
      if (/^mode: (set|count|atomic)$/.test(text)) return;
      const [, path, first, last, hits] = BLOCK.exec(text) ?? [];
      if (!path) throw new Error("expected FILE:LINE.COLUMN,LINE.COLUMN STATEMENTS HITS");
      const [start, end] = [Number(first), Number(last)];
      if (!Number.isSafeInteger(end) || end - start > MAX_BLOCK_LINES) {
        throw new Error(`a block is longer than the limit of ${MAX_BLOCK_LINES} lines`);
      }
      const lines = linesOf(files, path);
      for (let line = start; line <= end; line++) markLine(lines, line, Number(hits) > 0);
    },
    end: () => ({ format: "go", files, roots: [] }),
  };
}
