import type { Declaration } from "../language.ts";
import type { Value } from "./value.ts";

/**
 * A root and the members read from it, joined by spaces. The root is a top-level unit, or `#2` for the third of the
 * file's `modules`: `api users list`, `#2 default`. The member `*` stands for any.
 */
export type Reference = string;

export const ANY_MEMBER = "*";
/** As a member: the class or object itself, and none of its functions. */
export const ITSELF = "@";
/** As a member: each export of a module that something mentions. */
export const MENTIONED = "?";
/** The export that `module.exports = value` sets. */
export const WHOLE_EXPORT = "=";
/** The unit that holds a file's type syntax. */
export const TYPES = "(types)";
/** The specifier by which a CommonJS module refers to its own exports. */
export const SELF = "";

export interface Outline {
  module?: ModuleOutline;
  /** What a manifest or a config says. */
  value?: Value;
}

interface ModuleOutline {
  /** The specifiers that references count. */
  modules: string[];
  /** The reference is "" for a type, and for a value that only load-time code makes. */
  exports: [name: string, reference: Reference][];
  /** The modules whose exports it passes on. */
  stars: number[];
  /** The top-level units whose members are live one by one. */
  classes: string[];
  objects: string[];
  /** It may export more than it lists, as CommonJS and components do. */
  open: boolean;
}

export interface Body {
  code?: Code;
  /** Of what matters in a config or a manifest. */
  hash?: number;
  /** Why a manifest, config or lockfile could not be read. */
  error?: string;
  packages?: LockedPackage[];
}

/** All the locked versions of one package. */
export type LockedPackage = [name: string, hash: number, dependencies: string[]];

export interface Code {
  /** Load-time code is the first. */
  units: Unit[];
  /** What an `import` statement or load-time code reads, though it may not call it. */
  reads: Reference[];
  /** The tags of `@jsx`, `@jsxImportSource` and `@vitest-environment` comments and their like, with their values. */
  pragmas: [tag: string, value: string][];
  /** For a file with JSX: its top-level names, since a config may make any of them the factory. */
  bindings?: [name: string, reference: Reference][];
  /** The classes that it makes instances of, if it calls a member by a computed name. */
  constructed?: Reference[];
  traits: Trait[];
}

export type Trait = "asserts types" | "declares globals" | "has inline tests" | "has root hooks";

/** A declaration, and what its code refers to. */
export interface Unit extends Declaration {
  /** The index of the unit that holds it. */
  parent?: number;
  /** Set if it is live only when something mentions this name. */
  member?: string;
  /** Set if it is also live when its file is loaded and something mentions this name. */
  stored?: string;
  references?: Reference[];
  /** Names of members, or patterns with one `*`. */
  mentions?: string[];
  /** Members of `this` that the class around it defines. */
  ownMentions?: string[];
  /** The modules that it loads. */
  loads?: number[];
  /** Strings that may name files, with `*` for each unknown part. One that starts with `**` is surely a path. */
  paths?: string[];
  /** Computed specifiers, with `*` for each unknown part. */
  globs?: string[];
  mocks?: number[];
  /** A class's bases and interfaces: references, or the names of globals after a `.`. */
  bases?: Reference[];
  /** As `callee>argument`: what it hands to a function that may be a library's. */
  handsOver?: string[];
  /** For `const value = new Class()`: the class. */
  instanceOf?: Reference;
  acts?: Act[];
}

export type Act = "jsx" | "eval" | "computed call" | "uses types" | "starts worker" | "runs package script";
