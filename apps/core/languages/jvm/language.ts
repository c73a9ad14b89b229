import type { Language } from "../language.ts";
import type { Body, Outline } from "./facts.ts";
import { Names } from "./link/names.ts";
import { linkClassList, linkServices } from "./link/resources.ts";
import { linkSource } from "./link/source.ts";
import { Builds } from "./modules/builds.ts";
import { linkBuildFile, linkBuildLogic } from "./modules/link.ts";

export const language: Language<Outline, Body> = {
  extractor: async (dialect) => (await import("./extract/extractor.ts")).extractorOf(dialect),
  linker(project) {
    const workspace = { project, names: new Names(project), builds: new Builds(project) };
    return (file) => {
      const source = workspace.names.source(file.path);
      if (source && file.body.source) {
        linkSource(workspace, file, source, file.body.source);
        linkBuildLogic(workspace, file);
      } else if (file.dialect === "services") linkServices(workspace, file);
      else if (file.dialect === "class list") linkClassList(workspace, file);
      else linkBuildFile(workspace, file);
    };
  },
};
