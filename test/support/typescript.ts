import { describe, expect, test } from "vitest";
import type { Files } from "./repository.ts";
import { createProject, type Edits } from "./selection.ts";

/** What it shows, the edits, and the picked tests' names up to their first dot, in order and with spaces between. */
type Case = [title: string, edits: Edits, picked: string];

const shortName = (path: string) => path.replace(/^.*\//, "").replace(/\..*/, "");

/** Checks what each edit of one project selects. */
export function selects(title: string, files: Files, cases: Case[]): void {
  describe(title, () => {
    let project: ReturnType<typeof createProject> | undefined;
    test.each(cases)("%s", async (_, edits, picked) => {
      project ??= createProject(files);
      expect((await project.select(edits, { explain: false })).map(shortName).sort().join(" ")).toBe(picked);
    });
  });
}
