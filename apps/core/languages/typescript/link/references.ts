import { append, valueFor } from "../../../collections.ts";
import type { Project } from "../../language.ts";
import { declarationNode, type Node } from "../../nodes.ts";
import { isDeclarationFile } from "../dialects.ts";
import { ANY_MEMBER, ITSELF, type Outline, type Reference, SELF, WHOLE_EXPORT } from "../facts.ts";
import { exportsNode, membersNode, mention, READS_FILES, RUNS_NAMED_CODE } from "./graph-nodes.ts";
import type { Loaded } from "./modules.ts";

/** Where a reference ends, behind any re-exports. `members` are what is read from there on. */
export type Target =
  | { kind: "class" | "object" | "value"; path: string; name: string; members: string[] }
  /** All of a module. */
  | { kind: "exports"; path: string }
  /** A type, or a value that load-time code makes. */
  | { kind: "loaded"; path: string; name: string; members: string[] }
  /** In a package, or in a file that is not code. */
  | { kind: "outside"; name: string; members: string[] };

/** The name of a target that its module does not list. */
export const UNLISTED = "";

/** One look-up of an export: the steps that it is in, which end cycles, and those that it has finished. */
interface Search {
  open: Set<string>;
  found: Map<string, Target[]>;
}

const RUNS_CODE =
  /^(child_process|worker_threads|cluster|execa|cross-spawn|nano-spawn|tinyexec|zx|shelljs|node-pty|piscina|tinypool|workerpool|jest-worker|proxyquire|rewire|esmock|import-fresh|jiti)$/;
const READS_TEXT = /^(fs|fs-extra|graceful-fs|rewire)$/;

/** Whether code that reads these members of a class or an object may call any of its functions. */
function mayUseAll(kind: Target["kind"], [first, second = ANY_MEMBER]: string[]): boolean {
  if (kind === "object") return first === undefined || first === ANY_MEMBER;
  return first === ANY_MEMBER || (kind === "class" && first === "prototype" && second === ANY_MEMBER);
}

/** The nodes that a use of the target reaches. */
export function nodesOf(target: Target): Node[] {
  if (target.kind === "exports") return [exportsNode(target.path)];
  if (target.kind === "outside")
    return [
      ...(RUNS_CODE.test(target.name) ? [RUNS_NAMED_CODE] : []),
      ...(READS_TEXT.test(target.name) ? [READS_FILES] : []),
    ];
  const { kind, path, name, members } = target;
  const reached = kind === "loaded" ? [] : [declarationNode(path, name)];
  if (mayUseAll(kind, members)) reached.push(membersNode(path, name));
  // An import may have read the member, so that the code does not spell it.
  if (members[0] && members[0] !== ANY_MEMBER && members[0] !== ITSELF) reached.push(mention(members[0]));
  return reached;
}

export function createReferences(project: Project<Outline>, load: (path: string, specifier: string) => Loaded) {
  const moduleOf = project.memo("module", (path) => {
    const outline = project.outline(path)?.module;
    if (!outline) return undefined;
    const exports = new Map<string, Reference[]>();
    for (const [name, reference] of outline.exports) append(exports, name, reference);
    return { ...outline, exports };
  });

  /** A barrel's star exports by the names that they surely hold, and under `*` those that may hold any. */
  const starsByName = project.memo("stars", (path) => {
    const byName = new Map<string, number[]>();
    const barrel = moduleOf(path);
    for (const star of barrel?.stars ?? []) {
      const { files, outside } = load(path, barrel?.modules[star] ?? SELF);
      const module = files.length === 1 && !outside ? moduleOf(files[0] ?? "") : undefined;
      const isListed = module && !module.open && module.stars.length === 0;
      for (const name of isListed ? module.exports.keys() : [ANY_MEMBER]) append(byName, name, star);
    }
    return byName;
  });
  const starsFor = (path: string, name: string) =>
    [name, ANY_MEMBER].flatMap((key) => starsByName(path).get(key) ?? []);

  function inModule(path: string, index: number, members: string[], search?: Search): Target[] {
    const lookUp = (file: string) => (search ? exported(file, members, search) : cached([file, ...members].join("\0")));
    const specifier = moduleOf(path)?.modules[index] ?? SELF;
    if (specifier === SELF) return lookUp(path);
    const { files, outside } = load(path, specifier);
    const code = files.filter((file) => !isDeclarationFile(file));
    const targets = (code.length > 0 ? code : files).flatMap(lookUp);
    if (outside) targets.push({ kind: "outside", name: outside, members: [specifier, ...members] });
    return targets;
  }

  function follow(path: string, [name = "", ...members]: string[], search?: Search): Target[] {
    if (name.startsWith("#")) return inModule(path, Number(name.slice(1)), members, search);
    const module = moduleOf(path);
    const kind = module?.classes.includes(name) ? "class" : module?.objects.includes(name) ? "object" : "value";
    return [{ kind, path, name, members }];
  }

  function exported(path: string, members: string[], search: Search): Target[] {
    const step = `${path} ${members[0]}`;
    if (search.open.has(step)) return [];
    return valueFor(search.found, `${path} ${members}`, () => {
      search.open.add(step);
      const targets = [...new Set(exportedBy(path, members, search))];
      search.open.delete(step);
      return targets;
    });
  }

  function exportedBy(path: string, members: string[], search: Search): Target[] {
    const module = moduleOf(path);
    if (!module) return [{ kind: "outside", name: "", members: [path, ...members] }];
    const [name = ANY_MEMBER, ...rest] = members;
    if (name === ITSELF) return [];
    if (name === ANY_MEMBER) return [{ kind: "exports", path }];

    const behind = (exportName: string, more: string[]): Target[] =>
      (module.exports.get(exportName) ?? []).flatMap((reference) =>
        reference
          ? follow(path, [...reference.split(" "), ...more], search)
          : [{ kind: "loaded", path, name, members: rest }],
      );
    const targets = behind(name, rest);
    if (name === "default") {
      // To Node, the default export of CommonJS is all of `module.exports`.
      if (module.open) targets.push(...exported(path, rest, search));
    } else {
      targets.push(...behind(WHOLE_EXPORT, members));
      if (targets.length === 0)
        for (const star of starsFor(path, name)) targets.push(...inModule(path, star, members, search));
      // Only code that has run can have added it, and that code refers to its value.
      if (targets.length === 0 && module.open) targets.push({ kind: "loaded", path, name: UNLISTED, members });
    }
    return targets;
  }

  const cached = project.memo("export", (key) => {
    const [path = "", ...members] = key.split("\0");
    return exported(path, members, { open: new Set(), found: new Map() });
  });

  /** The names that a module exports, those that it passes on too. */
  function exportNames(path: string, seen = new Set<string>()): string[] {
    const module = seen.has(path) ? undefined : moduleOf(path);
    seen.add(path);
    const passedOn = module?.stars.flatMap((star) => load(path, module.modules[star] ?? SELF).files) ?? [];
    return [...(module?.exports.keys() ?? []), ...passedOn.flatMap((file) => exportNames(file, seen))];
  }

  return {
    exportNames,
    /** Empty if an import names what no module exports. */
    targetsOf: (path: string, reference: Reference): Target[] => follow(path, reference.split(" ")),
  };
}
