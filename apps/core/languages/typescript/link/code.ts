import { groupBy } from "../../../collections.ts";
import { folderOf } from "../../../paths.ts";
import { Hasher } from "../../hash.ts";
import type { LinkedFile } from "../../language.ts";
import { anythingIn, declarationNode, type Node } from "../../nodes.ts";
import {
  type Body,
  type Code,
  MENTIONED,
  type Outline,
  type Reference,
  SELF,
  type Unit,
  WHOLE_EXPORT,
} from "../facts.ts";
import * as nodes from "./graph-nodes.ts";
import { jsxRuntime } from "./jsx.ts";
import { linkNamedFiles } from "./named.ts";
import { nodesOf, type Target, UNLISTED } from "./references.ts";
import type { Scope } from "./scope.ts";
import { linkTest } from "./tests.ts";

/** What well-known base classes call on their subclasses. Any other base from outside may call anything. */
const KNOWN_BASES: [RegExp, string[]][] = [
  [/^\.(\w*Error|DOMException)$/, ["stack", "cause", "code"]],
  [/^\.(Weak)?(Map|Set)$/, ["set", "add", "has", "keys", "entries", "values", "size"]],
  [/^\.(Object|Array|Promise|Date|(Custom)?Event|EventTarget)$/, ["toISOString", "resolve"]],
  [
    /^(node:)?events( default)?( EventEmitter)?$/,
    ["emit", "on", "addListener", "removeListener", "removeAllListeners"],
  ],
];

/** Tells targets apart, so that code changes when one of its names comes to stand for something else. */
const describe = (target: Target): string =>
  target.kind === "exports" ? target.path : `${"path" in target ? target.path : ""} ${target.name} ${target.members}`;

class CodeLinker {
  private readonly resolved = new Map<Reference, { targets: Target[]; nodes: Node[]; hash: number }>();
  private members: Map<string, Unit[]> | undefined;
  private jsx: Node[] | undefined;

  constructor(
    private readonly scope: Scope,
    private readonly file: LinkedFile<Outline, Body>,
    private readonly code: Code,
  ) {}

  private resolve(reference: Reference) {
    let resolved = this.resolved.get(reference);
    if (!resolved) {
      const targets = this.scope.targetsOf(this.file.path, reference);
      const hasher = new Hasher();
      if (reference.startsWith("#")) for (const target of targets) hasher.text(describe(target));
      resolved = { targets, nodes: targets.flatMap(nodesOf), hash: hasher.value };
      this.resolved.set(reference, resolved);
    }
    return resolved;
  }

  private loaded(module: number) {
    const specifier = this.file.outline.module?.modules[module] ?? SELF;
    return specifier === SELF ? { files: [], nodes: [] } : this.scope.load(this.file.path, specifier);
  }

  private allMembers(reference: Reference): Node[] {
    return this.resolve(reference).targets.flatMap((target) =>
      target.kind === "class" || target.kind === "value" ? [nodes.membersNode(target.path, target.name)] : [],
    );
  }

  /** What a class reaches because of its bases, which may call its members. */
  private linkBase(unit: Unit, base: Reference): Node[] {
    const { file } = this;
    const [own, members] = [declarationNode(file.path, unit.name), nodes.membersNode(file.path, unit.name)];
    const calledBy = (name: string) =>
      KNOWN_BASES.find(([known]) => known.test(name))?.[1].map(nodes.mention) ?? [members];
    if (base.startsWith(".")) return calledBy(base);
    if (base.startsWith("implements ")) {
      const declared = base.slice("implements ".length);
      return !declared || this.resolve(declared).targets.some(({ kind }) => kind === "outside") ? [members] : [];
    }
    const { targets } = this.resolve(base);
    if (targets.length === 0) return [members];
    return targets.flatMap((target) => {
      if (target.kind === "outside") return calledBy(target.members.join(" "));
      if (target.kind !== "class" || target.members.length > 0) return [members];
      const inherited = nodes.membersNode(target.path, target.name);
      file.edge(members, inherited);
      file.edge(inherited, members, own);
      return [nodes.subclassNode(target.path, target.name)];
    });
  }

  private linkActs(unit: Unit): Node[] {
    const { scope, file, code } = this;
    return (unit.acts ?? []).flatMap((act) => {
      switch (act) {
        case "jsx":
          this.jsx ??= jsxRuntime(scope, file.path, code);
          return this.jsx;
        case "eval":
          return [nodes.mentionsLike("", "")];
        case "computed call":
          return (code.constructed ?? []).flatMap((reference) => this.allMembers(reference));
        case "uses types":
          return [nodes.typesNode(file.path)];
        case "starts worker":
          return [nodes.RUNS_NAMED_CODE];
        default:
          return [anythingIn(scope.packages.rootOf(folderOf(file.path)))];
      }
    });
  }

  /** An import needs its name to exist, and a load-time read needs the value that it reads a member of. */
  private linkReads(reached: Set<Node>, hasher: Hasher): void {
    for (const reference of this.code.reads) {
      const targets = this.scope.targetsOf(this.file.path, reference);
      if (targets.every((target) => target.kind === "loaded" && target.name === UNLISTED)) hasher.text(reference);
      for (const target of targets)
        if ("path" in target && target.kind !== "exports" && target.members.length > 0)
          for (const node of [...nodesOf(target), ...target.members.map(nodes.mention)]) reached.add(node);
    }
  }

  /** Each export of the namespace is live for those who reach `user` and mention its name. */
  private linkMentioned(user: Node, namespace: Reference): void {
    const { scope, file } = this;
    for (const target of this.resolve(namespace).targets) {
      if (target.kind !== "exports") continue;
      const names = scope.exportNames(target.path);
      if (names.includes(WHOLE_EXPORT)) file.edge(user, nodes.exportsNode(target.path));
      for (const name of new Set(names))
        for (const to of this.resolve(`${namespace} ${name}`).nodes) file.edge(nodes.mention(name), to, user);
    }
  }

  /** `this.name` is the class's own member, unless a subclass overrides it. */
  private linkOwnMentions(unit: Unit, node: Node, names: string[]): Node[] {
    const { path } = this.file;
    const outermost = (inner: Unit): Unit => {
      const parent = this.code.units[inner.parent ?? -1];
      return parent ? outermost(parent) : inner;
    };
    const holder = outermost(unit);
    for (const name of names) this.file.edge(node, nodes.mention(name), nodes.subclassNode(path, holder.name));
    this.members ??= groupBy(
      this.code.units,
      ({ parent, member }) => `${this.code.units[parent ?? -1]?.name} ${member}`,
    );
    return names
      .flatMap((name) => this.members?.get(`${holder.name} ${name}`) ?? [])
      .map(({ name }) => declarationNode(path, name));
  }

  private linkUnit(unit: Unit): void {
    const { scope, file } = this;
    const node = declarationNode(file.path, unit.name);
    const reached = new Set<Node>();
    const add = (more: readonly Node[]) => {
      for (const to of more) reached.add(to);
    };
    const hasher = new Hasher().hash(unit.bodyHash ?? unit.hash);
    for (const reference of unit.references ?? []) {
      if (reference.endsWith(` ${MENTIONED}`)) this.linkMentioned(node, reference.slice(0, -2));
      // A type's `typeof` runs nothing. Only a test's own shows which values it is about.
      else if (unit.kind !== "type" || scope.suites.testAt(file.path)) {
        const resolved = this.resolve(reference);
        hasher.hash(resolved.hash);
        add(resolved.nodes);
      } else hasher.hash(this.code.units.find(({ name }) => name === reference)?.hash ?? 0);
    }
    for (const name of unit.mentions ?? []) {
      const star = name.indexOf("*");
      reached.add(star < 0 ? nodes.mention(name) : nodes.mentionsLike(name.slice(0, star), name.slice(star + 1)));
    }
    for (const module of unit.loads ?? []) {
      const loaded = this.loaded(module);
      add(unit.kind === "type" ? loaded.files.map(nodes.typesNode) : scope.loadNodes(loaded));
    }
    for (const module of unit.mocks ?? [])
      add(this.loaded(module).files.flatMap(scope.modules.mocksOf).flatMap(scope.wholeNodes));
    for (const base of unit.bases ?? []) add(this.linkBase(unit, base));
    for (const pair of unit.handsOver ?? []) {
      const [callee, argument = ""] = pair.split(">");
      if (!callee || this.resolve(callee).targets.some(({ kind }) => kind === "outside"))
        add(this.allMembers(argument));
    }
    for (const members of unit.instanceOf ? this.allMembers(unit.instanceOf) : [])
      file.edge(nodes.membersNode(file.path, unit.name), members);
    add(this.linkActs(unit));
    if (unit.ownMentions) add(this.linkOwnMentions(unit, node, unit.ownMentions));
    if (unit.kind === "load") this.linkReads(reached, hasher);
    const { name, kind, lines, widens } = unit;
    const hashes = unit.bodyHash === undefined ? { hash: hasher.value } : { hash: unit.hash, bodyHash: hasher.value };
    file.declare({ name, kind, lines, widens, ...hashes });
    for (const to of reached) if (to !== node) file.edge(node, to);
    this.linkParent(unit, node);
  }

  private linkParent({ parent, member, stored }: Unit, node: Node): void {
    const { file } = this;
    const name = parent === undefined ? undefined : this.code.units[parent]?.name;
    if (name === undefined) return;
    const holder = declarationNode(file.path, name);
    if (stored) file.edge(nodes.mention(stored), node, nodes.loadNode(file.path));
    if (member === undefined) file.edge(holder, node);
    else for (const from of [nodes.mention(member), nodes.membersNode(file.path, name)]) file.edge(from, node, holder);
  }

  private linkExports(): void {
    const { file } = this;
    const { exports = [], stars = [] } = file.outline.module ?? {};
    const references = [...exports.map(([, reference]) => reference), ...stars.map((module) => `#${module}`)];
    const reached = new Set(references.flatMap((reference) => (reference ? this.resolve(reference).nodes : [])));
    for (const node of reached) file.edge(nodes.exportsNode(file.path), node);
  }

  link(): void {
    const { scope, file, code } = this;
    for (const unit of code.units) this.linkUnit(unit);
    this.linkExports();
    linkNamedFiles(scope, file, code);
    const isTest = linkTest(scope, file, code);
    if (!isTest && code.traits.includes("declares globals") && file.dialect.includes("ts"))
      file.edge(nodes.GLOBAL_TYPES, nodes.typesNode(file.path));
  }
}

export function linkCode(scope: Scope, file: LinkedFile<Outline, Body>, code: Code): void {
  new CodeLinker(scope, file, code).link();
}
