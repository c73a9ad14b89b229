/** A node of the graph, by its key. Nodes exist as soon as an edge names them. */
export type Node = string;

/** Parts a key. No path holds it, so a key that starts with it is no declaration. */
export const MARK = "\0";
export const SYMBOL = `${MARK}s`;
export const PATTERN = `${MARK}p`;
export const FILE = `${MARK}f`;
export const FOLDER = `${MARK}d`;
export const ANYTHING = `${MARK}a`;

export const declarationNode = (path: string, name: string): Node => `${path}${MARK}${name}`;

/**
 * A meeting point that belongs to no file, such as the mention of a member's name: `symbol("python", "close")`.
 * It is no step in an explanation.
 */
export const symbol = (space: string, name: string): Node => `${SYMBOL}${space}${MARK}${name}`;

/** Leads to every symbol of the space whose name starts and ends so: `visit_*` is `symbolsLike(space, "visit_", "")`. */
export const symbolsLike = (space: string, prefix: string, suffix: string): Node =>
  `${PATTERN}${space}${MARK}${prefix}${MARK}${suffix}`;

/** Changes with any byte of the file, comments too, and when the file comes or goes. */
export const fileNode = (path: string): Node => `${FILE}${path}`;

/**
 * For code that names or lists a folder. It changes when a file in it, at any depth, comes or goes, when one that is
 * not source code changes, and when source code changes in a folder of fixtures.
 */
export const folderNode = (folder: string): Node => `${FOLDER}${folder}`;

/** The last resort: it changes with anything that matters in the folder, in any language. Its picks count as widened. */
export const anythingIn = (folder: string): Node => `${ANYTHING}${folder}`;
