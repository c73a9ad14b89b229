import type { Call } from "../access/context.ts";
import type { Monitor } from "../config/monitors.ts";
import { insertMany } from "../store/bulk.ts";
import type { Store } from "../store/store.ts";
import { type Commit, describeCommit, isAncestor, readCommits } from "./commits.ts";
import { recorded } from "./events.ts";
import { monitorKey } from "./monitors.ts";
import { type Source, type Task, withSource } from "./source.ts";
import { lostBase, moveWatermark, readWatermark, type Watermark } from "./watermarks.ts";

const SEEN_COLUMNS = { monitor: "text", sha: "text", check_id: "text", position: "integer" } as const;

async function reportedBy({ db }: Store, monitor: Monitor, checkId: string): Promise<string[]> {
  const where = { monitor: monitorKey(monitor), checkId };
  return (await db.seenCommit.findMany({ where, orderBy: { position: "asc" }, select: { sha: true } })).map(
    ({ sha }) => sha,
  );
}

/** What came after the watermark. After a force push, some of it may have been reported before. */
async function commitsAfter(source: Source, monitor: Monitor, { base, seen }: Watermark, head: string) {
  const [hasBase, hasSeen] = [await source.find(base), await source.find(seen)];
  const known = [hasBase, hasSeen].filter((sha) => sha !== undefined);
  if (known.length === 0) throw lostBase(monitor, base);
  const [commits, isAhead] = await Promise.all([
    readCommits(source, [head, ...known.map((sha) => `^${sha}`)]),
    isAncestor(source, seen, head),
  ]);
  return { commits, forcePushed: !isAhead };
}

/** Gives `undefined` if another caller moved the watermark meanwhile. */
async function tryCheck(task: Task, monitor: Monitor, checkId: string) {
  // Before the head, or a slow caller could take an older head for a force push and move `seen` back.
  const before = await readWatermark(task, monitor);
  const { head, commits, forcePushed } = await withSource(task, monitor, async (source) => {
    const head = await source.head();
    const nothing: { commits: Commit[]; forcePushed: boolean } = { commits: [], forcePushed: false };
    return { head, ...(before && before.seen !== head ? await commitsAfter(source, monitor, before, head) : nothing) };
  });
  const watermark = { base: before?.base ?? head, seen: head };
  if (before?.seen === head) return { watermark, new_commits: [] };

  // A caller that has left must take no commits with it.
  task.signal.throwIfAborted();
  const key = monitorKey(monitor);
  return (await task.store()).transaction(key, async (store) => {
    const now = await store.db.watermark.findUnique({ where: { monitor: key } });
    if (now?.version !== before?.version) return undefined;
    await moveWatermark(store, monitor, watermark);
    const rows = commits.map(({ sha }, position) => ({ monitor: key, sha, check_id: checkId, position }));
    await insertMany(store, "seen_commits", SEEN_COLUMNS, rows, { skipDuplicates: true });
    const fresh = new Set(await reportedBy(store, monitor, checkId));
    return {
      watermark,
      new_commits: commits.filter(({ sha }) => fresh.has(sha)).map(describeCommit),
      ...(!before && { message: "This first check set the watermark to the branch's head." }),
      ...(forcePushed && { force_pushed: true }),
    };
  });
}

/** Reports each commit once, whoever asks, and moves `seen` to the head. */
export const check = (call: Call, monitor: Monitor, checkId: string) =>
  recorded(call, monitor, "check", async () => {
    let result = call.origin?.isRepeat ? await earlierAttempt(call, monitor, checkId) : undefined;
    while (!result) result = await tryCheck(call, monitor, checkId);
    return result;
  });

/** A process may die after it has marked commits as seen, and before it has stored its job's result. */
async function earlierAttempt(task: Task, monitor: Monitor, checkId: string) {
  const { new_commits } = await recallCheck(task, monitor, checkId);
  const now = await readWatermark(task, monitor);
  return now && new_commits.length > 0 ? { watermark: { base: now.base, seen: now.seen }, new_commits } : undefined;
}

/** What an earlier check reported, for its later pages. It moves nothing. */
export async function recallCheck(task: Task, monitor: Monitor, checkId: string) {
  const shas = await reportedBy(await task.store(), monitor, checkId);
  const [newest] = shas;
  if (!newest) return { new_commits: [] };
  return withSource(task, monitor, async (source) => {
    // Another replica may have made the check.
    await source.find(newest);
    return { new_commits: (await readCommits(source, shas, ["--no-walk=unsorted"])).map(describeCommit) };
  });
}
