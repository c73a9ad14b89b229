import { declarationNode, type Node, symbol, symbolsLike } from "../nodes.ts";

// The meeting points of Python's graph. Each is reached by the tests for which its comment is true.

function space(name: string): (key: string) => Node {
  const start = symbol(`python ${name}`, "");
  return (key) => start + key;
}
const flag = space("flag");

export const loadOf = (file: string): Node => declarationNode(file, "");

/** An attribute of this name is used, on any object. `*` stands for any text. */
export function mention(name: string): Node {
  const star = name.indexOf("*");
  return star < 0 ? symbol("python", name) : symbolsLike("python", name.slice(0, star), name.slice(star + 1));
}

/** A string holds this word. */
export const word = space("word");
/** A fixture of this name is requested. */
export const fixture = space("fixture");
/** A package of this name is imported. */
export const imported = space("import");
/** A module in this folder, at any depth, is loaded. */
export const codeIn = space("folder");

/** The module is passed around, so its names can be mentioned. */
export const namespace = space("namespace");
/** The module is loaded, and its package is passed around. */
export const attached = space("attached");
/** Any name of the module may be used. */
export const everything = space("everything");
/** The module may be run as a script. */
export const script = space("script");

/** What a global variable holds is used. */
export const contents = space("contents");
/** One entry of a global variable is looked up. */
export const entry = space("entry");
/** Any member of the class or its bases may be called. */
export const members = space("members");
/** Any member of the class, its bases or its live subclasses may be called. */
export const hierarchy = space("hierarchy");
/** A method of the class is called on `self`, so those of its live subclasses may be. */
export const overrides = space("overrides");
/** The class is live, and names are computed. */
export const computedOn = space("computed");
/** The subclasses of the class are listed. */
export const subclassesOf = space("subclasses");
/** What was given to the decorator may be called. */
export const kept = space("kept");
/** What was given to the decorator may be looked up by its name. */
export const keptByName = space("kept by name");

/** Attributes are got by computed names, or text is evaluated. */
export const DYNAMIC = flag("dynamic");
/** Attributes are got by the parts of dotted strings. */
export const FOLLOWS_PATHS = flag("paths");
/** A module is imported by a name that is not known there. */
export const IMPORTS_BY_NAME = flag("imports");
/** Objects may be copied or pickled, as any library may do. */
export const COPIES = flag("copies");
/** IPython formats objects for display. */
export const NOTEBOOK = flag("notebook");
/** The annotations of functions are read at run time. */
export const READS_SIGNATURES = flag("signatures");
/** The annotations in classes are read at run time. */
export const READS_FIELDS = flag("fields");
/** A process is started. */
export const SPAWNS = flag("spawns");
/** An installed package's version or entry points are read. */
export const READS_METADATA = flag("metadata");

/** Django is set up. */
export const DJANGO = flag("django");
/** Django's test database is built. */
export const DATABASE = flag("database");
/** A request goes through Django's routes. */
export const CLIENT = flag("client");
/** Any of Django's models may be used. */
export const ANY_MODEL = flag("models");
/** The Django model of this name is used. */
export const model = space("model");
/** A template is picked by a computed name. */
export const ANY_TEMPLATE = flag("templates");
/** Some template is rendered. */
export const RENDERS = flag("renders");
