import type { Node } from "./nodes.ts";
import type { Test } from "./test.ts";

/**
 * A language works in two stages. `extract` turns one file's text into facts, which are cached by content.
 * `link` turns one file's facts into declarations and edges of the language-neutral graph.
 */
export interface Language<Outline = unknown, Body = unknown> {
  /** Loads the parser for one of the language's dialects. It may run in a worker thread. */
  extractor(dialect: string): Promise<Extract<Outline, Body>>;
  /** Must be cheap: it is called for every update of the graph, also when one file changed. */
  linker(project: Project<Outline>): Link<Outline, Body>;
}

/** The part of a language that every run loads, so it imports no parser. */
export interface LanguageEntry {
  name: string;
  /** How the language reads this file ("tsx", "package.json"), if it does. The dialect is all that `extract` knows of the path. */
  dialectOf(path: string): string | undefined;
  /** The dialects that are code, as opposed to manifests, lockfiles and templates. */
  sourceDialects: readonly string[];
  /** Names of the files that make their folder a package or a build module. */
  manifests: readonly string[];
  load(): Promise<Language>;
}

/** `text` has LF line ends and no byte-order mark. Bad syntax is a fact, never an exception. */
export type Extract<Outline, Body> = (text: string) => Facts<Outline, Body>;

/** Plain JSON. */
export interface Facts<Outline = unknown, Body = unknown> {
  /** What other files may know of this one. It holds no lines or hashes: when it changes, its readers are linked again. */
  outline: Outline;
  /** What only the file's own linking needs. */
  body: Body;
  /** Keys under which `Project.providers` finds the file, such as its package. */
  provides?: string[];
}

/** Typed as a method, so that languages with facts of different types fit in one list. */
export type Link<Outline, Body> = { link(file: LinkedFile<Outline, Body>): void }["link"];

/** One file while it is linked: its facts, and the ways to add to the graph. */
export interface LinkedFile<Outline = unknown, Body = unknown> {
  path: string;
  dialect: string;
  outline: Outline;
  body: Body;
  /** The file is too large to parse, or its parser gave up, so the facts are those of an empty file. */
  unread: boolean;
  /** Returns `declarationNode(path, declaration.name)`. */
  declare(declaration: Declaration): Node;
  /**
   * A test that reaches `from` also reaches `to`; with `when`, only if it reaches `when` too. Any file may add an
   * edge between any nodes. Explanations follow `from`, so a member is `edge(mentionOfItsName, member, itsClass)`.
   * An edge that appears or disappears is a change, for the tests that can take it.
   */
  edge(from: Node, to: Node, when?: Node): void;
  /** The test runs what `node` reaches. */
  test(test: Test, node: Node): void;
}

export interface Declaration {
  /** Unique in its file, the same after unrelated edits, and readable: `Router.add`. Load-time code is "". */
  name: string;
  /** `type` has no behaviour of its own, so it is never reported as untested. */
  kind: "function" | "value" | "type" | "load" | "config";
  /** Of its syntax, with no comments or layout. For a function: all but the body, so the signature and whether it yields. */
  hash: number;
  /**
   * Of a function's body, less the bodies of nested functions that are declarations themselves. A trace may drop a test
   * when nothing else changed, so leave it out (and hash the body in `hash`) where the body can matter without being
   * entered, as with an inlined function.
   */
  bodyHash?: number;
  /** The first and last line, from 1. Traces and coverage find the declaration by them. */
  lines?: [number, number];
  /** Set where a change cannot be followed exactly: the tests that reach it are picked as widened, with this cause. */
  widens?: string;
  /** With `widens`: a change also picks each test that reaches this language's code in that folder, at any depth. */
  governs?: string;
}

/**
 * The snapshot, as a linker sees it. Every question is recorded, and a file is linked again only when an answer that
 * it was given changes. So a linker keeps nothing that it learnt here between files, except through `memo`.
 */
export interface Project<Outline = unknown> {
  has(path: string): boolean;
  hasFolder(folder: string): boolean;
  /** Paths of the files directly in a folder. */
  filesIn(folder: string): readonly string[];
  /** Paths of the files in a folder, at any depth. */
  filesUnder(folder: string): readonly string[];
  /** Paths of the files and folders with this last segment. */
  named(name: string): readonly string[];
  /** Undefined unless the file exists and this language reads it. */
  outline(path: string): Outline | undefined;
  /** Paths of this language's files whose facts provide the key, sorted. */
  providers(key: string): readonly string[];
  /** Caches `compute` by key, along with the questions that it asked. It must not need its own result. */
  memo<Value>(name: string, compute: (key: string) => Value): (key: string) => Value;
}
