import type { LinkedFile, Project } from "../language.ts";

/**
 * A path names something as code does. `a.b` starts at a global name. `pkg.mod:a.b` starts in an imported module, which
 * may be relative (`..mod:a`) or the whole of it (`pkg.mod:`).
 */
export type Path = string;

/** The ways in which code uses a path. */
export type PathUse =
  /** It may call it, or pass it on. */
  | "refs"
  /** It reads one entry of it. */
  | "keyed"
  /** It compares, searches or extends it. If that is a variable, no function registered in it is called. */
  | "handles"
  /** It writes to it, or applies an operator to it at load time. If that is a function or class, it does not run. */
  | "touches"
  /** It only stores it at load time, so the name must exist. */
  | "needs"
  | "annotations"
  /** It lists its members, or picks one by a computed name. */
  | "opens"
  /** It puts something into it. */
  | "fills"
  /** It hands one of its own parameters to it. */
  | "passes";

export type Use =
  | PathUse
  /** Declarations of the same file, by name. */
  | "siblings"
  /** Two paths with a space between: a callee, and a class that it is given, itself or as a new object. */
  | "hands"
  /** Modules, as written. */
  | "imports"
  /** Names of attributes. `*` stands for any text. */
  | "mentions"
  /** Names of attributes of `self` or `cls`. */
  | "own"
  /** Words in strings, which only computed access can turn into names. */
  | "words"
  /** The names in dotted strings. */
  | "parts"
  /** Strings that may name a file or a module, with `*` for each unknown part. */
  | "strings"
  /** Patterns of the modules that it imports by a computed name. */
  | "computedImports"
  | "traits";

export type Trait =
  /** It evaluates text, or gets attributes by computed names. */
  | "dynamic"
  /** It does so with the parts of a dotted string. */
  | "followsPaths"
  | "opensSelf"
  | "opensModule"
  | "opensAnything"
  | "evaluates"
  | "listsFolder"
  /** It calls a parameter, or stores it where the analysis cannot follow. */
  | "keepsArgument";

export type Uses = Partial<Record<Use, string[]>>;

export interface Decorator {
  /** Empty if it is no plain path. */
  path: Path;
  /** Its first argument or `name=`, if that is a string. */
  label?: string;
  autouse?: true;
  sender?: Path;
}

export interface Definition {
  name: string;
  kind: "load" | "main" | "function" | "class" | "value";
  /** The name of the function or class around it. */
  parent?: string;
  hash: number;
  bodyHash?: number;
  lines?: [number, number];
  uses: Uses;
  /** Those without defaults, which pytest fills with fixtures. */
  parameters?: string[];
  decorators?: Decorator[];
  /** Of a class. An empty path is a base that cannot be named. */
  bases?: Path[];
  metaclass?: Path;
  /** Of a class: the models that its Django fields point at, as paths or as quoted labels. */
  relations?: string[];
}

/** A global name, and the declaration or import behind it. A value that copies or calls a path has that as its source. */
export type Binding = [name: string, kind: "function" | "class" | "value" | "import", target: string, source?: Path];

export interface ClassOutline {
  name: string;
  bases: Path[];
  /** Names of declarations. */
  methods: string[];
  abstract?: string[];
  /** Names of attributes that matter to test runners. */
  attributes?: string[];
  hasMetaclass?: true;
  hasRelations?: true;
  /** It has test methods that are assigned, or that a decorator multiplies under new names. */
  generatesTests?: true;
}

export interface ModuleOutline {
  bindings: Binding[];
  /** Modules imported with `*`. */
  stars: string[];
  /** What `__all__` lists. With `computed`, it may hold more. */
  all?: { names: string[]; computed: boolean };
  classes: ClassOutline[];
  /** Names of the functions that are fixtures. */
  fixtures: string[];
  /** It may skip itself as it loads, or it defines a test under a condition. So its tests may not exist. */
  conditional?: true;
  broken: boolean;
}

export interface ModuleBody {
  /** The load-time code comes first. */
  definitions: Definition[];
  /** Global names that load-time code reads before the file binds them. */
  early: string[];
  /** Modules that the examples in docstrings import, if there are examples. */
  doctestImports?: string[];
}

export interface PytestSettings {
  files: string[];
  classes: string[];
  functions: string[];
  pythonPath: string[];
  doctests: boolean;
}

export interface ConfigBody {
  hash: number;
  versionHash: number;
  /** Modules that pytest loads for every test. */
  plugins: string[];
  fixtures: string[];
  djangoSettings?: string;
  entryPoints: [group: string, name: string, target: string][];
}

export interface LockedPackage {
  name: string;
  hash: number;
  needs: string[];
}

export interface DependenciesBody {
  packages: LockedPackage[];
  /** Whether `needs` is known. */
  hasGraph: boolean;
  /** What the project itself asks for, where the file says. */
  direct: string[];
  /** Of what belongs to no package, such as an index or a Python version. */
  restHash: number;
}

export interface TemplateBody {
  hash: number;
  words: string[];
  strings: string[];
}

export interface Outline {
  module?: ModuleOutline;
  pytest?: PytestSettings;
  /** Whether the file sets pytest up for Django. */
  pytestDjango?: boolean;
}

export interface Body {
  module?: ModuleBody;
  config?: ConfigBody;
  dependencies?: DependenciesBody;
  template?: TemplateBody;
}

export type PythonProject = Project<Outline>;
export type PythonFile = LinkedFile<Outline, Body>;

/** Keys of `Project.providers`. */
export const provided = {
  imports: (name: string) => `python imports ${name.toLowerCase()}`,
  callsDunder: (name: string) => `python calls ${name}`,
  namesTemplate: (name: string) => `python names ${name}`,
  editsSysPath: "python edits sys.path",
};

/** The name that code uses for a declaration: `add` for `Router.add#2`. */
export const ownName = (name: string): string => name.slice(name.lastIndexOf(".") + 1).replace(/#\d+$/, "");
