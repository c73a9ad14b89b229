import { createHash } from "node:crypto";
import { insertMany, storableText } from "../store/bulk.ts";
import { findCaseIds } from "../store/history-queries.ts";
import type { Store } from "../store/store.ts";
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

const COLUMNS = { repository_id: "text", node_id: "text", test_name: "text", file_path: "text" } as const;

/** Each of one batch of results with the row id of its case, which is created if it is new. */
export async function withCaseIds<Result extends Pick<CaseResult, "id" | "test" | "file">>(
  store: Store,
  repositoryId: string,
  results: readonly Result[],
): Promise<{ caseId: number; result: Result }[]> {
  const caseIds = new Map<string, number>();
  const lookUp = async (some: readonly Result[]) => {
    const nodeIds = some.map(({ id }) => storedId(id));
    for (const { id, nodeId } of await findCaseIds(store, repositoryId, nodeIds)) caseIds.set(nodeId, id);
  };
  await lookUp(results);
  // Inserting them all would use up PostgreSQL's ids, which it also spends on a duplicate.
  const unknown = results.filter(({ id }) => !caseIds.has(storedId(id)));
  if (unknown.length > 0) {
    const rows = unknown.map(({ id, test, file }) => ({
      repository_id: repositoryId,
      node_id: storedId(id),
      test_name: storedId(test),
      file_path: file,
    }));
    // Under a lock, since two shards that insert the same names in another order would deadlock.
    await store.transaction(`cases ${repositoryId}`, (store) =>
      insertMany(store, "test_cases", COLUMNS, rows, { skipDuplicates: true }),
    );
    await lookUp(unknown);
  }
  return results.map((result) => {
    const caseId = caseIds.get(storedId(result.id));
    if (caseId === undefined) throw new Error(`The test ${result.id} was not stored.`);
    return { caseId, result };
  });
}
