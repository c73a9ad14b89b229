import { valueFor } from "../../collections.ts";
import { folderOf, isInside, joinPath, nameOf } from "../../paths.ts";
import { nodesNamed, pathsNamed } from "../named-files.ts";
import { fileNode, type Node } from "../nodes.ts";
import { type Context, nodeOf } from "./context.ts";
import type { Path, PathUse } from "./facts.ts";
import { isDunder } from "./library.ts";
import { isFile, type Module, packageFolder } from "./modules.ts";
import { qualifiedName, type Target } from "./names.ts";
import { TEMPLATE_NAME } from "./strings.ts";
import * as is from "./symbols.ts";

/** Finds the nodes behind the paths and strings of one file. */
export class References {
  private readonly resolved = new Map<Path, Target[]>();
  private readonly referred = new Map<Path, Node[]>();
  private readonly named = new Map<string, Target[]>();
  private readonly files = new Map<string, Node[]>();

  constructor(private readonly context: Context) {}

  resolve(path: Path): Target[] {
    return valueFor(this.resolved, path, () => this.context.names.resolve(this.context.path, path));
  }

  /** The nodes that using a path in this way reaches. */
  nodesAt(path: Path, use: PathUse): Node[] {
    const find = () => this.resolve(path).flatMap((target) => this.nodesOf(target, use));
    return use === "refs" ? valueFor(this.referred, path, find) : find();
  }

  nodesOf(target: Target, use: PathUse = "refs"): readonly Node[] {
    const isIdle = use === "needs" || use === "touches";
    if (target.kind === "module")
      return isIdle ? [] : [(use === "opens" ? is.everything : is.namespace)(target.module)];
    if (target.kind === "outside") {
      return use === "needs" || use === "annotations" ? [] : this.context.effectsOf(qualifiedName(target));
    }
    const attributes = target.rest === "" ? [] : target.rest.split(".");
    const mentions = attributes.map(is.mention);
    if (target.kind === "missing") return [...this.lazilyBound(target.module, attributes[0]), ...mentions];
    const node = nodeOf(target);
    if (target.kind !== "value") {
      if (isIdle && attributes.every(isDunder)) return [];
      return use === "opens" && target.kind === "class" ? [node, is.hierarchy(node)] : [node, ...mentions];
    }
    if (use === "needs" && attributes.length === 0) return [];
    if (use === "touches" || use === "handles") return [node, ...mentions];
    return [use === "keyed" ? is.entry(node) : is.contents(node), ...mentions];
  }

  /** What may lie behind a name that a module does not bind. */
  private lazilyBound(module: Module, name: string | undefined): Node[] {
    const { names, modules, path } = this.context;
    if (name === "__dict__") return [is.everything(module)];
    if (module === path || !name || isDunder(name)) return [];
    const loadsOnDemand = packageFolder(module) !== undefined && names.attribute(module, "__getattr__").length > 0;
    return loadsOnDemand ? modules.matching(module, ".*").map(is.namespace) : [];
  }

  /** What a dotted string such as `pkg.module.Class` or `pkg.module:main` names. */
  targetsNamed(text: string): Target[] {
    return valueFor(this.named, text, () => {
      const { modules, path } = this.context;
      const [, top, rest = ""] = text.match(/^(\w+)(?:[.:]([\w.:]+))?$/) ?? [];
      const found = top === undefined ? [] : modules.find(path, top);
      const targets = found.length > 0 ? this.resolve(`${top}:${rest.replace(":", ".")}`) : [];
      // A word that matches a script in some other folder is chance, unless a name that the script binds follows.
      const isLikely = (module: Module) =>
        nameOf(module) === "__init__.py" ||
        (isFile(module) && isInside(path, folderOf(module).replace(/(^|\/)src$/, "")));
      return found.some(isLikely) ? targets : targets.filter(({ kind }) => rest !== "" && kind !== "missing");
    });
  }

  /** The nodes that a string reaches as the name of a module, or of something in one. */
  importsOf(text: string, opensClasses = true): Node[] {
    return this.targetsNamed(text).flatMap((target) => {
      if (target.kind === "module") return [is.namespace(target.module), is.script(target.module)];
      if (target.kind === "missing") return [is.namespace(target.module)];
      return this.nodesOf(target, target.kind === "class" && opensClasses ? "opens" : "refs");
    });
  }

  /** The nodes that a string reaches as the name of a file or folder. */
  filesOf(text: string): Node[] {
    return valueFor(this.files, text, () => {
      const { project, path } = this.context;
      if (/^\*[^/]*$/.test(text) && TEMPLATE_NAME.test(text)) return [is.ANY_TEMPLATE];
      const paths = pathsNamed(project, path, text);
      if (paths.length === 0) return [];
      // A bare word that matches a package is its name as a module. Templates are followed one by one.
      const isPackage = /^\w+$/.test(text) && paths.some((found) => project.has(joinPath(found, "__init__.py")));
      const isSearchPath = /(^|\/)templates\/?$/.test(text) && path.includes("settings");
      const named =
        isPackage || isSearchPath
          ? paths.filter((found) => project.has(found)).map(fileNode)
          : nodesNamed(project, path, text);
      return [...named, ...paths.filter(isFile).flatMap((found) => [is.script(found), is.namespace(found)])];
    });
  }
}
