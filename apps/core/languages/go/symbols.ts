import { type Node, symbol } from "../nodes.ts";

// The meeting points of Go's graph. Each is reached by the tests for which its comment is true.

const space = (name: string) => (key: string) => symbol(`go ${name}`, key);

export const isExported = (name: string): boolean => /^\p{Lu}/u.test(name);

/** An unexported name means something only in its own package. */
const perPackage = (name: string) => (folder: string, method: string) =>
  symbol(`go ${name}`, isExported(method) ? method : `${folder} ${method}`);

/** A field or method of this name is selected, on any value. */
export const mention = perPackage("mention");
/** An interface asks for a method of this name. */
export const required = perPackage("required");
/** The package in this folder is initialised. */
export const imported = space("package");
/** The test files in this folder are compiled. */
export const testBinary = space("test binary");
/** The command in this folder may be built and run. */
export const program = space("program");
/** A package of this module is imported. */
export const dependency = space("dependency");
/** Code of the module in this folder is loaded. */
export const codeOf = space("module");
/** Standard packages of this group are used. */
export const standard = space("standard");

/** Some module from outside the repository is imported. */
export const ANY_DEPENDENCY: Node = symbol("go flag", "dependency");
/** Code that may call any exported method is used. */
export const CALLS_ANY_METHOD: Node = symbol("go flag", "methods");
/** A process is started. */
export const SPAWNS: Node = symbol("go flag", "spawns");
