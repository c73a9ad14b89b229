import { firstIndex } from "../collections.ts";

/** Turns offsets into `text` into line numbers, from 1. */
export function lineFinder(text: string): (offset: number) => number {
  const ends: number[] = [];
  for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) ends.push(end);
  return (offset) => 1 + firstIndex(ends.length, (line) => (ends[line] ?? 0) >= offset);
}
