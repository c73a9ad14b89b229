import { createHash } from "node:crypto";
import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import { LRUCache } from "lru-cache";
import { traceSetSchema } from "../selection/traces/schema.ts";
import { mergeTraceSets, type TraceSet } from "../selection/traces/trace-set.ts";
import type { Store } from "../store/store.ts";

export const unpackTraces = async (data: Uint8Array): Promise<TraceSet> =>
  traceSetSchema.parse(JSON.parse((await promisify(gunzip)(data)).toString()));

/** By version, since every analysis asks for them. */
const unpacked = new LRUCache<string, TraceSet>({ max: 16 });

/** A repository's traces as they are stored, unless the caller has that version. */
export const packedTraces = ({ db }: Store, repositoryId: string, knownVersion = "") =>
  db.storedTraces.findFirst({ where: { repositoryId, version: { not: knownVersion } } });

async function currentTraces(store: Store, repositoryId: string) {
  const row = await store.db.storedTraces.findUnique({ where: { repositoryId }, select: { version: true } });
  const known = row && unpacked.get(row.version);
  if (known) return { version: row.version, traces: known };
  const packed = row && (await packedTraces(store, repositoryId));
  if (!packed) return undefined;
  const traces = await unpackTraces(packed.data);
  unpacked.set(packed.version, traces);
  return { version: packed.version, traces };
}

export const storedTraces = async (store: Store, repositoryId: string): Promise<TraceSet | undefined> =>
  (await currentTraces(store, repositoryId))?.traces;

/** Merges traces into the repository's. The merge holds no lock, and starts again if another shard was quicker. */
export async function storeTraces(store: Store, repositoryId: string, { names, traces }: TraceSet): Promise<void> {
  // The newest trace wins, so one from a machine whose clock is ahead would never be replaced.
  const added = {
    names,
    traces: traces.map((trace) => ({ ...trace, recordedAt: Math.min(trace.recordedAt, Date.now()) })),
  };
  for (let stored = false; !stored; ) {
    const before = await currentTraces(store, repositoryId);
    const data = await promisify(gzip)(JSON.stringify(mergeTraceSets(before?.traces, added)));
    const row = { version: createHash("sha256").update(data).digest("hex"), data };
    stored = await store.transaction(`traces ${repositoryId}`, async ({ db }) => {
      const where = { repositoryId };
      const now = await db.storedTraces.findUnique({ where, select: { version: true } });
      if (now?.version !== before?.version) return false;
      await db.storedTraces.upsert({ where, create: { ...where, ...row }, update: row, select: { version: true } });
      return true;
    });
  }
}
