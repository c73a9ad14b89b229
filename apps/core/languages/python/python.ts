import { valueFor } from "../../collections.ts";
import type { Extract, Facts, Language } from "../language.ts";
import type { Node } from "../nodes.ts";
import { linkConfig, parseIni, readConfig, type Table, tableAt } from "./config.ts";
import type { Context } from "./context.ts";
import { linkDependencies, readLock, readPipfileLock, readRequirements, unparsedDependencies } from "./dependencies.ts";
import type { Body, Outline } from "./facts.ts";
import { linkModule } from "./link-module.ts";
import { moduleFinder } from "./modules.ts";
import { nameResolver } from "./names.ts";
import { effectsOfName } from "./outside.ts";
import { settingsReader } from "./settings.ts";
import { linkTemplate, readTemplate } from "./templates.ts";

const bodyOnly = (body: Body): Facts<Outline, Body> => ({ outline: {}, body });

function parsed(parse: (text: string) => unknown, text: string): Table | undefined {
  try {
    return tableAt(parse(text));
  } catch {
    return undefined;
  }
}

const lockExtractor =
  (parse: (text: string) => unknown, read: typeof readLock): Extract<Outline, Body> =>
  (text) => {
    const document = parsed(parse, text);
    return bodyOnly({ dependencies: document ? read(document) : unparsedDependencies(text) });
  };

export const python: Language<Outline, Body> = {
  async extractor(dialect) {
    if (dialect === "python") {
      const [{ loadParser }, { extractModule }] = await Promise.all([
        import("../syntax-tree.ts"),
        import("./extract.ts"),
      ]);
      const parse = await loadParser("python");
      return (text) => extractModule(text, parse(text));
    }
    if (dialect === "template") return (text) => bodyOnly({ template: readTemplate(text) });
    if (dialect === "requirements") return (text) => bodyOnly({ dependencies: readRequirements(text) });
    if (dialect === "ini") return (text) => readConfig(parseIni(text));
    if (dialect === "Pipfile.lock") return lockExtractor(JSON.parse, readPipfileLock);
    const toml = await import("smol-toml");
    return dialect === "lock"
      ? lockExtractor(toml.parse, readLock)
      : (text) => readConfig(parsed(toml.parse, text) ?? text);
  },

  linker(project) {
    const settings = settingsReader(project);
    const modules = moduleFinder(project, settings);
    const names = nameResolver(project, modules);
    const effects = new Map<string, Node[]>();
    const effectsOf = (name: string) => valueFor(effects, name, () => effectsOfName(name));
    return (file) => {
      const context: Context = {
        project,
        settings,
        modules,
        names,
        file,
        path: file.path,
        effectsOf,
        edge: file.edge,
      };
      const { module, config, dependencies, template } = file.body;
      if (module) linkModule(context, module);
      else if (config) linkConfig(context, config);
      else if (dependencies) linkDependencies(context, dependencies);
      else if (template) linkTemplate(context, template);
    };
  },
};
