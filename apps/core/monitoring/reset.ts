import { audit } from "../access/audit.ts";
import { actorOf } from "../access/caller.ts";
import type { Call } from "../access/context.ts";
import type { Monitor } from "../config/monitors.ts";
import { TiaError } from "../errors.ts";
import { storableText } from "../store/bulk.ts";
import { readCommits } from "./commits.ts";
import { describeRequest, mergeHistory, type Since } from "./merge-requests.ts";
import { monitorKey } from "./monitors.ts";
import { type Source, withSource } from "./source.ts";
import { describeSnapshot, moveWatermark, type Watermark } from "./watermarks.ts";

export interface ResetRequest extends Since {
  label?: string;
  /** A snapshot's id or label. */
  snapshot?: string | number;
}

interface Destination {
  watermark: Watermark;
  message: string;
  merge_request?: ReturnType<typeof describeRequest>;
}

/** SQLite takes at most 999 parameters in one statement. */
const SHAS_AT_ONCE = 900;

const at = (sha: string): Watermark => ({ base: sha, seen: sha });

async function toSnapshot(call: Call, monitor: Monitor, source: Source, wanted: string | number): Promise<Destination> {
  const { db } = await call.store();
  const all = await db.watermarkSnapshot.findMany({ where: { monitor: monitorKey(monitor) }, orderBy: { id: "desc" } });
  const snapshot = all.find(({ label }) => label === wanted) ?? all.find(({ id }) => String(id) === String(wanted));
  if (!snapshot) {
    throw new TiaError(
      "unknown_snapshot",
      `${monitor.name} has no snapshot "${wanted}". The action "status" lists them.`,
    );
  }
  const { id, base, seen } = snapshot;
  if (!(await source.find(base))) {
    throw new TiaError(
      "unknown_base",
      `Snapshot ${id} starts at ${base}, which ${monitor.name} no longer has. Choose another.`,
    );
  }
  return { watermark: { base, seen: (await source.find(seen)) ?? base }, message: `Restored snapshot ${id}.` };
}

async function toRequest(call: Call, monitor: Monitor, source: Source, since: Since): Promise<Destination> {
  const history = mergeHistory(call, monitor, source);
  const [first] = since.id ? [await history.find(since.id)] : await history.mergedSince(since.date ?? new Date());
  if (!first) {
    const message = `Nothing was merged on or after ${since.date?.toISOString()}, so the watermark is at the branch's head.`;
    return { watermark: at(await source.head()), message };
  }
  const placed = await history.place(first);
  return {
    watermark: at(placed.baseSha),
    message: `The watermark is at the base commit of merge request ${first.id}.`,
    merge_request: describeRequest(placed),
  };
}

async function destinationOf(
  call: Call,
  monitor: Monitor,
  source: Source,
  request: ResetRequest,
): Promise<Destination> {
  if (request.snapshot !== undefined) return toSnapshot(call, monitor, source, request.snapshot);
  if (request.id || request.date) return toRequest(call, monitor, source, request);
  return { watermark: at(await source.head()), message: "The watermark is at the branch's head." };
}

/** Saves the watermark as a snapshot, and moves it. The next check reports what lies after it, seen before or not. */
export async function reset(call: Call, monitor: Monitor, request: ResetRequest) {
  const { destination, head, ahead } = await withSource(call, monitor, async (source) => {
    const destination = await destinationOf(call, monitor, source, request);
    const head = await source.head();
    const commits = await readCommits(source, [head, `^${destination.watermark.seen}`]);
    return { destination, head, ahead: commits.map(({ sha }) => sha) };
  });

  const key = monitorKey(monitor);
  const actor = actorOf(call.caller);
  const label = request.label && storableText(request.label);
  call.signal.throwIfAborted();
  return (await call.store()).transaction(key, async (store) => {
    const { db } = store;
    // With no watermark yet, the snapshot holds what a first check would have set.
    const { base, seen } = (await db.watermark.findUnique({ where: { monitor: key } })) ?? at(head);
    const own = { monitor: key, actor, savedAt: call.origin?.at ?? new Date() };
    // A second reset would hide the snapshot behind one with the same label, and pass over commits that came since.
    const earlier = call.origin?.isRepeat && (await db.watermarkSnapshot.findFirst({ where: own }));
    if (earlier) return { ...destination, watermark: { base, seen }, snapshot: describeSnapshot(earlier) };
    const saved = await db.watermarkSnapshot.create({ data: { ...own, base, seen, label } });
    await moveWatermark(store, monitor, destination.watermark);
    for (let start = 0; start < ahead.length; start += SHAS_AT_ONCE) {
      await db.seenCommit.deleteMany({
        where: { monitor: key, sha: { in: ahead.slice(start, start + SHAS_AT_ONCE) } },
      });
    }
    const address = call.caller.kind === "remote" ? call.caller.address : undefined;
    const detail = `from ${base} to ${destination.watermark.base}${label ? `: ${label}` : ""}`;
    await audit(store, { action: "watermark.reset", actor, address, subject: monitor.name, detail });
    return { ...destination, snapshot: describeSnapshot(saved) };
  });
}
