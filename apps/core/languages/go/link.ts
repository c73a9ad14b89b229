import { folderOf, foldersAbove, isInside, joinPath, nameOf } from "../../paths.ts";
import { Hasher } from "../hash.ts";
import type { Declaration } from "../language.ts";
import { nodesNamed, pathsNamed } from "../named-files.ts";
import { declarationNode, fileNode, folderNode, type Node } from "../nodes.ts";
import type { Harness } from "../test.ts";
import type { Definition, GoFile, GoProject, SourceBody } from "./facts.ts";
import {
  AUTOMATIC_TAG,
  CALLING_PACKAGES,
  COMMON_METHOD,
  callsAnyMethod,
  FINDS_TEST_DATA,
  isStandard,
  PREDECLARED,
  PURE_CALL,
} from "./library.ts";
import { isTestFile, type Member, type Packages } from "./packages.ts";
import * as is from "./symbols.ts";

const KINDS: Record<Definition["kind"], Declaration["kind"]> = {
  load: "load",
  function: "function",
  method: "function",
  type: "type",
  variable: "value",
  constant: "value",
};

interface Import {
  path: string;
  name: string;
  /** Set if the repository has the package. */
  folder: string | undefined;
}

/** The name that a package from outside most likely has. */
const guessName = (path: string) =>
  nameOf(path.replace(/[/.]v\d+$/, ""))
    .replace(/^go-|[-.]go$/, "")
    .replace(/\W/g, "");

export class SourceLinker {
  private readonly folder: string;
  private readonly load: Node;
  private readonly imports: Import[];
  private readonly usedImports = new Set<Import>();
  /** Names that do not resolve, which keep the package from compiling. */
  private readonly missing = new Set<string>();

  constructor(
    private readonly project: GoProject,
    private readonly packages: Packages,
    private readonly file: GoFile,
    private readonly source: SourceBody,
  ) {
    this.folder = folderOf(file.path);
    this.load = declarationNode(file.path, "");
    this.imports = source.imports.map(([path, name]) => {
      const folder = packages.folderOfImport(this.folder, path);
      return {
        path,
        folder,
        name: name ?? (folder === undefined ? undefined : packages.nameOf(folder)) ?? guessName(path),
      };
    });
  }

  /** A package's test files add to it only for its own tests. */
  private membersOf(folder: string, name: string): Member[] {
    return this.packages.members(folder, name, folder === this.folder && isTestFile(this.file.path));
  }

  /** The declarations that a name means in this file. */
  private lookUp(name: string): Member[] {
    const own = this.membersOf(this.folder, name).filter((member) => member.package === this.file.outline.package);
    if (own.length > 0) return own;
    return this.imports.flatMap(({ name: bound, folder }) =>
      bound === "." && folder !== undefined ? this.membersOf(folder, name) : [],
    );
  }

  private resolve(ref: string): { members: Member[]; through?: Import; selected?: string } {
    const [name = "", selected] = ref.split(".");
    const through = selected === undefined ? undefined : this.imports.find((candidate) => candidate.name === name);
    if (!through) return { members: this.lookUp(name), selected };
    return {
      members: through.folder === undefined ? [] : this.membersOf(through.folder, selected ?? ""),
      through,
      selected,
    };
  }

  /** What using a package from outside the repository brings with it. */
  private effectsOf(path: string, name = ""): Node[] {
    const effects = CALLING_PACKAGES.flatMap(([group, packages]) => (packages.test(path) ? is.standard(group) : []));
    if (callsAnyMethod(path)) effects.push(is.CALLS_ANY_METHOD);
    if (/^os\/exec$|gexec$|icmd$/.test(path) || name === "StartProcess") effects.push(is.SPAWNS);
    if (FINDS_TEST_DATA.test(path)) effects.push(folderNode(this.folder));
    return effects;
  }

  private nodesNamed(text: string): Node[] {
    const { project, file, folder } = this;
    // Tests run in their package's folder.
    const beside = joinPath(folder, text);
    if (project.has(beside) || (project.hasFolder(beside) && /\w/.test(text) && !this.packages.nameOf(beside))) {
      return project.has(beside)
        ? [fileNode(beside), is.program(folderOf(beside))]
        : [folderNode(beside), is.program(beside)];
    }
    if (/^[./]*$/.test(text)) return [is.program(beside)];
    const prefix = text.includes("*") ? joinPath(folder, folderOf(text.slice(0, text.indexOf("*")))) : folder;
    if (prefix !== folder && project.hasFolder(prefix)) return [folderNode(prefix)];
    const imported = text.includes("/") ? this.packages.folderOfImport(folder, text) : undefined;
    const paths = [...pathsNamed(project, file.path, text), ...(imported === undefined ? [] : [imported])];
    // A word that matches a package's folder is chance, unless test code may be starting that command.
    const namesProgram = text.includes("/") || /test|e2e|integration/.test(file.path);
    const chance = /^\w+$/.test(text) ? paths.filter((path) => this.packages.nameOf(path)).map(folderNode) : [];
    return [
      ...nodesNamed(project, file.path, text).filter((node) => !chance.includes(node)),
      ...(namesProgram ? paths.map(is.program) : []),
    ];
  }

  /** Gives the nodes that a definition reaches, and adds to its hash the outside packages that it names. */
  private targetsOf(definition: Definition, hasher: Hasher): Set<Node> {
    const { folder, project } = this;
    const targets = new Set<Node>();
    const add = (nodes: Node[]) => {
      for (const node of nodes) targets.add(node);
    };
    for (const ref of definition.refs) {
      const { members, through, selected } = this.resolve(ref);
      add(members.map(({ node }) => node));
      if (through) this.usedImports.add(through);
      else if (selected) targets.add(is.mention(folder, selected));
      if (through && through.folder === undefined) {
        hasher.text(through.path);
        add(this.effectsOf(through.path, selected));
      } else if (members.length === 0 && !PREDECLARED.has(ref.replace(/\..*/, ""))) {
        // It may come from a package whose name is not the guessed one, or that is imported with a dot.
        const unnamed = through
          ? []
          : this.imports.filter(
              (other) => other.folder === undefined && (other.name === "." || (selected && !isStandard(other.path))),
            );
        for (const { path } of unnamed) add(this.effectsOf(path));
        if (unnamed.length === 0) this.missing.add(ref);
      }
    }
    for (const key of definition.keys)
      add(this.lookUp(key).flatMap(({ node, kind }) => (kind === "constant" || kind === "variable" ? node : [])));
    add(definition.mentions.map((name) => is.mention(folder, name)));
    if (definition.mentions.some((name) => name === "MethodByName" || name === "NumMethod"))
      targets.add(is.CALLS_ANY_METHOD);
    add(definition.required.map((name) => is.required(folder, name)));
    for (const text of definition.strings) add(this.nodesNamed(text));
    for (const pattern of definition.embeds ?? []) {
      const path = joinPath(folder, /[*?[]/.test(pattern) ? folderOf(pattern.replace(/[*?[].*/, "")) : pattern);
      targets.add(project.has(path) ? fileNode(path) : folderNode(path));
    }
    return targets;
  }

  private linkMethod({ name, hash }: Definition, node: Node): void {
    const { file, folder } = this;
    const [receiver = "", method = ""] = name.replace(/#\d+$/, "").split(".");
    // Whether a type satisfies an interface depends on its methods, also on those that nothing calls.
    const signature = file.declare({ name: `${name} signature`, kind: "type", hash });
    const callers = [is.mention(folder, method)];
    if (is.isExported(method)) {
      callers.push(
        is.CALLS_ANY_METHOD,
        ...CALLING_PACKAGES.flatMap(([group, , methods]) => (methods.test(method) ? is.standard(group) : [])),
      );
    }
    const types = this.lookUp(receiver).map((member) => member.node);
    for (const type of types.length > 0 ? types : [this.load]) {
      file.edge(is.required(folder, method), signature, type);
      if (COMMON_METHOD.test(method)) file.edge(type, node);
      else for (const caller of callers) file.edge(caller, node, type);
    }
  }

  /** Whether a variable's initialiser runs code, rather than only converting and allocating. */
  private runsCode({ calls = [] }: Definition): boolean {
    return calls.some((callee) => {
      const { members } = this.resolve(callee);
      return members.length > 0
        ? members.some(({ kind }) => kind !== "type")
        : !PREDECLARED.has(callee) && !PURE_CALL.test(callee);
    });
  }

  link(): void {
    const { file, folder, load, source } = this;
    const inTest = isTestFile(file.path);
    const loadHasher = new Hasher();
    for (const definition of source.definitions) {
      const { name, kind, bodyHash, lines } = definition;
      const node = declarationNode(file.path, name);
      const outside = kind === "load" ? loadHasher : new Hasher();
      for (const target of this.targetsOf(definition, outside)) file.edge(node, target);
      const hash = outside.hash(bodyHash ?? definition.hash).value;
      if (kind === "load") continue;
      const hashes = bodyHash === undefined ? { hash } : { hash: definition.hash, bodyHash: hash };
      file.declare({ name, kind: KINDS[kind], lines, ...hashes });
      if (kind === "method") this.linkMethod(definition, node);
      if (name === "main") file.edge(is.program(folder), node, is.SPAWNS);
      const runsAtStart = /^init(#|$)/.test(name) || (inTest && name === "TestMain") || this.runsCode(definition);
      // Their order is that of the file.
      if (runsAtStart) loadHasher.text(name);
      if (runsAtStart || definition.isExported || source.broken) file.edge(load, node);
    }
    this.linkImports(loadHasher);
    for (const name of [...this.missing].sort()) loadHasher.text(name);
    const widens = source.broken ? "it has a syntax error" : undefined;
    file.declare({ name: "", kind: "load", hash: loadHasher.value, widens });
    file.edge(inTest ? is.testBinary(folder) : is.imported(folder), load);
    if (file.outline.package === "main" && !inTest) file.edge(is.program(folder), load, is.SPAWNS);
    if (inTest) this.linkTests();
  }

  private linkImports(hasher: Hasher): void {
    const { file, load } = this;
    const module = this.packages.moduleOf(this.folder);
    file.edge(load, is.codeOf(module.root));
    for (const imported of this.imports) {
      const { path, name, folder } = imported;
      // An import that nothing uses is there for its effects, or is an error.
      if (!this.usedImports.has(imported)) hasher.text(`${name} ${path}`);
      if (folder !== undefined) file.edge(load, is.imported(folder));
      else if (isStandard(path) && !isInside(path, module.path || "\0")) continue;
      else {
        const required = [path, ...foldersAbove(path)].find((prefix) => module.requires.includes(prefix));
        if (required) for (const node of [is.dependency(required), is.ANY_DEPENDENCY]) file.edge(load, node);
        else hasher.text(path);
      }
    }
  }

  private linkTests(): void {
    const { file, folder, source, packages } = this;
    // The go command skips these unless they are the root of a module.
    const module = packages.moduleOf(folder);
    if (/(^|\/)[_.]/.test(file.path.slice(module.root.length))) return;
    const tags = source.constraint.match(/(?<![!\w.])[\w.]+/g)?.filter((tag) => !AUTOMATIC_TAG.test(tag)) ?? [];
    const harness: Harness = {
      runner: "go",
      root: module.root,
      flags: tags.length > 0 ? [`-tags=${tags.join(",")}`] : undefined,
    };
    const start = [
      is.testBinary(folder),
      is.imported(folder),
      ...(file.outline.package === "main" ? [is.program(folder)] : []),
    ];
    const prefix = packages.importPath(folder) || file.outline.package;
    for (const name of source.tests) {
      const node = declarationNode(file.path, name);
      const test = { name: `${prefix}.${name}`, file: file.path, harness };
      for (const root of [node, ...start]) file.test(test, root);
      if (name.startsWith("Fuzz")) file.edge(node, folderNode(joinPath(folder, `testdata/fuzz/${name}`)));
    }
    if (file.unread)
      for (const root of start) file.test({ name: file.path, file: file.path, selector: ".*", harness }, root);
  }
}
