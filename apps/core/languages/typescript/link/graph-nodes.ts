import { declarationNode, type Node, symbol, symbolsLike } from "../../nodes.ts";
import { TYPES } from "../facts.ts";

export const loadNode = (path: string): Node => declarationNode(path, "");

export const typesNode = (path: string): Node => declarationNode(path, TYPES);

/** What a manifest or a config sets. */
export const SETTINGS = "(settings)";
export const settingsNode = (path: string): Node => declarationNode(path, SETTINGS);

/** Leads to all that a module exports. */
export const exportsNode = (path: string): Node => symbol("js exports", path);

/** Leads to all the members of a class or an object. */
export const membersNode = (path: string, name: string): Node => symbol("js members", `${path} ${name}`);

/** Leads to the test files whose hooks run for all the tests in a folder. */
export const rootHooksNode = (root: string): Node => symbol("js hooks", root);

/** Live when a subclass of the class is. */
export const subclassNode = (path: string, name: string): Node => symbol("js subclass", `${path} ${name}`);

export const mention = (name: string): Node => symbol("js", name);

export const mentionsLike = (prefix: string, suffix: string): Node => symbolsLike("js", prefix, suffix);

/** Live when code starts a process or a worker, or imports a computed name: a file that a string names may then run. */
export const RUNS_NAMED_CODE = symbol("js acts", "runs");

/** Live when code reads files: a source file that a string names may then be read as text. */
export const READS_FILES = symbol("js acts", "reads");

/** Leads to the types that need no import. */
export const GLOBAL_TYPES = symbol("js acts", "global types");
