import { nameOf } from "../../paths.ts";
import type { LanguageEntry } from "../language.ts";

/** The go command builds nothing from these, or only as a copy of another module. */
const NOT_BUILT = /(^|\/)(testdata|vendor)\//;
const DIALECTS = new Map([
  ["go.mod", "go.mod"],
  ["go.work", "go.mod"],
  ["go.sum", "go.sum"],
  ["go.work.sum", "go.sum"],
]);

export const go: LanguageEntry = {
  name: "go",
  dialectOf(path) {
    const dialect = path.endsWith(".go") ? "go" : DIALECTS.get(nameOf(path));
    return dialect && !NOT_BUILT.test(path) ? dialect : undefined;
  },
  sourceDialects: ["go"],
  manifests: ["go.mod"],
  load: async () => (await import("./go.ts")).go,
};
