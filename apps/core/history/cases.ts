import { createHash } from "node:crypto";
import { valueFor } from "../collections.ts";
import { insertMany, storableText } from "../store/bulk.ts";
import { findCases } from "../store/history-queries.ts";
import type { Store } from "../store/store.ts";
import { inBatches, VALUES_IN_A_LIST } from "./batches.ts";
import type { CaseResult } from "./recording.ts";

/** An entry of a PostgreSQL index holds 2,700 bytes, and a parameter in a test's name can be any length. */
const MAX_ID_LENGTH = 800;
const DIGEST_LENGTH = 12;

/** An id or path as it is stored. A very long one is cut, and ends in a digest that keeps it distinct. */
export function storedId(id: string): string {
  if (id.length <= MAX_ID_LENGTH) return storableText(id);
  const digest = createHash("sha256").update(id).digest("hex").slice(0, DIGEST_LENGTH);
  return storableText(`${id.slice(0, MAX_ID_LENGTH - DIGEST_LENGTH - 1)}…${digest}`);
}

const COLUMNS = {
  repository_id: "text",
  node_id: "text",
  test_name: "text",
  file_path: "text",
  file_found: "boolean",
} as const;

export type CaseName = Pick<CaseResult, "id" | "test" | "file" | "found">;

/** Each of one batch of results with the row id of its case, which is created if it is new. */
export async function withCaseIds<Result extends CaseName>(
  store: Store,
  repositoryId: string,
  results: readonly Result[],
): Promise<{ caseId: number; result: Result }[]> {
  const named = results.map((result) => ({ result, nodeId: storedId(result.id) }));
  const lookUp = async (some: typeof named) => {
    const nodeIds = some.map(({ nodeId }) => nodeId);
    return (await findCases(store, repositoryId, nodeIds)).map((row) => [row.nodeId, row] as const);
  };
  const cases = new Map(await lookUp(named));
  // Inserting them all would use up PostgreSQL's ids, which it also spends on a duplicate.
  const unknown = named.filter(({ nodeId }) => !cases.has(nodeId));
  if (unknown.length > 0) {
    const rows = unknown.map(({ nodeId, result }) => ({
      repository_id: repositoryId,
      node_id: nodeId,
      test_name: storedId(result.test),
      file_path: result.file,
      file_found: result.found,
    }));
    // Under a lock, since two shards that insert the same names in another order would deadlock.
    await store.transaction(`cases ${repositoryId}`, (store) =>
      insertMany(store, "test_cases", COLUMNS, rows, { skipDuplicates: true }),
    );
    for (const [nodeId, row] of await lookUp(unknown)) cases.set(nodeId, row);
  }

  const moved = new Map<string, { testName: string; filePath?: string; ids: number[] }>();
  const identified = named.map(({ nodeId, result }) => {
    const row = cases.get(nodeId);
    if (!row) throw new Error(`The test ${nodeId} was not stored.`);
    const now = { testName: storedId(result.test), filePath: result.file };
    if (result.found && (row.filePath !== now.filePath || row.testName !== now.testName)) {
      valueFor(moved, `${now.testName}\0${now.filePath}`, () => ({ ...now, ids: [] })).ids.push(row.id);
    }
    return { caseId: row.id, result };
  });
  // A JVM test keeps its id when its file moves, and a test may be recorded before its commit reaches the server.
  for (const { ids, ...now } of moved.values()) {
    for await (const batch of inBatches(ids, VALUES_IN_A_LIST)) {
      await store.db.testCase.updateMany({ where: { id: { in: batch } }, data: { ...now, fileFound: true } });
    }
  }
  return identified;
}
