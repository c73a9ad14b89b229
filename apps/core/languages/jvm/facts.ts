/** What other files may know of a file. Each part is present for the kinds of file that have it. */
export interface Outline {
  source?: SourceOutline;
  gradle?: GradleOutline;
  maven?: MavenOutline;
  /** A version catalog's plugin ids, by the accessor that scripts use. */
  plugins?: [accessor: string, id: string][];
}

export interface Body {
  /** Of the whole file, less what cannot matter. */
  hash: number;
  source?: SourceBody;
  /** What a resource names. */
  classNames?: string[];
  methodNames?: string[];
}

export interface SourceOutline {
  kotlin: boolean;
  package: string;
  /** Qualified names by the simple name or alias that they bring in. Kotlin may import overloads from several places. */
  imports: [alias: string, qualified: string][];
  starImports: string[];
  /** Nested ones too. */
  types: TypeOutline[];
  /** Kotlin's top-level functions and properties. */
  members: Member[];
  /** Set by a syntax error. The file then has no types or members. */
  unparsed?: true;
}

export interface SourceBody {
  /** Of the package and the file's annotations. */
  headerHash: number;
  /** Anonymous and local classes, which no other file can name. */
  localTypes: TypeOutline[];
  code: Code[];
  /** Of a file with a syntax error: the classes that may hold tests, with their methods where those are certain. */
  likelyTests?: [className: string, methods: string[]][];
}

export interface TypeOutline {
  /** The name of its declaration: `Outer.Inner`. */
  id: string;
  name: string;
  kind: "class" | "interface" | "enum" | "annotation" | "object" | "companion" | "alias";
  /** The id of the type around it. */
  outer?: string;
  flags: number;
  /** As written, or `UNKNOWN`. An alias has its target here. */
  supers: string[];
  annotations?: string[];
  members: Member[];
}

export interface Member {
  id: string;
  name: string;
  /**
   * A `field` or an `initializer` runs with its class, as does a `property` that is `EAGER`. A `property` has accessors,
   * and can be called. A `constant` is a literal, which matters only where it is named.
   */
  kind: "function" | "constructor" | "field" | "property" | "constant" | "initializer";
  flags: number;
  /** The simple names of the parameters' types. */
  parameters?: string[];
  /** How many parameters a call may leave out. */
  optional?: number;
  /** A reference whose value has the member's type. */
  type?: string;
  annotations?: string[];
  /** From `@JvmName`. */
  jvmName?: string;
}

export const STATIC = 1;
export const PRIVATE = 2;
export const ABSTRACT = 4;
export const OVERRIDE = 8;
export const VARIADIC = 16;
export const EXTENSION = 32;
export const SUSPENDS = 64;
export const EAGER = 128;
export const SEALED = 256;
/** Its instances hold one of the class around it. */
export const INNER = 512;
export const PUBLIC = 1024;

/** The code of a type's header, a member or a local function. */
export interface Code {
  id: string;
  /** The id of the type whose names are in scope. */
  scope?: string;
  hash: number;
  bodyHash?: number;
  lines: [number, number];
  references: string[];
  /** String literals that may name something, with `*` for each part that is computed. */
  strings?: string[];
  /** The ids of the local functions and classes in it. */
  nested?: string[];
}

/*
 * A reference is a chain of steps, such as `repository;find/1;name`. A step is a name, with `/` and the number of
 * arguments for a call, or `/*` for any number. The first step is a name in scope or one of the heads below.
 * A local variable is replaced by the chain that gives its type. No JVM name holds any of these marks.
 */
export const THEN = ";";
/** Starts a type's name. Its value is an instance. */
export const TYPE = ":";
/** Starts a type's name and a constructor's arity. */
export const NEW = ">";
export const UNKNOWN = "<any>";
/** With an arity, these two call another constructor. */
export const THIS = "<this>";
export const SUPER = "<super>";
/** The next step is a Kotlin name that may belong to a receiver which the syntax does not show. */
export const IMPLICIT = "<implicit>";
/** A later step: the class literal of what came before. */
export const CLASS = "<class>";
/** A head: the next step is a name in an annotation's string, such as a `@MethodSource`. */
export const QUOTED = "<quoted>";
/** A whole reference: a resource is read by a name that cannot be told. */
export const ANY_RESOURCE = "<resource>";

/** A whole reference: a Spring test of the web layer names no controller, so it has all. */
export const ANY_CONTROLLER = "<controller>";

export interface GradleOutline {
  /** Plugin ids and catalog accessors, and every other word that may be one. */
  plugins: string[];
  /** Plugin ids or accessors, with the class that implements each. */
  registers: [plugin: string, className: string][];
  /** The functions that it calls, and the scripts that it applies. */
  calls: string[];
  /** Project paths or type-safe accessors. */
  dependencies: string[];
  testDependencies: string[];
  /** The projects that a settings script includes, with the folder of each where it gives one. */
  includes: [project: string, folder?: string][];
  /** Android's product flavours, by dimension. Empty where there are some that cannot be read. */
  flavors?: string[][];
  /** Kotlin Multiplatform's targets, each as its kind and its name. */
  targets: [kind: string, name: string][];
  /** The words that may name a test task. */
  testTasks: string[];
}

export interface MavenOutline {
  /** The folders of the modules that it always builds. */
  modules: string[];
  /** The artifacts of its parent and of its dependencies. */
  dependencies: string[];
  testDependencies: string[];
}

/** Keys for `Project.providers`, beside the qualified names of top-level declarations. */
export const keys = {
  /** Files with no code, as one that is too large to parse seems to be. */
  empty: "<empty>",
  /** A Kotlin file's `@JvmName`. */
  facade: (qualified: string) => `<facade>${qualified}`,
  package: (name: string) => `<package>${name}`,
  artifact: (id: string) => `<artifact>${id}`,
  /** A class or function of Gradle build logic. */
  buildLogic: (name: string) => `<logic>${name}`,
  registersPlugins: "<plugins>",
};

export const qualify = (prefix: string, name: string): string => (prefix === "" ? name : `${prefix}.${name}`);

export const lastName = (qualified: string): string => qualified.slice(qualified.lastIndexOf(".") + 1);

export const capitalize = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1);

export const runsWithClass = ({ kind, flags }: Member): boolean =>
  kind === "field" || kind === "initializer" || (flags & EAGER) !== 0;

/** The names that lead to a member from either language: Java sees a property's accessors. */
export function namesOf({ name, kind, jvmName }: Member): string[] {
  const names = jvmName === undefined ? [name] : [name, jvmName];
  if (kind !== "property") return names;
  return [...names, `get${capitalize(name)}`, `set${/^is[^a-z]/.test(name) ? name.slice(2) : capitalize(name)}`];
}
