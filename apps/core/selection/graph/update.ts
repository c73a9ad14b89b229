import { append } from "../../collections.ts";
import { messageOf, TiaError } from "../../errors.ts";
import type { Files, Snapshot } from "../../git/snapshot.ts";
import { hashText } from "../../languages/hash.ts";
import type { LanguageEntry, Link } from "../../languages/language.ts";
import { nextTurn, turnIsOver } from "../../pace.ts";
import { readingOf } from "../facts/extract.ts";
import type { ExtractOptions } from "../facts/extract-all.ts";
import type { FactCache } from "../facts/fact-cache.ts";
import { isForeignTest } from "../file-kinds.ts";
import type { Graph } from "./graph.ts";
import { shareListing } from "./listing.ts";
import { NodeTable } from "./node-table.ts";
import { Questioner, question, questionsAboutPath } from "./questions.ts";
import { foreignTestUnit, type Linking, linkUnit } from "./unit.ts";

export const emptyGraph = (): Graph => ({
  table: new NodeTable(),
  files: new Map(),
  units: new Map(),
  memos: new Map(),
});

/** The paths that were added, edited or deleted. */
export function differingPaths(before: Files, after: Files): string[] {
  const paths: string[] = [];
  if (before === after) return paths;
  let added = 0;
  after.forEach((id, path) => {
    const earlier = before.get(path);
    if (earlier !== id) paths.push(path);
    if (earlier === undefined) added++;
  });
  if (before.size + added !== after.size) for (const path of before.keys()) if (!after.has(path)) paths.push(path);
  return paths;
}

/** The questions that have another answer in `files`. */
function changedAnswers(graph: Graph, files: Files, differing: string[], facts: FactCache): Set<number> {
  const changed = new Set<number>();
  if (graph.units.size === 0) return changed;
  const moved = differing.filter((path) => graph.files.has(path) !== files.has(path));
  if (moved.length === 0) shareListing(graph.files, files);
  for (const path of moved) for (const asked of questionsAboutPath(path, graph.files, files)) changed.add(asked);
  for (const path of differing) {
    const before = graph.units.get(path);
    const after = facts.get(files, path);
    if (before?.outlineHash !== (after && hashText(after.outline))) changed.add(question("outline", path));
    const keys = new Set(before?.provides);
    const gained = [...new Set(after?.provides)].filter((key) => !keys.delete(key));
    for (const key of [...gained, ...keys]) changed.add(question("providers", key));
  }
  return changed;
}

function asksAny(questions: Int32Array, changed: Set<number>): boolean {
  for (const asked of questions) if (changed.has(asked)) return true;
  return false;
}

/** Drops each memo that asked a changed question, and adds it to those. */
function dropStaleMemos(memos: Map<number, Int32Array>, changed: Set<number>): void {
  for (let known = 0; known < changed.size; ) {
    known = changed.size;
    for (const [memo, questions] of memos) {
      if (!asksAny(questions, changed)) continue;
      changed.add(memo);
      memos.delete(memo);
    }
  }
}

/** Thrown out of a linker when the cache has lost the facts of an unchanged file. */
class MissingFacts extends Error {}

async function relink(graph: Graph, snapshot: Snapshot, differing: string[], facts: FactCache, signal?: AbortSignal) {
  const { files } = snapshot;
  const { table } = graph;
  const units = new Map(graph.units);
  const memos = new Map(graph.memos);
  const changed = changedAnswers(graph, files, differing, facts);
  dropStaleMemos(memos, changed);
  for (const path of differing) units.delete(path);
  const stale = differing.filter((path) => files.has(path));
  if (changed.size > 0) for (const [path, unit] of units) if (asksAny(unit.questions, changed)) stale.push(path);

  const factsOf = (path: string) => {
    const found = facts.get(files, path);
    if (found) return found;
    throw new MissingFacts();
  };
  const providers = new Map<string, string[]>();
  units.forEach(({ provides }, path) => {
    for (const key of provides) append(providers, key, path);
  });
  for (const path of differing) {
    for (const key of facts.get(files, path)?.provides ?? []) append(providers, key, path);
    if (turnIsOver()) await nextTurn();
  }
  const questioner = new Questioner(
    { files, outline: (path) => factsOf(path).outline, providers: (key) => [...new Set(providers.get(key))].sort() },
    memos,
  );
  const linking: Linking = { table, questioner, harnesses: new Map() };
  const linkers = new Map<LanguageEntry, Link<unknown, unknown>>();
  for (const path of stale) {
    const reading = readingOf(path);
    if (!reading) {
      if (isForeignTest(path)) units.set(path, foreignTestUnit(path, table));
      continue;
    }
    const { language } = reading;
    const link = linkers.get(language) ?? (await language.load()).linker(questioner.project(language));
    linkers.set(language, link);
    try {
      units.set(
        path,
        linkUnit({ path, contentId: files.get(path) ?? "", reading, facts: factsOf(path) }, link, linking),
      );
    } catch (error) {
      if (error instanceof MissingFacts) throw error;
      const message = `TIA failed to analyse ${path}: ${messageOf(error)}. Run all tests, and report this fault.`;
      throw new TiaError("analysis_failed", message, { cause: error });
    }
    if (turnIsOver()) await nextTurn().then(() => signal?.throwIfAborted());
  }
  return { table, files, units, memos };
}

/**
 * The graph of a snapshot, made from the graph of any other. It parses only new content, and links only the files
 * that differ and those whose questions now have other answers. From `emptyGraph()`, that is all of them.
 */
export async function updateGraph(
  graph: Graph,
  snapshot: Snapshot,
  facts: FactCache,
  options: ExtractOptions,
): Promise<Graph> {
  const differing = differingPaths(graph.files, snapshot.files);
  if (differing.length === 0) return graph;
  await facts.fill(snapshot, differing, options);
  try {
    return await relink(graph, snapshot, differing, facts, options.signal);
  } catch (error) {
    if (!(error instanceof MissingFacts)) throw error;
    await facts.fill(snapshot, snapshot.files.keys(), options);
    return relink(graph, snapshot, differing, facts, options.signal);
  }
}
