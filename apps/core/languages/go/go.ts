import type { Language } from "../language.ts";
import type { Body, Outline } from "./facts.ts";
import { SourceLinker } from "./link.ts";
import { linkModule, readModule } from "./modules.ts";
import { packageFinder } from "./packages.ts";

export const go: Language<Outline, Body> = {
  async extractor(dialect) {
    if (dialect === "go.mod") return readModule;
    if (dialect === "go.sum") return () => ({ outline: {}, body: {} });
    const [{ loadParser }, { extractSource }] = await Promise.all([
      import("../syntax-tree.ts"),
      import("./extract.ts"),
    ]);
    const parse = await loadParser("go");
    return (text) => extractSource(text, parse(text));
  },

  linker(project) {
    const packages = packageFinder(project);
    return (file) => {
      const { source, module } = file.body;
      if (source) new SourceLinker(project, packages, file, source).link();
      else if (module) linkModule(file, module);
      // Checksums only confirm what `go.mod` chose. The declaration keeps the file from counting as unknown.
      else file.declare({ name: "", kind: "config", hash: 0 });
    };
  },
};
