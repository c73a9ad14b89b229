import { append, groupBy } from "../../collections.ts";
import { declarationNode, type Node } from "../nodes.ts";
import { type ClassOutline, ownName, type Path, type PythonProject } from "./facts.ts";
import { isBuiltin, isDunder } from "./library.ts";
import { isFile, type Module, type Modules, moduleName, packageFolder } from "./modules.ts";
import { extendPath, splitFirst } from "./scope.ts";

/** What a path means. `rest` holds the attributes that follow it, dotted. */
export type Target =
  | { kind: "function" | "class" | "value"; file: string; name: string; source?: Path; rest: string }
  | { kind: "module"; module: Module; rest: "" }
  | { kind: "outside"; name: string; rest: string }
  /** The module does not bind the first name of `rest`. */
  | { kind: "missing"; module: Module; rest: string };

export interface ClassAt {
  file: string;
  outline: ClassOutline;
}

export interface Ancestry {
  /** The class, then its bases in the order of look-up. */
  classes: ClassAt[];
  /** Qualified names of the bases outside the repository, with "" for one that does not resolve. */
  outside: string[];
}

const distinct = (targets: Target[]): Target[] =>
  targets.length < 2 ? targets : [...new Map(targets.map((target) => [JSON.stringify(target), target])).values()];

/** Resolves names through imports and re-exports. */
export function nameResolver(project: PythonProject, modules: Modules) {
  const outlineOf = (module: Module) => (isFile(module) ? project.outline(module)?.module : undefined);
  const bindingsOf = project.memo("bindings", (module) => groupBy(outlineOf(module)?.bindings ?? [], ([name]) => name));

  /** Each name that the module's star imports bring, with the modules that bind it. */
  const starredIn = project.memo("starred", (start) => {
    const found = new Map<string, Module[]>();
    const seen = new Set([start]);
    const bring = (name: string, module: Module) => found.set(name, [...(found.get(name) ?? []), module]);
    const visit = (importer: Module) => {
      for (const module of outlineOf(importer)?.stars.flatMap((star) => modules.find(importer, star)) ?? []) {
        const outline = outlineOf(module);
        if (seen.has(module) || !outline) continue;
        seen.add(module);
        const names = new Set(outline.all?.names);
        const isListed = outline.all && !outline.all.computed;
        if (!isListed) {
          for (const [name] of outline.bindings) if (!name.startsWith("_")) names.add(name);
          // Importing a submodule binds it in its package.
          const written = [
            ...outline.stars,
            ...outline.bindings.flatMap(([, kind, path]) => (kind === "import" ? path : [])),
          ];
          for (const path of written) {
            for (const name of path.split(/[.:]/))
              if (name && modules.submodule(module, name) !== undefined) names.add(name);
          }
        }
        for (const name of names) bring(name, module);
        if (!isListed) visit(module);
      }
    };
    visit(start);
    return found;
  });

  function lookUp(module: Module, name: string, seen: Set<string>): Target[] {
    const key = `${module}\0${name}`;
    const submodule = modules.submodule(module, name);
    const targets: Target[] = submodule === undefined ? [] : [{ kind: "module", module: submodule, rest: "" }];
    if (seen.has(key)) return targets;
    seen.add(key);
    const next = (inner: Module, innerName: string) => lookUp(inner, innerName, seen);
    for (const [, kind, target, source] of bindingsOf(module).get(name) ?? []) {
      if (kind === "import") targets.push(...follow(module, target, next));
      else targets.push({ kind, file: module, name: target, source, rest: "" });
    }
    if (outlineOf(module)?.stars.length) {
      for (const starred of starredIn(module).get(name) ?? []) targets.push(...next(starred, name));
    }
    seen.delete(key);
    return targets;
  }

  const cached = project.memo("attribute", (key) => {
    const [module = "", name = ""] = key.split("\0");
    return distinct(lookUp(module, name, new Set()));
  });
  const attribute = (module: Module, name: string) => cached(`${module}\0${name}`);

  function descend(found: readonly Target[], rest: string, next: typeof attribute): Target[] {
    if (rest === "") return [...found];
    const [name, after] = splitFirst(rest);
    const targets = found.flatMap((target): Target[] => {
      if (target.kind !== "module") return [{ ...target, rest: target.rest ? `${target.rest}.${rest}` : rest }];
      const inner = next(target.module, name);
      return inner.length > 0 ? descend(inner, after, next) : [{ kind: "missing", module: target.module, rest }];
    });
    // Of several modules that a name may mean, one that has the attribute is enough.
    const present = targets.filter(({ kind }) => kind !== "missing");
    return present.length > 0 ? present : targets;
  }

  function follow(file: string, path: Path, next: typeof attribute): Target[] {
    const colon = path.indexOf(":");
    if (colon >= 0) {
      const [written, rest] = [path.slice(0, colon), path.slice(colon + 1)];
      const found = modules.find(file, written).map((module): Target => ({ kind: "module", module, rest: "" }));
      return found.length > 0 ? descend(found, rest, next) : [{ kind: "outside", name: written, rest }];
    }
    const [name, rest] = splitFirst(path);
    const isUnbound =
      !bindingsOf(file).has(name) && !outlineOf(file)?.stars.length && packageFolder(file) === undefined;
    const found = isUnbound ? [] : next(file, name);
    if (found.length > 0) return descend(found, rest, next);
    if (isBuiltin(name)) return [{ kind: "outside", name, rest }];
    const outsideStars = outlineOf(file)?.stars.filter((star) => modules.find(file, star).length === 0) ?? [];
    if (outsideStars.length === 0) return [{ kind: "missing", module: file, rest: path }];
    return outsideStars.map((star) => ({ kind: "outside", name: star, rest: path }));
  }

  const resolve = (file: string, path: Path): Target[] => (path === "" ? [] : follow(file, path, attribute));

  /** As `resolve`, and on through variables that only rename something. */
  function resolveAliases(file: string, path: Path, seen = new Set<string>()): Target[] {
    return resolve(file, path).flatMap((target) => {
      if (target.kind !== "value" || !target.source || target.source.endsWith("()")) return [target];
      const key = `${target.file}\0${target.name}`;
      if (seen.has(key)) return [target];
      return resolveAliases(target.file, extendPath(target.source, target.rest), seen.add(key));
    });
  }

  function classAt(target: Target): ClassAt | undefined {
    if (target.kind !== "class") return undefined;
    const name = extendPath(target.name, target.rest);
    const outline = outlineOf(target.file)?.classes.find((candidate) => candidate.name === name);
    return outline && { file: target.file, outline };
  }

  const cachedAncestry = project.memo("ancestry", (key): Ancestry => {
    const [file = "", name = ""] = key.split("\0");
    const outside = new Set<string>();
    const seen = new Set<ClassOutline>();
    const classes: ClassAt[] = [];
    // Last base first, and each class in front of what it inherits: a shared base ends up behind all its subclasses.
    const visit = (current: ClassAt | undefined) => {
      if (!current || seen.has(current.outline)) return;
      seen.add(current.outline);
      for (const base of current.outline.bases.toReversed()) {
        if (base === "") outside.add("");
        for (const target of resolveAliases(current.file, base)) {
          const inner = classAt(target);
          if (inner) visit(inner);
          else if (target.kind !== "module") outside.add(qualifiedName(target));
        }
      }
      classes.unshift(current);
    };
    visit(classAt({ kind: "class", file, name, rest: "" }));
    return { classes, outside: [...outside] };
  });

  /** The declarations of each method that a class defines or inherits. */
  const cachedMethods = project.memo("methods", (key) => {
    const methods = new Map<string, Node[]>();
    for (const { file, outline } of cachedAncestry(key).classes) {
      for (const name of outline.methods) append(methods, ownName(name), declarationNode(file, name));
    }
    return methods;
  });

  /** The names that a module binds, itself or by star imports. */
  const namesOf = (module: Module): string[] => [
    ...new Set([...bindingsOf(module).keys(), ...starredIn(module).keys()]),
  ];

  return {
    outlineOf,
    attribute,
    resolve,
    resolveAliases,
    classAt,
    namesOf,
    methods: (file: string, name: string) => cachedMethods(`${file}\0${name}`),
    ancestry: (file: string, name: string) => cachedAncestry(`${file}\0${name}`),
  };
}

export type Names = ReturnType<typeof nameResolver>;

/** The dotted name of something outside the repository, else "". A project's folder may hide a library of its name. */
export function qualifiedName(target: Target): string {
  if (target.kind === "outside") return extendPath(target.name, target.rest);
  const isHidden = target.kind === "missing" && !isFile(target.module) && !isDunder(ownName(target.rest));
  return isHidden ? `${moduleName(target.module)}.${target.rest}` : "";
}
