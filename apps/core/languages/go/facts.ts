import type { LinkedFile, Project } from "../language.ts";

export interface Definition {
  /** `Name`, or `Type.Method`. A repeated `init` or `_` has an ordinal. */
  name: string;
  kind: "load" | "function" | "method" | "type" | "variable" | "constant";
  hash: number;
  bodyHash?: number;
  lines?: [number, number];
  /** Names that are not local, each with the selector that follows it, if any: `x`, `pkg.Name`. */
  refs: string[];
  /** Keys in composite literals, which are names or fields. */
  keys: string[];
  /** Selected fields and methods. */
  mentions: string[];
  /** Methods that its interface types ask for. */
  required: string[];
  /** Strings that may name a file, with `*` for each unknown part. */
  strings: string[];
  /** What a variable's initialiser calls, with "" for a callee that is no name. */
  calls?: string[];
  /** Patterns of `//go:embed`. */
  embeds?: string[];
  /** C code or another package calls it by a directive. */
  isExported?: true;
}

export interface SourceBody {
  /** The file's load-time code comes first. */
  definitions: Definition[];
  imports: [path: string, name?: string][];
  tests: string[];
  /** The `//go:build` expression. */
  constraint: string;
  broken: boolean;
}

export interface ModuleBody {
  /** Of everything but the required modules. */
  hash: number;
  requires: [path: string, hash: number, isIndirect: boolean][];
}

export interface Outline {
  package?: string;
  /** The names that a file adds to its package. */
  names?: [name: string, kind: Definition["kind"]][];
  module?: string;
  requires?: string[];
  /** Modules that a `replace` directive takes from a folder. */
  replaced?: [path: string, folder: string][];
}

export interface Body {
  source?: SourceBody;
  module?: ModuleBody;
}

export type GoProject = Project<Outline>;
export type GoFile = LinkedFile<Outline, Body>;

/** The key under which `Project.providers` finds a module's `go.mod`. */
export const moduleKey = (path: string): string => `go module ${path}`;
