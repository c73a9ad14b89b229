import type { LanguageEntry } from "../language.ts";

export const jvm: LanguageEntry = {
  name: "jvm",
  dialectOf: () => undefined,
  sourceDialects: [],
  manifests: [],
  load: () => Promise.reject(new Error("This language reads no file yet.")),
};
