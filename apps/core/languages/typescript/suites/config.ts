import { folderOf, joinPath, nameOf } from "../../../paths.ts";
import type { Project } from "../../language.ts";
import type { Outline } from "../facts.ts";
import type { Modules } from "../link/modules.ts";
import { at, isFields, textsAt, type Value } from "../value.ts";

/** Bounds the work on configs that import each other. */
const MOST_FILES = 50;

/** A config's value with the values of the configs that it imports, and the paths of them all. */
export function readConfig(project: Project<Outline>, modules: Modules, path: string) {
  const configs: string[] = [];

  function fill(file: string, value: Value): Value {
    if (Array.isArray(value)) return value.map((item) => fill(file, item));
    if (!isFields(value)) return value;
    if (typeof value.$import === "string") {
      const [imported] = modules.resolve(folderOf(file), value.$import).files;
      return imported === undefined ? null : read(imported);
    }
    if (typeof value.$member === "string") {
      const found = at(fill(file, value.of ?? null), value.$member);
      return found.length > 0 ? { $all: found } : null;
    }
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, fill(file, item)]));
  }

  function read(file: string): Value {
    if (configs.length >= MOST_FILES) return null;
    configs.push(file);
    const value = fill(file, project.outline(file)?.value ?? null);
    const presets = textsAt(value, "preset").flatMap((preset) => {
      const specifier = preset.replace("<rootDir>", ".");
      return modules.resolve(
        folderOf(file),
        /\.\w+$/.test(nameOf(preset)) ? specifier : joinPath(specifier, "jest-preset"),
      ).files;
    });
    return presets.length > 0 ? { $all: [...presets.map(read), value] } : value;
  }

  const value = read(path);
  return { value, configs: [...new Set(configs)] };
}
