import type { LanguageEntry } from "../language.ts";

export const go: LanguageEntry = {
  name: "go",
  dialectOf: () => undefined,
  sourceDialects: [],
  manifests: [],
  load: () => Promise.reject(new Error("This language reads no file yet.")),
};
