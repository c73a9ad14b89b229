import { z } from "zod";
import type { Store } from "./store.ts";

// Only numbers and the names of outcomes are written into these queries. Other text is bound.

type OutcomeName = "passed" | "failed" | "skipped";

const number = z.coerce.number();
const list = (ids: readonly number[]) => `(${ids.join(", ") || "NULL"})`;

const rows = async <Row>({ db }: Store, sql: string, row: z.ZodType<Row>, ...texts: string[]): Promise<Row[]> =>
  z.array(row).parse(await db.$queryRawUnsafe(sql, ...texts));

/** The same as one JSON text. For thousands of rows, that takes the driver and Prisma a fraction of the time. */
async function manyRows<Row extends z.ZodObject>(store: Store, sql: string, row: Row, ...texts: string[]) {
  const fields = Object.keys(row.shape).map((name) => `'${name}', "${name}"`);
  const all = store.dialect === "sqlite" ? `json_group_array(json_object(${fields}))` : "json_agg(found)::text";
  const text = z.object({ json: z.string().nullable() });
  const [found] = await rows(store, `SELECT ${all} AS json FROM (${sql}) AS found`, text, ...texts);
  return z.array(row).parse(JSON.parse(found?.json ?? "[]"));
}

async function countOf(store: Store, what: string, from: string, ...texts: string[]): Promise<number> {
  const [row] = await rows(store, `SELECT COUNT(${what}) AS n FROM ${from}`, z.object({ n: number }), ...texts);
  return row?.n ?? 0;
}

/** CROSS JOIN makes SQLite start from the results' index, which already has the order that is asked for. */
const STORED_RESULTS = "test_results r CROSS JOIN recordings g WHERE g.id = r.recording_id AND g.run_id IS NOT NULL";

/** `|| ''` keeps SQLite from choosing that column's index. */
const ofCases = (caseIds: readonly number[], outcome?: OutcomeName) =>
  `${STORED_RESULTS} AND r.case_id IN ${list(caseIds)} ${outcome ? `AND r.outcome || '' = '${outcome}'` : ""}`;

const resultRow = z.object({
  caseId: number,
  runId: number,
  outcome: z.enum(["passed", "failed", "skipped"]),
  durationSeconds: number,
  retries: number,
  errorMessage: z.string().nullable(),
});
export type ResultRow = z.infer<typeof resultRow>;

const RESULT_COLUMNS = `r.case_id AS "caseId", g.run_id AS "runId", r.outcome, r.duration_seconds AS "durationSeconds",
  r.retries, r.error_message AS "errorMessage"`;

export interface Slice {
  outcome?: OutcomeName;
  skip?: number;
  take: number;
}

/** Newest first. */
export const resultsOfCases = (store: Store, caseIds: readonly number[], { outcome, skip = 0, take }: Slice) =>
  rows(
    store,
    `SELECT ${RESULT_COLUMNS} FROM ${ofCases(caseIds, outcome)}
      ORDER BY r.recording_id DESC, r.position LIMIT ${take} OFFSET ${skip}`,
    resultRow,
  );

export const countResultsOfCases = (store: Store, caseIds: readonly number[], outcome?: OutcomeName) =>
  countOf(store, "*", ofCases(caseIds, outcome));

/** A case stays when its results are pruned, or their recording is killed. */
export const countObservedCases = (store: Store, repositoryId: string) =>
  countOf(
    store,
    "*",
    `test_cases c WHERE c.repository_id = $1 AND (EXISTS (SELECT 1 FROM ${STORED_RESULTS} AND r.case_id = c.id)
      OR c.id IN (SELECT case_id FROM flaky_sightings WHERE repository_id = $2))`,
    repositoryId,
    repositoryId,
  );

/** Its newest shard first, and in each the failures first. */
export const resultsOfRun = (store: Store, runId: number, { outcome, skip = 0, take }: Slice) =>
  rows(
    store,
    `SELECT ${RESULT_COLUMNS} FROM recordings g CROSS JOIN test_results r
      WHERE g.run_id = ${runId} AND r.recording_id = g.id ${outcome ? `AND r.outcome = '${outcome}'` : ""}
      ORDER BY g.id DESC, r.outcome, r.position LIMIT ${take} OFFSET ${skip}`,
    resultRow,
  );

/** The cases that failed in one of the recordings' runs and only passed in another, with the last run that failed. */
export const casesThatFlipped = (store: Store, recordingIds: readonly number[]) =>
  rows(
    store,
    `SELECT case_id AS "caseId", MAX(CASE WHEN failed = 1 THEN run_id END) AS "runId" FROM (
      SELECT r.case_id, g.run_id, MAX(CASE WHEN r.outcome = 'failed' THEN 1 ELSE 0 END) AS failed
      FROM ${STORED_RESULTS} AND r.recording_id IN ${list(recordingIds)} AND r.outcome <> 'skipped' AND r.case_id IN (
        SELECT case_id FROM test_results WHERE recording_id IN ${list(recordingIds)} AND outcome = 'failed')
      GROUP BY r.case_id, g.run_id
    ) AS by_run GROUP BY case_id HAVING MIN(failed) < MAX(failed)`,
    z.object({ caseId: number, runId: number }),
  );

/** A column of the newest `count` results of the case `c` that were not skipped. */
const newest = (column: string, count = 1) =>
  `SELECT ${column} FROM ${STORED_RESULTS} AND r.case_id = c.id AND r.outcome <> 'skipped'
    ORDER BY r.recording_id DESC LIMIT ${count}`;

/** Those of the cases that failed when they last ran, or in a clean run of `commitRunIds`. */
export async function casesAlreadyFailing(store: Store, caseIds: readonly number[], commitRunIds: readonly number[]) {
  const failing = await rows(
    store,
    `SELECT c.id FROM test_cases c WHERE c.id IN ${list(caseIds)} AND ((${newest("r.outcome")}) = 'failed' OR c.id IN (
      SELECT case_id FROM test_results WHERE outcome = 'failed' AND recording_id IN (
        SELECT id FROM recordings WHERE run_id IN ${list(commitRunIds)})))`,
    z.object({ id: number }),
  );
  return new Set(failing.map(({ id }) => id));
}

/** For the next `take` cases of a repository: the mean of their last few durations, and where they last ran. */
export const recentDurations = (store: Store, repositoryId: string, afterId: number, take: number) =>
  manyRows(
    store,
    `SELECT c.id, c.test_name AS "testName", CASE WHEN c.node_id = c.test_name THEN 1 ELSE 0 END AS whole,
      COALESCE((${newest("r.recording_id")}), 0) AS "recordingId",
      COALESCE((SELECT AVG(duration_seconds) FROM (${newest("r.duration_seconds", 3)}) AS recent), 0.0) AS seconds
      FROM test_cases c WHERE c.repository_id || '' = $1 AND c.id > ${afterId} ORDER BY c.id LIMIT ${take}`,
    z.object({ id: number, testName: z.string(), whole: number, recordingId: number, seconds: number }),
    repositoryId,
  );

const caseRow = z.object({ id: number, nodeId: z.string(), testName: z.string(), filePath: z.string().nullable() });

/** Those of the cases that are stored. Prisma would bind each name by itself, which is many times slower. */
export const findCases = (store: Store, repositoryId: string, nodeIds: readonly string[]) =>
  manyRows(
    store,
    `SELECT c.id, c.node_id AS "nodeId", c.test_name AS "testName", c.file_path AS "filePath"
      FROM ${store.dialect === "sqlite" ? "json_each($1)" : "jsonb_array_elements_text($1::text::jsonb)"} AS name
      CROSS JOIN test_cases c WHERE c.repository_id = $2 AND c.node_id = name.value`,
    caseRow,
    JSON.stringify(nodeIds),
    repositoryId,
  );

/** Deletes up to `most` of a recording's results, and tells how many there were. */
export const deleteSomeResults = ({ db }: Store, recordingId: number, most: number): Promise<number> =>
  db.$executeRawUnsafe(
    `DELETE FROM test_results WHERE (recording_id, outcome, position) IN (
      SELECT recording_id, outcome, position FROM test_results WHERE recording_id = ${recordingId} LIMIT ${most})`,
  );

export const countTestFiles = (store: Store, runId: number) =>
  countOf(
    store,
    "DISTINCT c.file_path",
    `recordings g CROSS JOIN test_results r CROSS JOIN test_cases c
      WHERE g.run_id = ${runId} AND r.recording_id = g.id AND c.id = r.case_id AND c.file_found`,
  );

/** The cases that were seen to be flaky, and have fewer than `results` results since. */
export const casesSightedWithin = (store: Store, repositoryId: string, results: number) =>
  rows(
    store,
    `SELECT c.id, c.node_id AS "nodeId", c.test_name AS "testName", c.file_path AS "filePath" FROM (
      SELECT case_id, MAX(seen_at) AS seen_at FROM flaky_sightings WHERE repository_id = $1 GROUP BY case_id
    ) AS s CROSS JOIN test_cases c
    WHERE c.id = s.case_id AND COALESCE((${newest("g.created_at")} OFFSET ${results - 1}), s.seen_at) <= s.seen_at`,
    caseRow,
    repositoryId,
  );
