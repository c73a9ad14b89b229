import type { Project } from "../../language.ts";
import { keys, type Member, type Outline, PRIVATE, qualify, UNKNOWN } from "../facts.ts";
import { sourceSetOf } from "../modules/layout.ts";

import { IndexedSource, isSame, isType, type Scope, type Source, type Type } from "./scopes.ts";

export interface FoundMember {
  member: Member;
  owner: Scope;
  /** The type on which it was found, which may inherit it. */
  holder: Scope;
}

/** What a name may mean. */
export interface Found {
  types: Type[];
  members: FoundMember[];
  /** Files with a syntax error that may declare it. */
  unparsed: string[];
  /** Imports from outside the repository. */
  external: string[];
}

export interface Lineage {
  supers: Type[];
  /** The type itself, then all of its ancestors in the repository. */
  types: Type[];
  /** The ancestors outside the repository, qualified as far as imports tell. */
  external: string[];
  unparsed: string[];
}

export const nothing = (): Found => ({ types: [], members: [], unparsed: [], external: [] });

export const isFound = (found: Found): boolean => found.types.length + found.members.length + found.unparsed.length > 0;

function merge(into: Found, from: Found): void {
  if (into.types.length === 0) into.types = from.types;
  into.members.push(...from.members);
  into.unparsed.push(...from.unparsed);
  into.external.push(...from.external);
}

/** Resolves names by the scope rules of Java and Kotlin. Imports decide: no build file is asked. */
export class Names {
  readonly source: (path: string) => Source | undefined;
  /** What a qualified name means, be it a type, a nested type or a member. */
  readonly qualified: (name: string) => Found;
  private readonly topLevel: (name: string) => Found;
  private readonly directSupers: (key: string) => Found;
  private readonly sharedLineage: (key: string) => Lineage;
  /** Guards against inheritance cycles, which do not compile. */
  private readonly resolving = new Set<string>();
  private readonly project: Project<Outline>;

  constructor(project: Project<Outline>) {
    this.project = project;
    this.source = project.memo("jvm source", (path) => {
      const outline = project.outline(path)?.source;
      return outline && new IndexedSource(path, outline);
    });
    this.topLevel = project.memo("jvm top level", (name) => this.findTopLevel(name));
    this.qualified = project.memo("jvm qualified", (name) => this.findQualified(name));
    const typeAt = (key: string) => {
      const [path = "", id = ""] = key.split("\0");
      return this.source(path)?.types.get(id);
    };
    this.directSupers = project.memo("jvm supers", (key) => this.findSupers(typeAt(key)));
    this.sharedLineage = project.memo("jvm lineage", (key) => this.findLineage(typeAt(key)));
  }

  lineage(type: Type): Lineage {
    if (type.isLocal || this.resolving.size > 0) return this.findLineage(type);
    return this.sharedLineage(`${type.path}\0${type.id}`);
  }

  /** The members and nested types of this name that a type has or inherits. */
  inType(type: Type, name: string, withCompanions: boolean): Found {
    const found = nothing();
    const { types, unparsed } = this.lineage(type);
    found.unparsed.push(...unparsed);
    for (const owner of types) {
      const nested = owner.nested.get(name);
      if (nested && found.types.length === 0) found.types = [nested];
      for (const member of owner.members.get(name) ?? []) found.members.push({ member, owner, holder: type });
      if (!withCompanions || !owner.companion) continue;
      const inCompanion = this.inType(owner.companion, name, false);
      merge(found, inCompanion);
    }
    return found;
  }

  /** All that a simple name may mean in a scope. Of types only the nearest is given, but members of every level. */
  inScope(scope: Scope, name: string): Found {
    const found = nothing();
    for (let level = scope; isType(level); level = level.outer)
      merge(found, { ...this.inType(level, name, true), unparsed: [] });
    const { source } = scope;
    const own = source.top.nested.get(name);
    const imports = source.imports.get(name) ?? [];
    if (own && found.types.length === 0 && imports.length === 0) found.types = [own];
    for (const qualified of imports) {
      const imported = this.qualified(qualified);
      if (isFound(imported)) merge(found, this.visibleFrom(source, imported));
      else found.external.push(qualified);
    }
    const around = [source.outline.package, ...source.outline.starImports];
    for (const [index, prefix] of around.entries()) {
      const full = qualify(prefix, name);
      const other = this.visibleFrom(source, index === 0 ? this.topLevel(full) : this.qualified(full));
      merge(found, imports.length > 0 ? { ...other, types: [] } : other);
    }
    return found;
  }

  /** What a type's name, which may have dots, means in a scope. */
  type(scope: Scope, name: string): Found {
    const [head = "", ...rest] = name.split(".");
    const found = { ...this.inScope(scope, head), members: [] };
    if (found.types.length > 0) found.external = [];
    if (isFound(found)) return { ...this.descend(found, rest), members: [] };
    if (found.external.length > 0) return { ...found, external: found.external.map((to) => [to, ...rest].join(".")) };
    const qualified = rest.length > 0 ? this.qualified(name) : found;
    if (isFound(qualified)) return { ...this.visibleFrom(scope.source, qualified), members: [] };
    return { ...found, external: /^[a-z].*\./.test(name) ? [name] : [] };
  }

  /** The package whose top-level members Java reaches through this class, if it is a Kotlin file's. */
  facadePackage(qualified: string): string | undefined {
    const isFacade = qualified.endsWith("Kt") || this.project.providers(keys.facade(qualified)).length > 0;
    return isFacade ? qualified.slice(0, Math.max(qualified.lastIndexOf("."), 0)) : undefined;
  }

  /** Leaves out what is private to another file, and prefers a module's own class to a namesake in another. */
  private visibleFrom(source: Source, found: Found): Found {
    if (found.types.length < 2 && found.members.length === 0) return found;
    const isVisible = (path: string, flags: number) => path === source.path || !(flags & PRIVATE);
    const types = found.types.filter(({ path, outline }) => isVisible(path, outline.flags));
    const module = sourceSetOf(source.path)?.module;
    const near = types.filter(({ path }) => module !== undefined && sourceSetOf(path)?.module === module);
    const members = found.members.filter(({ member, owner }) => isVisible(owner.path, member.flags));
    return { ...found, types: near.length > 0 ? near : types, members };
  }

  private findTopLevel(qualified: string): Found {
    const found = nothing();
    const name = qualified.slice(qualified.lastIndexOf(".") + 1);
    for (const path of this.project.providers(qualified)) {
      const source = this.source(path);
      if (!source) continue;
      const { top } = source;
      const type = top.nested.get(name);
      if (type) found.types.push(type);
      if (source.outline.unparsed) found.unparsed.push(path);
      for (const member of top.members.get(name) ?? []) found.members.push({ member, owner: top, holder: top });
    }
    return found;
  }

  private findQualified(qualified: string): Found {
    const found = this.topLevel(qualified);
    const dot = qualified.lastIndexOf(".");
    if (isFound(found) || dot < 0) return found;
    const [prefix, name] = [qualified.slice(0, dot), qualified.slice(dot + 1)];
    const outer = this.qualified(prefix);
    if (isFound(outer)) return this.descend(outer, [name]);
    const facade = /(^|\.)[A-Z]\w*$/.test(prefix) ? this.facadePackage(prefix) : undefined;
    return facade === undefined ? found : this.topLevel(qualify(facade, name));
  }

  /** Follows names into types.  */
  private descend(start: Found, names: string[]): Found {
    return names.reduce((outer, name) => {
      const found = { ...nothing(), unparsed: [...outer.unparsed] };
      for (const type of outer.types) {
        const nested = type.nested.get(name);
        const inner = nested ? { ...nothing(), types: [nested] } : this.inType(type, name, true);
        found.types.push(...inner.types);
        found.members.push(...inner.members);
      }
      return found;
    }, start);
  }

  private findSupers(type: Type | undefined): Found {
    const found = nothing();
    for (const name of type?.outline.supers ?? []) {
      const base = type && name !== UNKNOWN ? this.type(type.outer, name) : nothing();
      found.types.push(...base.types);
      found.unparsed.push(...base.unparsed);
      if (base.types.length === 0) found.external.push(base.external[0] ?? name);
    }
    return found;
  }

  private supersOf(type: Type): Found {
    if (type.outline.supers.length === 0) return nothing();
    if (type.isLocal) return this.findSupers(type);
    const key = `${type.path}\0${type.id}`;
    if (this.resolving.has(key)) return nothing();
    this.resolving.add(key);
    try {
      return this.directSupers(key);
    } finally {
      this.resolving.delete(key);
    }
  }

  private findLineage(type: Type | undefined): Lineage {
    const lineage: Lineage = { supers: [], types: type ? [type] : [], external: [], unparsed: [] };
    for (const ancestor of lineage.types) {
      const { types, external, unparsed } = this.supersOf(ancestor);
      if (ancestor === type) lineage.supers = types;
      lineage.types.push(...types.filter((base) => !lineage.types.some((known) => isSame(known, base))));
      lineage.external.push(...external);
      lineage.unparsed.push(...unparsed);
    }
    return lineage;
  }
}
