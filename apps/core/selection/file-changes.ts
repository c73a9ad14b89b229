import { append } from "../collections.ts";
import { SUBMODULE } from "../git/snapshot.ts";
import { anythingIn, fileNode, folderNode, type Node } from "../languages/nodes.ts";
import { foldersAbove, nameOf } from "../paths.ts";
import type { Change, Graphs } from "./changes.ts";
import { isSource, readingOf } from "./facts/extract.ts";
import { isFixture } from "./file-kinds.ts";
import { firstEdge, incoming, isReferredTo } from "./graph/adjacency.ts";
import type { Graph } from "./graph/graph.ts";
import { listingOf } from "./graph/listing.ts";
import { NONE } from "./graph/node-table.ts";

// Files as code names them, rather than as a language reads them.

/** Whether an edit of the file matters to code that names a folder around it. Source code is imported instead. */
export const isData = (path: string): boolean => isFixture(path) || !isSource(readingOf(path));

function changesAt(graph: Graph, files: Map<Node, string[]>, describe: (paths: string[]) => Partial<Change>) {
  return [...files].flatMap(([key, paths]): Change[] => {
    const node = graph.table.find(key);
    if (node === undefined) return [];
    return [
      {
        kind: "file",
        side: "after",
        files: paths,
        nodes: [node],
        when: NONE,
        label: paths[0] ?? "",
        ...describe(paths),
      },
    ];
  });
}

/** For the tests that reach code which names a changed file, or a folder around it. */
export function namedFileChanges({ before, after }: Graphs, paths: readonly string[]): Change[] {
  const files = new Map<Node, string[]>();
  for (const path of paths) {
    files.set(fileNode(path), [path]);
    if (!isData(path) && before.files.has(path) === after.files.has(path)) continue;
    for (const folder of foldersAbove(path)) append(files, folderNode(folder), path);
  }
  return changesAt(after, files, () => ({}));
}

/** A file of tests that no other file uses. */
function isLoneTest(graph: Graph, path: string): boolean {
  const unit = graph.units.get(path);
  if (!unit?.tests.length) return false;
  const edges = incoming(graph);
  const isOwn = (node: number) => [path, ""].includes(graph.table.fileOf(node));
  return unit.nodes.every((node) =>
    edges.other.subarray(firstEdge(edges, node), firstEdge(edges, node + 1)).every(isOwn),
  );
}

/** For the tests that may depend on anything in a folder, which does not include other tests. */
export function anythingChanges({ before, after }: Graphs, paths: readonly string[]): Change[] {
  const files = new Map<Node, string[]>();
  for (const path of paths) {
    const nodes = foldersAbove(path)
      .map(anythingIn)
      .filter((key) => after.table.find(key) !== undefined);
    if (nodes.length === 0 || isLoneTest(after.files.has(path) ? after : before, path)) continue;
    for (const key of nodes) append(files, key, path);
  }
  const cause = "some tests use it through a browser, or reach code whose references cannot be followed";
  return changesAt(after, files, () => ({ kind: "anything", cause }));
}

/**
 * Whether the code that names the file accounts for all its uses. A tool finds a dot file by itself, and the name of a
 * folder of source code turns up in strings by chance.
 */
export function isNamedByCode(graph: Graph, path: string): boolean {
  if (graph.files.get(path)?.startsWith(SUBMODULE) || (nameOf(path).startsWith(".") && !isFixture(path))) return false;
  const isNamed = (key: Node) => isReferredTo(graph, graph.table.find(key));
  if (isNamed(fileNode(path))) return true;
  const folder = foldersAbove(path).find((around) => isNamed(folderNode(around)));
  return folder !== undefined && listingOf(graph.files).filesUnder(folder).every(isData);
}

/** No language gives the file a meaning, though one may have looked at it. */
export const isUnanalysed = (graph: Graph, path: string): boolean =>
  !isSource(readingOf(path)) && !graph.units.get(path)?.nodes.length && !graph.units.get(path)?.tests.length;
