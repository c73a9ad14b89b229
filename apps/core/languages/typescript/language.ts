import type { Language } from "../language.ts";
import { LOCKFILES } from "./dialects.ts";
import type { Body, Outline } from "./facts.ts";
import { createLinker } from "./link/link.ts";

export const language: Language<Outline, Body> = {
  async extractor(dialect) {
    if (LOCKFILES.includes(dialect)) return (await import("./extract/lockfiles.ts")).lockfileExtractor(dialect);
    if (/^(package\.json|tsconfig|json config|yaml config)$/.test(dialect))
      return (await import("./extract/data.ts")).dataExtractor(dialect);
    return (await import("./extract/source.ts")).sourceExtractor(dialect);
  },
  linker: createLinker,
};
