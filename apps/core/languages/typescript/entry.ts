import type { LanguageEntry } from "../language.ts";

export const typescript: LanguageEntry = {
  name: "typescript",
  dialectOf: () => undefined,
  sourceDialects: [],
  manifests: [],
  load: () => Promise.reject(new Error("This language reads no file yet.")),
};
