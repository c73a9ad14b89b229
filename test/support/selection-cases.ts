import { expect, test } from "vitest";
import type { Files } from "./repository.ts";
import { createProject, type Edits } from "./selection.ts";

/** Gives a function that makes a test of each row: a title, edits, and the selected tests as `shorten` names them. */
export const selectionCases =
  (shorten: (name: string) => string) => (files: Files, table: [title: string, edits: Edits, selected: string][]) => {
    const project = createProject(files);
    test.each(table)("%s", async (_, edits, selected) => {
      expect((await project.select(edits)).map(shorten).sort()).toEqual(selected.split(" ").filter(Boolean).sort());
    });
    return project;
  };
