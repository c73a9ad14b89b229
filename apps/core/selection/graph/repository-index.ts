import { join } from "node:path";
import { keepRecent } from "../../collections.ts";
import { limitExceeded } from "../../config/limits.ts";
import { followLinks, type LinkTargets } from "../../git/links.ts";
import { type Files, listFiles, type Range, type Snapshot, storedSnapshot } from "../../git/snapshot.ts";
import { touchedPaths, workingSnapshot } from "../../git/working-tree.ts";
import { cacheFolder, trimCaches } from "../cache-files.ts";
import type { ExtractOptions } from "../facts/extract-all.ts";
import { FactCache } from "../facts/fact-cache.ts";
import type { Graph } from "./graph.ts";
import { readGraph, type StoredGraph, writeGraph } from "./graph-file.ts";
import { differingPaths, emptyGraph, updateGraph } from "./update.ts";

export interface IndexOptions extends ExtractOptions {
  /** TIA_HOME. */
  home: string;
}

/** A snapshot with its graph. */
export interface Indexed {
  snapshot: Snapshot;
  graph: Graph;
}

type Known = Pick<StoredGraph, "listed" | "graph">;

/** Held in memory for each repository: a few bases and heads. They share nearly all their units. */
const MOST_GRAPHS = 6;
const MOST_REPOSITORIES = 16;
/** The table keeps the nodes of code that is gone. When it has doubled, and by this many, it starts anew. */
const SPARE_NODES = 50_000;
/** A server stores its graph again when this part of the files differs from the stored one. */
const DRIFT_WORTH_STORING = 0.1;

/** One repository's facts and recent graphs, in memory and in the cache folder. */
class RepositoryIndex {
  private readonly facts: FactCache;
  private readonly graphFile: string;
  private readonly known = new Map<string, Known>();
  private latest = emptyGraph();
  private freshSize = 0;
  private readonly linkTargets: LinkTargets;
  private storedFiles: Files = new Map();
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly folder: string) {
    this.facts = new FactCache(folder);
    this.graphFile = join(folder, "graph");
    const stored = readGraph(this.graphFile);
    this.linkTargets = stored?.linkTargets ?? new Map();
    if (!stored) return;
    const { tree, listed, graph, freshSize } = stored;
    this.latest = graph;
    this.known.set(tree, { listed, graph });
    this.freshSize = freshSize;
    this.storedFiles = graph.files;
  }

  /** One at a time, so that callers who come during a cold index wait for it rather than repeat it. */
  compare(range: Range, touched: Promise<string[]> | undefined, options: IndexOptions) {
    const turn = this.queue.then(async () => {
      if (this.latest.table.size > 2 * this.freshSize + SPARE_NODES) {
        this.latest = emptyGraph();
        this.known.clear();
        this.freshSize = 0;
      }
      const before = await this.ofTree(range, range.base, options);
      this.store(range.base, before, options);
      const after = touched
        ? await this.ofSnapshot(
            await workingSnapshot(range.directory, range.base, before.listed, await touched),
            options,
          )
        : await this.ofTree(range, range.head ?? range.base, options);
      this.facts.save([before.graph.files, after.graph.files]);
      return { before, after };
    });
    this.queue = turn.catch(() => {});
    return turn;
  }

  private async ofTree(range: Range, tree: string, options: IndexOptions) {
    const known = this.known.get(tree);
    const listed = known?.listed ?? (await listFiles(range, tree));
    const stored = storedSnapshot(range, listed);
    const { graph, snapshot } = known ? { ...known, snapshot: stored } : await this.ofSnapshot(stored, options);
    keepRecent(this.known, tree, { listed, graph }, MOST_GRAPHS);
    return { listed, graph, snapshot };
  }

  private async ofSnapshot(listed: Snapshot, options: IndexOptions): Promise<Indexed> {
    const { size } = listed.files;
    const most = options.limits.repositoryFiles;
    if (size > most) throw limitExceeded(`The repository has ${size} files`, "repositoryFiles", most);
    const snapshot = await followLinks(listed, most, this.linkTargets);
    this.latest = await updateGraph(this.latest, snapshot, this.facts, options);
    this.freshSize ||= this.latest.table.size;
    return { snapshot, graph: this.latest };
  }

  private store(tree: string, { listed, graph }: Known, { oneShot }: IndexOptions): void {
    if (graph.files === this.storedFiles) return;
    const drift = differingPaths(this.storedFiles, graph.files).length;
    if (!oneShot && drift < DRIFT_WORTH_STORING * graph.files.size) return;
    writeGraph(this.graphFile, { tree, listed, graph, freshSize: this.freshSize, linkTargets: this.linkTargets });
    if (this.storedFiles.size === 0) trimCaches(this.folder);
    this.storedFiles = graph.files;
  }
}

const indexes = new Map<string, RepositoryIndex>();

/** The graphs of a range's two ends. They share one node table. */
export function indexRange(range: Range, options: IndexOptions): Promise<{ before: Indexed; after: Indexed }> {
  // Git looks at the working tree while the stored graph is read.
  const touched = range.head === undefined ? touchedPaths(range.directory, range.base) : undefined;
  touched?.catch(() => {});
  const folder = cacheFolder(options.home, `${options.limits.sourceFileBytes} ${range.directory}`);
  const index = (options.oneShot ? undefined : indexes.get(folder)) ?? new RepositoryIndex(folder);
  if (!options.oneShot) keepRecent(indexes, folder, index, MOST_REPOSITORIES);
  return index.compare(range, touched, options);
}
