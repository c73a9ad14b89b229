import type { Node, Span } from "oxc-parser";
import { Hasher } from "../../hash.ts";
import { lineFinder } from "../../lines.ts";
import { type Act, type Reference, type Trait, TYPES, type Unit } from "../facts.ts";

import { builtText } from "./syntax.ts";

/** Bounds the work on constants that refer to each other. */
const MOST_CONSTANTS = 20;

type Listed = "references" | "mentions" | "paths" | "globs" | "bases" | "handsOver" | "ownMentions";

/** A unit while its code is read. */
export class Draft {
  readonly head = new Hasher();
  /** Where syntax is hashed now: the head, and then a function's body. */
  hasher = this.head;
  private readonly lists: Partial<Record<Listed, Set<string>>> = {};

  constructor(
    readonly unit: Unit,
    readonly index: number,
  ) {}

  add(list: Listed, item: string): void {
    this.lists[list] ??= new Set();
    this.lists[list].add(item);
  }

  mention(name: string | undefined): void {
    if (name && !name.includes("*")) this.add("mentions", name);
  }

  startBody(): void {
    this.hasher = new Hasher();
  }

  act(act: Act): void {
    this.unit.acts ??= [];
    if (!this.unit.acts.includes(act)) this.unit.acts.push(act);
  }

  load(module: number): void {
    this.unit.loads ??= [];
    if (!this.unit.loads.includes(module)) this.unit.loads.push(module);
  }

  finish(): Unit {
    const { unit, lists } = this;
    unit.hash = this.head.value;
    if (this.hasher !== this.head) unit.bodyHash = this.hasher.value;
    if (lists.references) unit.references = [...lists.references];
    if (lists.mentions) unit.mentions = [...lists.mentions];
    if (lists.paths) unit.paths = [...lists.paths];
    if (lists.globs) unit.globs = [...lists.globs];
    if (lists.handsOver) unit.handsOver = [...lists.handsOver];
    if (lists.ownMentions) unit.ownMentions = [...lists.ownMentions];
    if (lists.bases) unit.bases = [...lists.bases];
    return unit;
  }
}

/** A use of a name, which waits until the scope that declares the name is known. */
export interface Use {
  name: string;
  /** Each with a space before it. */
  members: string;
  draft: Draft;
  role?: "base" | "interface" | "constructed" | "handed over" | "read";
  /** What it is handed over to. */
  callee?: Reference;
}

interface Scope {
  /** Where its uses start. */
  start: number;
  /** Each name, with the module's export that it stands for, if any. */
  names: Map<string, Reference | undefined> | undefined;
  holdsVars: boolean;
  constants?: Map<string, Node>;
}

/** What is known of one file while it is read. */
export class FileDraft {
  readonly drafts: Draft[] = [];
  readonly specifiers: string[] = [];
  /** What each top-level name stands for. "" is a value that load-time code makes. */
  readonly bindings = new Map<string, Reference>();
  /** In the end: the uses of top-level and global names. */
  readonly uses: Use[] = [];
  /** The modules whose exports it passes on. */
  readonly stars: number[] = [];
  readonly traits = new Set<Trait>();
  /** The names that units have or will have. */
  readonly taken = new Set<string>();
  readonly load: Draft;
  readonly types: Draft;
  private readonly ordinals = new Map<string, number>();
  private readonly modules = new Map<string, number>();
  private readonly constants = new Map<string, Node>();
  private readonly scopes: Scope[] = [];
  private readonly lineAt: (offset: number) => number;

  constructor(text: string) {
    this.lineAt = lineFinder(text);
    this.load = this.declare("", "load");
    this.types = this.declare(TYPES, "type");
  }

  declare(name: string, kind: Unit["kind"], span?: Span): Draft {
    const unit: Unit = { name, kind, hash: 0 };
    if (span) unit.lines = [this.lineAt(span.start), this.lineAt(span.end)];
    const draft = new Draft(unit, this.drafts.length);
    this.drafts.push(draft);
    this.taken.add(name);
    return draft;
  }

  declareIn(parent: Draft, name: string, kind: Unit["kind"], span: Span): Draft {
    const draft = this.declare(this.unique(parent === this.load ? name : `${parent.unit.name}.${name}`), kind, span);
    draft.unit.parent = parent.index;
    return draft;
  }

  /** A name that no unit has, and that can be the root of a reference. */
  unique(wanted: string): string {
    const name = wanted.replaceAll(" ", "_") || "_";
    if (!this.taken.has(name)) return name;
    const ordinal = (this.ordinals.get(name) ?? 1) + 1;
    this.ordinals.set(name, ordinal);
    return this.unique(`${name}#${ordinal}`);
  }

  module(specifier: string): number {
    const index = this.modules.get(specifier) ?? this.specifiers.push(specifier) - 1;
    this.modules.set(specifier, index);
    return index;
  }

  enterScope(holdsVars = false): void {
    this.scopes.push({ start: this.uses.length, names: undefined, holdsVars });
  }

  /** Declares a local name, and tells whether it is one: top-level names are declared beforehand. */
  bind(name: string, isVar = false, alias?: Reference): boolean {
    const scope = isVar ? this.scopes.findLast(({ holdsVars }) => holdsVars) : this.scopes.at(-1);
    if (!scope) return false;
    scope.names ??= new Map();
    scope.names.set(name, alias ?? scope.names.get(name));
    return true;
  }

  noteConstant(name: string, value: Node): void {
    const scope = this.scopes.at(-1);
    if (scope) scope.constants ??= new Map();
    (scope?.constants ?? this.constants).set(name, value);
  }

  /** The text that an expression builds, with the constants that are in scope filled in. */
  textOf(node: Node): string {
    let steps = 0;
    return builtText(node, (name) => (steps++ < MOST_CONSTANTS ? this.constantOf(name) : undefined));
  }

  constantOf(name: string): Node | undefined {
    const scope = this.scopes.findLast(({ names }) => names?.has(name));
    return (scope ? scope.constants : this.constants)?.get(name);
  }

  leaveScope(): void {
    const { uses } = this;
    const scope = this.scopes.pop();
    if (!scope?.names) return;
    let kept = scope.start;
    for (let index = kept; index < uses.length; index++) {
      const use = uses[index];
      if (use === undefined) break;
      if (!scope.names.has(use.name)) uses[kept++] = use;
      else {
        const alias = scope.names.get(use.name);
        if (alias) use.draft.add("references", alias + use.members);
      }
    }
    uses.length = kept;
  }
}
