import { posix } from "node:path";
import type { Harness, Test } from "../languages/test.ts";
import { foldersAbove, isInside, relativeTo } from "../paths.ts";

/**
 * Something that a runner's filter can name. A `folder` may hold more than the tests that are known, so it is used only
 * to shorten a line. Any other scope stands in for its tests as soon as all of them are selected.
 */
export interface Scope {
  kind: "all" | "folder" | "module" | "file" | "class" | "test";
  name: string;
}

/** A scope, and the selected tests in it. */
export interface Part extends Scope {
  tests: Test[];
}

/** A scope with selected tests, and how many tests it holds in all. */
export interface ScopeTree extends Part {
  size: number;
  /** The place of its first test in the running order. */
  rank: number;
  children: Map<string, ScopeTree>;
}

export const ALL: Scope = { kind: "all", name: "" };

const keyOf = (scope: Scope) => `${scope.kind} ${scope.name}`;

export function scopeTree(selected: Test[], all: Test[], scopesOf: (test: Test) => Scope[]): ScopeTree {
  const top: ScopeTree = { ...ALL, tests: [], size: 0, rank: 0, children: new Map() };
  selected.forEach((test, rank) => {
    let parent = top;
    for (const scope of scopesOf(test)) {
      const node: ScopeTree = parent.children.get(keyOf(scope)) ?? {
        ...scope,
        tests: [],
        size: 0,
        rank,
        children: new Map(),
      };
      parent.children.set(keyOf(scope), node);
      node.tests.push(test);
      parent = node;
    }
  });
  for (const test of all) {
    let node: ScopeTree | undefined = top;
    for (const scope of scopesOf(test)) {
      node = node.children.get(keyOf(scope));
      if (!node) break;
      node.size++;
    }
  }
  return top;
}

/** The widest scopes of which at least `share` is selected, in running order. With 1, they hold no other test. */
export function collapse(top: ScopeTree, share: number): Part[] {
  const standsIn = (node: ScopeTree) =>
    (node.kind !== "folder" && node.tests.length >= node.size) ||
    (share < 1 && node.tests.length >= share * node.size && (node.children.size > 1 || share === 0));
  // Some test has no narrower scope than this one.
  const endsTest = ({ tests, children }: ScopeTree) =>
    tests.length > [...children.values()].reduce((sum, child) => sum + child.tests.length, 0);
  const below = (parent: ScopeTree): ScopeTree[] =>
    [...parent.children.values()].flatMap((node) => (endsTest(node) || standsIn(node) ? node : below(node)));
  return below(top).sort((a, b) => a.rank - b.rank);
}

/** A path of the repository, as seen from the folder that the runner starts in. */
export const fromRoot = (harness: Harness, path: string): string =>
  isInside(path, harness.root) ? relativeTo(harness.root, path) : posix.relative(`/${harness.root}`, `/${path}`);

export const folderScopes = (path: string): Scope[] =>
  foldersAbove(path)
    .slice(0, -1)
    .reverse()
    .map((name) => ({ kind: "folder", name }));

/** The folders around a test's file, and the file. */
export function fileScopes(test: Test): Scope[] {
  const name = fromRoot(test.harness, test.file);
  return [...folderScopes(name), { kind: "file", name }];
}

/** `a`, `a.b` and `a.b.c` for `a.b.c`. */
export const prefixesOf = (name: string, separator: string): string[] =>
  name.split(separator).map((_, index, words) => words.slice(0, index + 1).join(separator));

export const isEverything = (parts: Part[]): boolean => parts[0]?.kind === "all";

/** So that a runner takes the path for neither an option nor a file of arguments. */
export const pathArgument = (path: string): string => (/^[-@+]/.test(path) ? `./${path}` : path);

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

export const unique = <T>(items: Iterable<T>): T[] => [...new Set(items)];
