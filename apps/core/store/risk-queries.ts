import { z } from "zod";
import type { Store } from "./store.ts";

// Only numbers are written into these queries. Text is bound.

const number = z.coerce.number();

const rows = async <Row>({ db }: Store, sql: string, row: z.ZodType<Row>, ...texts: string[]): Promise<Row[]> =>
  z.array(row).parse(await db.$queryRawUnsafe(sql, ...texts));

const parameter = ({ dialect }: Store, position: number) => (dialect === "sqlite" ? "?" : `$${position}`);

/** A table of the texts in a JSON parameter, in the column `value`. */
const textsIn = ({ dialect }: Store, position: number) =>
  dialect === "sqlite" ? "json_each(?)" : `jsonb_array_elements_text($${position}::text::jsonb)`;

/** A column of a case's newest results that were not skipped. CROSS JOIN makes SQLite start from their index. */
const newest = (column: string, caseId: string, count: number, condition = "true") =>
  `SELECT ${column} FROM test_results r CROSS JOIN recordings g
    WHERE r.case_id = ${caseId} AND g.id = r.recording_id AND g.run_id IS NOT NULL AND r.outcome <> 'skipped' AND ${condition}
    ORDER BY r.recording_id DESC LIMIT ${count}`;

/** The last runs of each test. One case that still runs stands for the test, so that a file's other cases are not read. */
export function lastRunsOfTests(store: Store, repositoryId: string, names: readonly string[], count: number) {
  const oneCase = `(SELECT c.id FROM test_cases c WHERE c.repository_id = ${parameter(store, 1)} AND c.test_name = t.value
    ORDER BY COALESCE((${newest("r.recording_id", "c.id", 1)}), 0) DESC, c.id LIMIT 1)`;
  return rows(
    store,
    `SELECT t.value AS name, (
      SELECT string_agg(CAST(run_id AS text), ',') FROM (${newest("g.run_id", oneCase, count)}) AS recent
    ) AS "runIds" FROM ${textsIn(store, 2)} AS t`,
    z.object({ name: z.string(), runIds: z.string().nullable() }),
    repositoryId,
    JSON.stringify(names),
  );
}

/** Each test that failed in a run from `firstRunId` on. */
export const failuresSince = (store: Store, repositoryId: string, firstRunId: number) =>
  rows(
    store,
    `SELECT DISTINCT c.test_name AS name, u.id AS "runId"
      FROM test_runs u CROSS JOIN recordings g CROSS JOIN test_results r CROSS JOIN test_cases c
      WHERE u.repository_id = ${parameter(store, 1)} AND u.id >= ${firstRunId} AND u.failed_count > 0
        AND g.run_id = u.id AND r.recording_id = g.id AND r.outcome = 'failed' AND c.id = r.case_id`,
    z.object({ name: z.string(), runId: number }),
    repositoryId,
  );

/** Each time that one of the paths changed for a run from `firstRunId` on. */
export const changesSince = (store: Store, repositoryId: string, firstRunId: number, paths: readonly string[]) =>
  rows(
    store,
    `SELECT f.path, f.run_id AS "runId" FROM ${textsIn(store, 1)} AS t CROSS JOIN file_changes f CROSS JOIN test_runs u
      WHERE f.path = t.value AND u.id = f.run_id AND u.id >= ${firstRunId} AND u.repository_id = ${parameter(store, 2)}`,
    z.object({ path: z.string(), runId: number }),
    JSON.stringify(paths),
    repositoryId,
  );

/** The failed cases of the runs, each with the outcome that it had the time before. */
export const failuresOfRuns = (store: Store, runIds: readonly number[]) =>
  rows(
    store,
    `SELECT c.id AS "caseId", c.test_name AS name, u.run_id AS "runId",
        (${newest("r.outcome", "c.id", 1, "r.recording_id < u.id")}) AS before
      FROM recordings u CROSS JOIN test_results f CROSS JOIN test_cases c
      WHERE u.run_id IN (${runIds.join(", ") || "NULL"}) AND f.recording_id = u.id AND f.outcome = 'failed'
        AND c.id = f.case_id`,
    z.object({ caseId: number, name: z.string(), runId: number, before: z.string().nullable() }),
  );
