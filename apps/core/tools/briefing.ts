import { coverageOfRun } from "../history/coverage.ts";
import { usualDurations } from "../history/durations.ts";
import { markedCases } from "../history/sightings.ts";
import { recordedCommits } from "../history/survey.ts";
import { packedTraces } from "../history/traces.ts";
import { orderByHistory } from "../risk/order.ts";
import { loadPasts } from "../risk/pasts.ts";
import type { Store } from "../store/store.ts";
import type { Briefing, BriefingRequest } from "./briefing-fields.ts";
import type { Target } from "./target.ts";
import type { Call } from "./tool.ts";

const sum = (numbers: Iterable<number>) => [...numbers].reduce((sum, number) => sum + number, 0);

async function orderOf(store: Store, id: string, { tests, changed_files }: NonNullable<BriefingRequest["order"]>) {
  const pasts = await loadPasts(store, id, tests, changed_files);
  const durations = await usualDurations(store, id);
  return {
    positions: orderByHistory([...tests.keys()], (position) => tests[position] ?? "", pasts, changed_files),
    seconds: sum(tests.map((name) => durations.get(name) ?? 0)),
    seconds_of_all: sum(durations.values()),
  };
}

async function coverageOf(
  store: Store,
  id: string,
  { commit, dirty, paths }: NonNullable<BriefingRequest["coverage"]>,
) {
  const run = await store.db.testRun.findFirst({
    where: { repositoryId: id, commitSha: commit, dirty, totalLines: { not: null } },
    orderBy: { id: "desc" },
  });
  const wanted = new Set(paths);
  return run ? (await coverageOfRun(store, run.id)).filter(({ path }) => wanted.has(path)) : undefined;
}

export async function brief(request: BriefingRequest, { id, name, monitor }: Target, call: Call): Promise<Briefing> {
  const store = await call.store();
  const packed = request.traces_version === undefined ? null : await packedTraces(store, id, request.traces_version);
  return {
    repository: { name, module: monitor?.module, repoType: monitor?.repoType, platform: monitor?.platform },
    commits: await recordedCommits(store, id),
    flaky: (await markedCases(store, id)).map(({ nodeId, testName }) => ({ id: nodeId, test: testName })),
    traces: packed ? { version: packed.version, data: Buffer.from(packed.data).toString("base64") } : undefined,
    coverage: request.coverage && (await coverageOf(store, id, request.coverage)),
    order: request.order && (await orderOf(store, id, request.order)),
  };
}
