import { LEAST_UPPER_BOUND, originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import { nameOf } from "../../paths.ts";

/** The line in the file of a function that spans these offsets of the text that ran, if it is the file's own. */
export type LineFinder = (start: number, end: number) => number | undefined;

/** What vitest and jest put before a module's first line, and what its source map knows nothing of. */
const WRAPPER = /^('use strict';async \([^)]*\)=>\{\{|\(\{"Object\.<anonymous>":function\([^)]*\)\{)/;
const INLINE_MAP = /\/\/# sourceMappingURL=data:application\/json;(?:charset=[\w-]+;)?base64,([\w+/=]+)/g;

function positionsIn(text: string, lineEnd: RegExp) {
  const starts = [0, ...[...text.matchAll(lineEnd)].map((match) => match.index + match[0].length)];
  return (offset: number) => {
    let [low, high] = [0, starts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - (starts[low] ?? 0) };
  };
}

/** Node's own type stripping replaces types with blanks, and may add a comment at the end. */
const isBlanked = (code: string, file: string) =>
  code.length >= file.length &&
  /^\s*(\/\/# sourceURL=.*)?\s*$/.test(code.slice(file.length)) &&
  file.split("").every((sign, index) => code[index] === sign || /[\s;)]/.test(code[index] ?? ""));

function throughMap(code: string, path: string): LineFinder | undefined {
  const encoded = [...code.matchAll(INLINE_MAP)].at(-1)?.[1];
  const map = encoded && new TraceMap(Buffer.from(encoded, "base64").toString());
  const isOwn = (source: string | null) =>
    nameOf(
      decodeURI(source ?? "")
        .replace(/\?.*/, "")
        .replaceAll("\\", "/"),
    ) === nameOf(path);
  if (!map || map.sources.length === 0 || !map.sources.every(isOwn)) return undefined;
  const positionOf = positionsIn(code, /\n/g);
  // The function's first token that has a place in the file. Some maps have only one for each line, or none for a head.
  return (start, end) => {
    const [first, last] = [positionOf(start), positionOf(end)];
    for (let line = first.line; line <= last.line; line++) {
      const column = line === first.line ? first.column : 0;
      const [from, to] = [column, last.column].map((at) =>
        originalPositionFor(map, { line, column: at, bias: LEAST_UPPER_BOUND }),
      );
      const isPastTheEnd = line === last.line && from?.line === to?.line && from?.column === to?.column;
      if (from?.line && !isPastTheEnd) return from.line;
    }
    return originalPositionFor(map, first).line ?? undefined;
  };
}

/** Maps the text that V8 ran to the file that it was made of. Undefined if that cannot be done. */
export function lineFinder(ran: string, fileText: string, path: string): LineFinder | undefined {
  const wrapper = WRAPPER.exec(ran)?.[0].length ?? 0;
  const code = ran.slice(wrapper);
  const file = code.startsWith("\uFEFF") ? fileText : fileText.replace(/^\uFEFF/, "");
  let find: LineFinder | undefined;
  if (code.startsWith(file) || isBlanked(code, file)) {
    const positionOf = positionsIn(file, /\n/g);
    find = (start) => positionOf(start).line;
  } else {
    try {
      find = throughMap(code, path);
    } catch {
      // The map is malformed.
    }
  }
  return find && ((start, end) => (start < wrapper ? undefined : find(start - wrapper, end - wrapper)));
}
