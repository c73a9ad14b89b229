import type { LanguageEntry } from "../language.ts";

export const python: LanguageEntry = {
  name: "python",
  dialectOf: () => undefined,
  sourceDialects: [],
  manifests: [],
  load: () => Promise.reject(new Error("This language reads no file yet.")),
};
