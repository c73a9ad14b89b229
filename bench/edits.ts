import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DEFAULT_LIMITS } from "../apps/core/config/limits.ts";
import { resolveCommit } from "../apps/core/git/checkout.ts";
import { hashText } from "../apps/core/languages/hash.ts";
import { extensionOf } from "../apps/core/paths.ts";
import { declarationsOf } from "../apps/core/selection/graph/graph.ts";
import { indexRange } from "../apps/core/selection/graph/repository-index.ts";
import { scratchFolder } from "./corpus.ts";

export interface Edit {
  file: string;
  apply(text: string): string;
}

const STATEMENTS: Record<string, string> = {
  ".ts": "console.log(N);",
  ".js": "console.log(N);",
  ".py": "print(N)",
  ".go": "println(N)",
  ".kt": "println(N)",
  ".java": "System.out.println(N);",
};

/** Edits that each add a statement to one function. The files are a fixed sample, or those that match `only`. */
export async function sampleEdits(
  directory: string,
  count: number,
  only = /./,
): Promise<{ edits: Edit[]; files: number }> {
  const base = await resolveCommit(directory, "HEAD");
  const options = { home: scratchFolder(), limits: DEFAULT_LIMITS, oneShot: true };
  const { graph } = (await indexRange({ directory, base, head: base }, options)).after;
  const files = [...graph.units.keys()].filter(
    (file) => STATEMENTS[extensionOf(file)] && only.test(file) && !/test|spec|bench|example|docs/i.test(file),
  );
  const edits: Edit[] = [];
  let serial = 0;
  for (const file of files.sort((a, b) => hashText(a) - hashText(b))) {
    const lines = readFileSync(join(directory, file), "utf8").split("\n");
    const opening = declarationsOf(graph.units.get(file))
      .flatMap(({ kind, lines }) => (kind === "function" && lines ? lines[0] : []))
      .find((line) => /\).*[{:]$/.test(lines[line - 1] ?? "") && /^\s+\S/.test(lines[line] ?? ""));
    if (opening === undefined) continue;
    const statement = `${/^\s+/.exec(lines[opening] ?? "")?.[0]}${STATEMENTS[extensionOf(file)]}`;
    // A new number each time, so that no edit has been parsed before.
    const apply = (text: string) =>
      text
        .split("\n")
        .toSpliced(opening, 0, statement.replace("N", String(++serial)))
        .join("\n");
    if (edits.push({ file, apply }) === count) break;
  }
  return {
    edits: Array.from({ length: count }, (_, index) => edits[index % edits.length] ?? []).flat(),
    files: graph.units.size,
  };
}
