import { compareText } from "../collections.ts";
import { TiaError } from "../errors.ts";
import type { Test } from "../languages/test.ts";

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

export function parseShard(text: string): Shard {
  const [index = 0, count = 0] = /^(\d{1,6})\/(\d{1,6})$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new TiaError("invalid_input", `--shard takes I/N with I from 1 to N, such as 2/4, and not "${text}".`);
}

/**
 * Deals out all the repository's test files in turn. A file's shard so depends on the commit alone: not on durations or
 * traces, which change while a pipeline runs, or on whether this job reached the server. No test falls between shards.
 */
export function testsOfShard(tests: readonly Test[], allTests: readonly Test[], { index, count }: Shard): Test[] {
  const files = [...new Set(allTests.map(({ file }) => file))].sort(compareText);
  const positions = new Map(files.map((file, position) => [file, position]));
  return tests.filter(({ file }) => (positions.get(file) ?? 0) % count === index - 1);
}
