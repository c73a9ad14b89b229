import { compareText } from "../collections.ts";
import type { Test } from "../languages/test.ts";

export interface Ground {
  confidence: number;
  reason: string;
  chain?: string[];
}

/** Gathers why tests are picked. Each test, and each changed file, keeps its best ground. */
export class Evidence {
  private readonly byTest = new Map<Test, Ground & { files: Set<string> }>();
  private readonly byFile = new Map<string, number>();

  /** The ground holds for all of the changed files. */
  add(test: Test, files: readonly string[], ground: Ground): void {
    const known = this.byTest.get(test);
    const best =
      known && known.confidence >= ground.confidence ? known : { ...ground, files: known?.files ?? new Set() };
    this.byTest.set(test, best);
    for (const file of files) {
      best.files.add(file);
      this.raise(file, ground.confidence);
    }
  }

  raise(file: string, confidence: number): void {
    if (confidence > this.confidenceOf(file)) this.byFile.set(file, confidence);
  }

  confidenceOf(file: string): number {
    return this.byFile.get(file) ?? 0;
  }

  has(test: Test): boolean {
    return this.byTest.has(test);
  }

  /** Most confident first. */
  picks() {
    return [...this.byTest]
      .map(([test, { files, chain = [], ...ground }]) => ({ test, ...ground, chain, changes: [...files].sort() }))
      .sort((a, b) => b.confidence - a.confidence || compareText(a.test.name, b.test.name));
  }
}
