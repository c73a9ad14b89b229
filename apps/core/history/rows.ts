import type { Store } from "../store/store.ts";
import { inBatches, VALUES_IN_A_LIST } from "./batches.ts";

async function rowsById<Row extends { id: number }>(ids: number[], find: (ids: number[]) => Promise<Row[]>) {
  const rows = new Map<number, Row>();
  for await (const batch of inBatches([...new Set(ids)], VALUES_IN_A_LIST)) {
    for (const row of await find(batch)) rows.set(row.id, row);
  }
  return rows;
}

export const casesOf = ({ db }: Store, results: readonly { caseId: number }[]) =>
  rowsById(
    results.map(({ caseId }) => caseId),
    (ids) => db.testCase.findMany({ where: { id: { in: ids } } }),
  );

export const runsOf = ({ db }: Store, results: readonly { runId: number }[]) =>
  rowsById(
    results.map(({ runId }) => runId),
    (ids) => db.testRun.findMany({ where: { id: { in: ids } } }),
  );
