import type { LanguageEntry } from "../language.ts";
import { dialectOf } from "./dialects.ts";

export const typescript: LanguageEntry = {
  name: "typescript",
  dialectOf,
  sourceDialects: ["ts", "tsx", "jsx", "dts", "component", "ts config", "jsx config"],
  manifests: ["package.json"],
  load: async () => (await import("./language.ts")).language,
};
