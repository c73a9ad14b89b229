/** The files of a commit or a working tree. Analysis reads nothing else, so it needs no checkout, install or build. */
export interface Snapshot {
  /** Git's id of each path's content. */
  files: ReadonlyMap<string, string>;
  /** The contents in the order asked, with `undefined` for one over `maxBytes`. */
  read(paths: readonly string[], maxBytes?: number): Promise<(Uint8Array | undefined)[]>;
}

/** What is compared: a commit, and a later commit, tree or the working tree. */
export interface Range {
  /** The top of a checkout, or a bare mirror. */
  directory: string;
  /** A commit's SHA. */
  base: string;
  /** A commit's or tree's SHA. Without it, the working tree. */
  head?: string;
  /** Lets git find objects that are not in the repository, such as an upload's. */
  env?: Record<string, string>;
}
