import { declarationNode, type Node, symbol, symbolsLike } from "../../nodes.ts";
import type { Member } from "../facts.ts";

/** A type, or with the id "" the top level of a file. */
interface Owner {
  path: string;
  id: string;
}

const state = (space: string) => (owner: Owner) => symbol(space, `${owner.path} ${owner.id}`);

/** The type's header. */
export const header = ({ path, id }: Owner): Node => declarationNode(path, id);
/** Some code has the type in a signature, a variable or a type argument. */
export const named = state("jvm-named");
/** Its static initialisers have run. */
export const loaded = state("jvm-loaded");
/** It, or a subtype, has an instance. */
export const instance = state("jvm-instance");
/** Reflection may have built it, with any constructor. */
export const reflected = state("jvm-reflected");

/** A scan of the class path has found it. */
export const scanned = state("jvm-scanned");
/** It has an instance whose accessors reflection may call. */
export const inspected = state("jvm-inspected");

/** A call of the member, which runs the member or one that overrides it. */
export const dispatch = ({ path }: Owner, { id }: Member): Node => symbol("jvm-dispatch", `${path} ${id}`);

/** Calls with more arguments are not told apart. */
export const MOST_ARGUMENTS = 4;

/** A call on a receiver whose type is not known. */
export const callOf = (name: string, arity: number): Node =>
  symbol("jvm-call", `${name}/${Math.min(arity, MOST_ARGUMENTS)}`);
/** The same for reading or writing a property. */
export const accessOf = (name: string): Node => symbol("jvm-call", name);
/** Any use of a member with this name. */
export const anyUseOf = (name: string): Node => symbol("jvm-member", name);
export const anyUseLike = (prefix: string, suffix: string): Node => symbolsLike("jvm-member", prefix, suffix);
/** A test that another names as one that it depends on. */
export const testNamed = (name: string): Node => symbol("jvm-test-name", name);

export const ANY_TEST = symbolsLike("jvm-test-name", "", "");

/** A class by its qualified name, with dots for nesting. */
export const classNamed = (name: string): Node => symbol("jvm-class", name.replaceAll("$", "."));
export const classesLike = (prefix: string, suffix: string): Node =>
  symbolsLike("jvm-class", prefix.replaceAll("$", "."), suffix.replaceAll("$", "."));
export const classCalled = (simpleName: string): Node => symbol("jvm-simple-class", simpleName);

/** The module's classes and resources can be loaded. */
export const classpath = (module: string): Node => symbol("jvm-classpath", module);
/** One of the module's own tests runs. */
export const testing = (module: string): Node => symbol("jvm-testing", module);

const ability = (name: string) => symbol("jvm", name);

/** Reflection builds objects from the types in signatures. */
export const BUILDS_OBJECTS = ability("builds objects");
/** Reflection finds methods by name. */
export const FINDS_METHODS = ability("finds methods");
/** Reflection calls getters, setters and static factories. */
export const CALLS_ACCESSORS = ability("calls accessors");
/** Reflection finds classes by name. */
export const FINDS_CLASSES = ability("finds classes");
/** A library runs of which nothing is known. */
export const LIBRARY = ability("library");
/** A container such as Spring's scans the class path for annotated classes. */
export const CONTAINER = ability("container");
/** It takes in services too, which a test of one slice of a Spring application does not. */
export const WHOLE_CONTAINER = ability("whole container");
/** It takes in every controller. */
export const CONTROLLERS = ability("controllers");
export const HILT = ability("hilt");
/** Android, or its stand-in, reads manifests and layouts. */
export const ANDROID = ability("android");
