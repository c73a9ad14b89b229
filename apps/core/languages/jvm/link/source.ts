import { folderOf, isInside, nameOf } from "../../../paths.ts";
import { Hasher } from "../../hash.ts";
import type { Declaration, LinkedFile, Project } from "../../language.ts";
import { pathsNamed } from "../../named-files.ts";
import { declarationNode, fileNode, folderNode, type Node } from "../../nodes.ts";
import { UNPARSED } from "../extract/unparsed.ts";
import {
  ANY_RESOURCE,
  type Body,
  type Code,
  keys,
  type Member,
  type Outline,
  qualify,
  type SourceBody,
} from "../facts.ts";
import type { Builds } from "../modules/builds.ts";
import { sourceSetOf } from "../modules/layout.ts";
import { type ClassContext, linkClass, linkMembers } from "./classes.ts";
import { effectsOfImport } from "./libraries.ts";
import { isFound, type Names } from "./names.ts";
import {
  ANY_TEST,
  anyUseLike,
  anyUseOf,
  CONTAINER,
  classCalled,
  classesLike,
  classNamed,
  classpath,
  FINDS_CLASSES,
  FINDS_METHODS,
  HILT,
  header,
  LIBRARY,
  loaded,
  reflected,
} from "./nodes.ts";
import { References } from "./references.ts";
import { addType, type Source, type Type } from "./scopes.ts";
import { addTest, linkTests, type TestContext, TestFinder } from "./tests.ts";

export interface Workspace {
  project: Project<Outline>;
  names: Names;
  builds: Builds;
}

export type File = LinkedFile<Outline, Body>;

function kindOf(type: Type | undefined, member: Member | undefined): Declaration["kind"] {
  if (type) return "type";
  return !member || member.kind === "function" || member.kind === "constructor" ? "function" : "value";
}

const whyUnparsed = ({ dialect }: File) =>
  dialect === "groovy"
    ? "Groovy is read only as a list of names"
    : "it has a syntax error, or syntax that is not supported";

/** Links a Java, Kotlin or Groovy file. */
export function linkSource(workspace: Workspace, file: File, source: Source, body: SourceBody): void {
  const { names, builds } = workspace;
  const module = builds.moduleOf(file.path);
  const types = new Map(source.types);
  for (const outline of body.localTypes) addType(source, types, outline, true);
  const finder = new TestFinder(names);
  const edge: File["edge"] = (from, to, when) => file.edge(from, to, when);
  const classes: ClassContext = { edge, names, module, isTest: (type, member) => finder.isTest(type, member) };
  const tests: TestContext = {
    file,
    packageName: source.outline.package,
    module,
    harness: () => builds.harnessOf(file.path),
  };

  linkHeader(workspace, file, source, body);
  edge(header(source.top), classpath(module));
  if (body.code.length === 0) linkEmpty(file, tests);
  linkCode(workspace, file, source, types, body.code);
  if (source.outline.members.length > 0) linkTopLevel(classes, source);
  for (const type of types.values()) {
    linkClass(classes, type);
    if (!type.isLocal) linkTests(tests, finder, type);
  }
  if (source.outline.unparsed) linkUnparsed(file, tests, body);
}

/** Kotlin's top-level members, which reflection finds in a class named for the file. */
function linkTopLevel(classes: ClassContext, { path, top, outline }: Source): void {
  const { edge } = classes;
  linkMembers(classes, top, outline.members);
  edge(loaded(top), header(top));
  edge(classNamed(qualify(outline.package, nameOf(path).replace(/\.kt$/, "Kt"))), reflected(top));
  for (const { name, id } of outline.members) edge(anyUseOf(name), declarationNode(path, id), reflected(top));
}

/** The package of an import, going by the case of its names. */
const packageOf = (qualified: string) => qualified.replace(/(\.[A-Z]\w*)+(\.\w+)?$|\.\w+$/, "");

const hasPackage = (project: Project, name: string) => project.providers(keys.package(name)).length > 0;

function linkHeader({ project, names }: Workspace, file: File, source: Source, body: SourceBody): void {
  const { imports, starImports, package: packageName } = source.outline;
  // An import of a name that has gone does not compile, even if nothing uses it.
  const hasher = new Hasher().hash(body.headerHash);
  for (const [, name] of imports)
    if (!isFound(names.qualified(name)) && hasPackage(project, packageOf(name))) hasher.text(name);
  const node = file.declare({ name: "", kind: "load", hash: hasher.value });
  // What is in a file too large to parse is not known, so it is taken to be used by all who can see its package.
  for (const path of project.providers(keys.empty)) {
    const folder = `/${folderOf(path)}`;
    const isIn = (name: string) => folder.endsWith(`/${name.replaceAll(".", "/")}`);
    const seen = [packageName, ...starImports, ...imports.map(([, name]) => packageOf(name))];
    if (folderOf(path) === folderOf(file.path) || seen.some(isIn)) file.edge(node, declarationNode(path, UNPARSED));
  }
}

function linkEmpty(file: File, tests: TestContext): void {
  const node = file.declare({ name: UNPARSED, kind: "load", hash: 0 });
  const [, folders = "", name] = /(?:.*\/(?:java|kotlin)\/(.*\/)?)?(\w+(?:Tests?|IT|Spec))\.\w+$/.exec(file.path) ?? [];
  if (file.unread && name)
    addTest({ ...tests, packageName: folders.slice(0, -1).replaceAll("/", ".") }, name, undefined, node);
}

function linkUnparsed(file: File, tests: TestContext, { likelyTests = [] }: SourceBody): void {
  const node = declarationNode(file.path, UNPARSED);
  file.edge(node, declarationNode(file.path, ""));
  file.edge(classNamed(qualify(tests.packageName, nameOf(file.path).replace(/\.\w+$/, ""))), node);
  // It may inherit any test, or else be a bean.
  if (likelyTests.length > 0) file.edge(node, ANY_TEST);
  else for (const scanner of [CONTAINER, HILT]) file.edge(scanner, node, classpath(tests.module));
  for (const [className, methods] of likelyTests)
    for (const method of methods.length > 0 ? methods : [undefined]) addTest(tests, className, method, node);
}

function linkCode(workspace: Workspace, file: File, source: Source, types: Map<string, Type>, all: Code[]): void {
  const references = new References(workspace.names, source, types.values());
  const members = new Map(
    [source.outline, ...[...types.values()].map(({ outline }) => outline)].flatMap((owner) =>
      owner.members.map((member) => [member.id, member]),
    ),
  );
  const { starImports } = source.outline;
  const outsideStars = starImports.filter(
    (name) => !hasPackage(workspace.project, name) && !isFound(workspace.names.qualified(name)),
  );
  for (const code of all) {
    const scope = types.get(code.scope ?? "") ?? source.top;
    const { nodes, external, usesStarImport } = references.follow(scope, code.references);
    if (usesStarImport) for (const name of outsideStars) external.add(name);
    // The same simple name means other code once its import changes.
    const hasher = new Hasher().hash(code.hash);
    for (const name of external) {
      hasher.text(name);
      for (const effect of effectsOfImport(name)) nodes.add(effect);
    }
    const { id: name, bodyHash, lines } = code;
    const widens = name === UNPARSED ? whyUnparsed(file) : undefined;
    const node = file.declare({
      name,
      kind: kindOf(types.get(name), members.get(name)),
      hash: hasher.value,
      bodyHash,
      lines,
      widens,
    });
    for (const id of code.nested ?? []) {
      const type = types.get(id);
      nodes.add(type ? reflected(type) : declarationNode(file.path, id));
    }
    if (code.references.includes(ANY_RESOURCE))
      for (const folder of workspace.builds.resourcesOf(file.path)) nodes.add(folderNode(folder));
    for (const text of code.strings ?? []) linkString(workspace, file, node, text, nodes);
    nodes.delete(node);
    for (const to of nodes) file.edge(node, to);
  }
}

/** A bare word that matches a package or a folder around the code is chance, not a reference. */
function mayHoldData(folder: string, from: string): boolean {
  const content = sourceSetOf(folder)?.content ?? "";
  return !isInside(from, folder) && !/^(java|kotlin|groovy)$/.test(content) && !/(^|\/)src(\/[^/]+)?$/.test(folder);
}

/** A string may name a file, a class or a method. */
function linkString({ project }: Workspace, file: File, node: Node, text: string, nodes: Set<Node>): void {
  const path = text.replace(/^(classpath\*?|file):/, "");
  for (const found of pathsNamed(project, file.path, path)) {
    if (project.has(found)) nodes.add(fileNode(found));
    else if (/[/\\]/.test(path) || mayHoldData(found, file.path)) nodes.add(folderNode(found));
  }
  const [, prefix = "", star, suffix = ""] = /^([\w.$]*)(\*)?([\w.$]*)(?:#.*)?$/.exec(text) ?? [];
  if (prefix + suffix === "") return;
  const isDotted = (prefix + suffix).includes(".");
  if (star) {
    file.edge(node, classesLike(prefix, suffix), FINDS_CLASSES);
    if (!isDotted) file.edge(node, anyUseLike(prefix, suffix), FINDS_METHODS);
  } else if (!isDotted) {
    if (/^[A-Z]/.test(prefix)) file.edge(node, classCalled(prefix), FINDS_CLASSES);
    if (!/^\d/.test(prefix)) file.edge(node, anyUseOf(prefix), FINDS_METHODS);
  } else if (/^([a-z]\w*\.)+[A-Z]/.test(prefix)) nodes.add(classNamed(prefix));
  else if (
    /^([a-z]\w*\.)+[a-z]\w*$/.test(prefix) &&
    project.named(prefix.slice(prefix.lastIndexOf(".") + 1)).length > 0
  )
    file.edge(node, classesLike(`${prefix}.`, ""), LIBRARY);
}
