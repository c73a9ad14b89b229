import { append } from "../../../collections.ts";
import { type Member, namesOf, type SourceOutline, type TypeOutline } from "../facts.ts";

/** A source file's outline, indexed by name. */
export interface Source {
  path: string;
  outline: SourceOutline;
  imports: Map<string, string[]>;
  types: Map<string, Type>;
  /** Holds the top-level types and members. */
  top: Scope;
}

/** A file's top level, or a type. */
export interface Scope {
  path: string;
  id: string;
  source: Source;
  outer?: Scope;
  outline?: TypeOutline;
  members: Map<string, Member[]>;
  nested: Map<string, Type>;
  companion?: Type;
}

export interface Type extends Scope {
  outline: TypeOutline;
  outer: Scope;
  /** Local types are in no outline, so nothing about them is kept between files. */
  isLocal: boolean;
}

export const isType = (scope: Scope): scope is Type => scope.outline !== undefined;

export const isSame = (one: Scope, other: Scope): boolean => one.id === other.id && one.path === other.path;

function indexMembers(members: Member[]): Map<string, Member[]> {
  const index = new Map<string, Member[]>();
  for (const member of members) for (const name of new Set(namesOf(member))) append(index, name, member);
  return index;
}

/** Adds a type to `types`, which holds those around it. */
export function addType(source: Source, types: Map<string, Type>, outline: TypeOutline, isLocal: boolean): Type {
  const outer = types.get(outline.outer ?? "") ?? source.top;
  const members = indexMembers(outline.members);
  const type: Type = { path: source.path, id: outline.id, source, outer, outline, members, nested: new Map(), isLocal };
  types.set(outline.id, type);
  if (isLocal) return type;
  outer.nested.set(outline.name, type);
  if (outline.kind === "companion") outer.companion = type;
  return type;
}

export class IndexedSource implements Source {
  readonly path: string;
  readonly outline: SourceOutline;
  readonly imports = new Map<string, string[]>();
  readonly types = new Map<string, Type>();
  readonly top: Scope;

  constructor(path: string, outline: SourceOutline) {
    this.path = path;
    this.outline = outline;
    this.top = { path, id: "", source: this, members: indexMembers(outline.members), nested: new Map() };
    for (const [alias, qualified] of outline.imports) append(this.imports, alias, qualified);
    for (const type of outline.types) addType(this, this.types, type, false);
  }
}
