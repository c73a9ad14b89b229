import { folderOf, isInside, joinPath, nameOf } from "../../paths.ts";
import { nodesNamed, pathsNamed } from "../named-files.ts";
import { declarationNode, folderNode, type Node } from "../nodes.ts";
import { type Context, nodeOf } from "./context.ts";
import type { Definition, Path, PathUse, Use } from "./facts.ts";
import { isBuiltin, isDunder, STANDARD_MODULES } from "./library.ts";
import { isFile, packageFolder } from "./modules.ts";
import { qualifiedName, type Target } from "./names.ts";
import { splitFirst } from "./scope.ts";
import * as is from "./symbols.ts";
import { TEMPLATE_NAME } from "./templates.ts";

/** What using a name from outside the repository brings with it. */
const OUTSIDE_EFFECTS: [name: RegExp, effect: Node][] = [
  [
    /^(subprocess|runpy|pexpect|sh|plumbum)\b|^os\.(system|popen|exec|spawn|posix_spawn)|^sys\.executable|create_subprocess/,
    is.SPAWNS,
  ],
  [/^(importlib[._]metadata|pkg_resources|stevedore|pluggy)\b/, is.READS_METADATA],
  [/^(sys\.modules|runpy|importlib\.util|pkgutil\.resolve_name|pydoc\.locate)/, is.IMPORTS_BY_NAME],
  [/^(copy|_?pickle|copyreg|shelve|multiprocessing|concurrent|dataclasses\.as)/, is.COPIES],
  [/^IPython\..*(Shell|[fF]ormat|start_ipython|testing)|^(nbclient|nbconvert|ipykernel|marimo)/, is.NOTEBOOK],
  [/\.(get_type_hints|get_annotations)$/, is.READS_ANNOTATIONS],
  [
    /^(?!unittest|django\.test\.(\w+\.)?Simple).*TestCase$|^pytest\.mark\.django_db|^django\.db\.migrations/,
    is.DATABASE,
  ],
  [
    /^(django|rest_framework|ninja|channels)\..*(Client|LiveServerTestCase|Communicator|_[aw]sgi_application|\.resolve)$|^django_webtest/,
    is.CLIENT,
  ],
];

/** Libraries that build objects from annotations. */
const READ_ANNOTATIONS =
  /^(fastapi|pydantic\w*|sqlmodel|typer|litestar|ninja|injector|dishka|strawberry|cattrs?|dacite|msgspec|mashumaro|hypothesis|beartype|typeguard|dataclasses_json|marshmallow_dataclass)$/;

/** Libraries that get attributes by the names in templates, schemas or queries. */
const READ_STRINGS =
  /^(django|rest_framework|flask\w*|jinja2|mako|marshmallow|graphene|factory|glom|sqlalchemy|hydra|fire|celery)$/;

/** Turns what a file's definitions use into edges. */
export class References {
  private readonly resolved = new Map<Path, Target[]>();
  private readonly named = new Map<string, Target[]>();

  constructor(private readonly context: Context) {}

  resolve(path: Path): Target[] {
    let targets = this.resolved.get(path);
    if (!targets) {
      targets = this.context.names.resolve(this.context.path, path);
      this.resolved.set(path, targets);
    }
    return targets;
  }

  /** The nodes that using a target in this way reaches. */
  nodesOf(target: Target, use: PathUse = "refs"): Node[] {
    const attributes = target.rest === "" ? [] : target.rest.split(".");
    const isIdle = use === "needs" || use === "touches";
    if (target.kind === "module") {
      if (isIdle) return [];
      return [use === "opens" ? is.everything(target.module) : is.namespace(target.module)];
    }
    if (target.kind === "outside") {
      const name = qualifiedName(target);
      const effects =
        use === "needs" ? [] : OUTSIDE_EFFECTS.flatMap(([pattern, effect]) => (pattern.test(name) ? effect : []));
      const isLibrary =
        use !== "needs" &&
        !isBuiltin(target.name) &&
        !STANDARD_MODULES.has(splitFirst(name)[0]) &&
        !/^(_?pytest|typing_extensions|numpy(?!\.(save|load)))\b/.test(name);
      return [...effects, ...(isLibrary ? [is.COPIES] : []), ...attributes.slice(1).map(is.mention)];
    }
    const mentions = attributes.map(is.mention);
    if (target.kind === "missing") return [...this.lazilyBound(target.module, attributes[0]), ...mentions];
    const node = nodeOf(target);
    if (target.kind === "function") return isIdle && attributes.every(isDunder) ? [] : [node, ...mentions];
    if (target.kind === "class") {
      if (isIdle && attributes.every(isDunder)) return [];
      return use === "opens" ? [node, is.hierarchy(node)] : [node, ...mentions];
    }
    if (use === "needs" && attributes.length === 0) return [];
    if (use === "touches" || use === "handles") return [node, ...mentions];
    return [use === "keyed" ? is.entry(node) : is.contents(node), ...mentions];
  }

  /** What may lie behind a name that a module does not bind. */
  private lazilyBound(module: string, name: string | undefined): Node[] {
    const { names, modules, path } = this.context;
    if (name === "__dict__") return [is.everything(module)];
    if (module === path || !name || isDunder(name) || !this.computesNames(module)) return [];
    const inside = packageFolder(module) !== undefined && names.attribute(module, "__getattr__").length > 0;
    return [module, ...(inside ? modules.matching(module, ".*") : [])].map(is.namespace);
  }

  private computesNames(module: string): boolean {
    const { names, modules } = this.context;
    const outline = names.outlineOf(module);
    if (!outline) return false;
    const hasOutsideStar = outline.stars.some((star) => modules.find(module, star).length === 0);
    return outline.broken || hasOutsideStar || names.attribute(module, "__getattr__").length > 0;
  }

  /** What a dotted string such as `pkg.module.Class` or `pkg.module:main` names. */
  targetsNamed(text: string): Target[] {
    let targets = this.named.get(text);
    if (!targets) {
      const { modules, path } = this.context;
      const [, top, rest = ""] = text.match(/^(\w+)(?:[.:]([\w.:]+))?$/) ?? [];
      const found = top === undefined ? [] : modules.find(path, top);
      targets = found.length > 0 ? this.resolve(`${top}:${rest.replace(":", ".")}`) : [];
      // A word that matches a script in some other folder is chance, unless a name that the script binds follows.
      const isLikely = (module: string) =>
        nameOf(module) === "__init__.py" ||
        (isFile(module) && isInside(path, folderOf(module).replace(/(^|\/)src$/, "")));
      if (!found.some(isLikely)) targets = targets.filter(({ kind }) => rest !== "" && kind !== "missing");
      this.named.set(text, targets);
    }
    return targets;
  }

  /** The nodes that a string reaches as the name of a module, or of something in one. */
  importsOf(text: string, opensClasses = true): Node[] {
    return this.targetsNamed(text).flatMap((target) => {
      if (target.kind === "module") return [is.namespace(target.module), is.script(target.module)];
      if (target.kind === "missing") return [is.namespace(target.module)];
      return this.nodesOf(target, target.kind === "class" && opensClasses ? "opens" : "refs");
    });
  }

  private filesOf(text: string): Node[] {
    const { project, path } = this.context;
    if (TEMPLATE_NAME.test(text) && /^\*[^/]*$/.test(text)) return [is.ANY_TEMPLATE];
    const paths = pathsNamed(project, path, text);
    if (paths.length === 0) return [];
    // A bare word that matches a package is its name as a module.
    const packages = /^\w+$/.test(text) ? paths.filter((found) => project.has(joinPath(found, "__init__.py"))) : [];
    const scripts = paths.filter(isFile).flatMap((found) => [is.script(found), is.namespace(found)]);
    return [...nodesNamed(project, path, text).filter((node) => !packages.map(folderNode).includes(node)), ...scripts];
  }

  /** Adds the edges of an import, and tells whether what it names exists. */
  private linkImport(node: Node, written: string): boolean {
    const { edge, modules, path } = this.context;
    if (written.includes(":")) {
      const targets = this.resolve(written);
      for (const target of targets)
        if (target.kind === "module" && isFile(target.module)) edge(node, is.loadOf(target.module));
      return !targets.every(({ kind }) => kind === "missing");
    }
    const found = modules.find(path, written);
    for (const module of found) {
      const file = isFile(module) ? module : modules.parentOf(`${module}/__init__.py`);
      if (file) edge(node, is.loadOf(file));
    }
    const [top = ""] = written.split(".");
    if (top !== "" && !found.some(isFile)) {
      edge(node, is.imported(top.toLowerCase()));
      if (top === "django") edge(node, is.DJANGO);
      if (READ_STRINGS.test(top))
        for (const flag of [is.DYNAMIC, is.FOLLOWS_PATHS, is.IMPORTS_BY_NAME]) edge(node, flag);
      if (READ_ANNOTATIONS.test(top)) edge(node, is.READS_ANNOTATIONS);
    }
    return found.length > 0 || (top !== "" && modules.find(path, top).length === 0);
  }

  /** Adds a definition's edges, and gives the names that it needs and that do not exist. */
  link({ name, uses }: Definition, ownerName: string | undefined): string[] {
    const { edge, path, modules, names } = this.context;
    const node = declarationNode(path, name);
    const reach = (nodes: Iterable<Node>, when?: Node) => {
      for (const to of nodes) edge(node, to, when);
    };
    for (const use of ["refs", "keyed", "handles", "touches", "needs", "opens", "annotations"] as const) {
      const when = use === "annotations" ? is.READS_ANNOTATIONS : undefined;
      for (const used of uses[use] ?? []) {
        for (const target of this.resolve(used))
          if (!when || target.kind !== "outside") reach(this.nodesOf(target, use), when);
      }
    }
    const owner = ownerName && declarationNode(path, ownerName);
    for (const attribute of uses.own ?? []) {
      const methods = names.methods(path, ownerName ?? "").get(attribute);
      reach(methods ? [...methods, is.overrides(`${owner}.${attribute}`)] : [is.mention(attribute)]);
    }
    for (const sibling of uses.siblings ?? []) edge(node, declarationNode(path, sibling));
    for (const mentioned of uses.mentions ?? []) edge(node, is.mention(mentioned));
    if (uses.mentions?.some((mentioned) => /^(__annotations__|annotation)$/.test(mentioned)))
      edge(node, is.READS_ANNOTATIONS);
    for (const part of uses.parts ?? []) edge(node, is.mention(part), is.FOLLOWS_PATHS);
    for (const word of uses.words ?? []) edge(node, is.word(word));
    const patches = uses.refs?.some((used) => /\bpatch\b/.test(used)) || uses.mentions?.includes("setattr");
    for (const text of uses.strings ?? []) {
      const isWord = /^\w+$/.test(text);
      reach(this.importsOf(text, !patches), isWord ? is.IMPORTS_BY_NAME : undefined);
      for (const target of isWord ? this.targetsNamed(text) : []) {
        if (target.kind === "module") reach([is.loadOf(target.module), is.script(target.module)]);
      }
      reach(this.filesOf(text));
      if (/^\w[\w.]*\.\w*\*/.test(text)) reach(modules.matching(path, text).map(is.namespace));
      const label = text.match(/^\w+\.([A-Z]\w*)$/)?.[1];
      if (label) edge(node, is.model(label));
    }
    for (const pattern of uses.computedImports ?? [])
      reach(
        pattern.startsWith("*")
          ? [is.IMPORTS_BY_NAME, ...modules.matching(path, pattern).map(is.namespace)]
          : modules.matching(path, pattern).map(is.namespace),
      );
    for (const trait of uses.traits ?? []) {
      if (trait === "dynamic") edge(node, is.DYNAMIC);
      else if (trait === "followsPaths") edge(node, is.FOLLOWS_PATHS);
      else if (trait === "opensSelf") edge(node, owner ? is.hierarchy(owner) : is.DYNAMIC);
      else if (trait === "opensModule") edge(node, is.everything(path));
      else if (trait === "opensAnything" && this.fileUses("traits", "dynamic")) edge(node, is.mention("*"));
      else if (trait === "evaluates")
        reach([is.namespace(path), is.FOLLOWS_PATHS, ...(uses.words ?? []).map(is.mention)]);
      else if (trait === "listsFolder" && this.fileUses("refs", "__file__")) edge(node, folderNode(folderOf(path)));
    }
    const missing = (uses.imports ?? []).filter((written) => !this.linkImport(node, written));
    if (name !== "") return missing;
    const needed = [...(uses.needs ?? []), ...(uses.touches ?? []), ...(uses.refs ?? [])];
    return [...missing, ...needed.filter((used) => this.resolve(used).every(({ kind }) => kind === "missing")).sort()];
  }

  private fileUses(use: Use, value: string): boolean {
    return this.context.file.body.module?.definitions.some(({ uses }) => uses[use]?.includes(value)) ?? false;
  }
}
