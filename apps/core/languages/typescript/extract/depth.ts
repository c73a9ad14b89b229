/**
 * The parser is native code, and ends the process when its stack overflows. In a worker's 4 MB that takes some 2,500
 * brackets, or twice as many tokens that each open a level.
 */
const MOST_DEPTH = 4000;
const BRACKET_DEPTH = 3;

const isWordCode = (code: number) =>
  (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || (code >= 48 && code <= 57) || code === 95 || code > 127;

/** Where a comment or a one-line string that starts at `start` ends, or `start` if there is none. */
function endOfText(text: string, start: number): number {
  const opener = text[start];
  if (opener === "/") {
    const closer = text[start + 1] === "/" ? "\n" : text[start + 1] === "*" ? "*/" : undefined;
    const end = closer ? text.indexOf(closer, start + 2) : start;
    return end < 0 ? text.length : closer === "\n" ? end - 1 : closer ? end + 1 : start;
  }
  for (let index = start + 1; index < text.length && text[index] !== "\n"; index++) {
    if (text[index] === opener) return index;
    if (text[index] === "\\") index++;
  }
  return start;
}

/** Judges by the tokens since each open bracket, comma or statement, of which any may open a level. */
export function mayBeTooDeep(text: string): boolean {
  if (text.length * BRACKET_DEPTH <= MOST_DEPTH) return false;
  const outer: number[] = [];
  let floor = 0;
  let depth = 0;
  let mayEndStatement = false;
  let startsLine = false;
  for (let index = 0; index < text.length && depth <= MOST_DEPTH; index++) {
    const code = text.charCodeAt(index);
    const char = text[index];
    if (code <= 32) {
      startsLine ||= char === "\n";
      continue;
    }
    if (isWordCode(code)) {
      if (startsLine && mayEndStatement) depth = floor;
      // Each `else if` is inside the one before.
      if (char === "e" && text.startsWith("else", index)) floor += 2;
      while (isWordCode(text.charCodeAt(index + 1))) index++;
      depth++;
      mayEndStatement = true;
    } else if (char === "(" || char === "[" || char === "{") {
      outer.push(floor, depth);
      floor = depth += BRACKET_DEPTH;
      mayEndStatement = false;
    } else if (char === ")" || char === "]" || char === "}") {
      depth = (outer.pop() ?? 0) + 1;
      floor = outer.pop() ?? 0;
      if (char === "}") depth = floor;
      mayEndStatement = true;
    } else if (char === "," || char === ";") depth = floor;
    else {
      const start = index;
      if (char === '"' || char === "'" || char === "/") index = endOfText(text, index);
      if (char === "/" && index > start) continue;
      depth++;
      mayEndStatement = index > start;
    }
    startsLine = false;
  }
  return depth > MOST_DEPTH;
}
