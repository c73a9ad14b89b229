import { setImmediate as nextTurn } from "node:timers/promises";

/** SQLite works on the main thread, and a batch holds it for some milliseconds. Larger ones also raise peak memory. */
export const BATCH_SIZE = 500;

/** Prisma binds each value of an `in` list by itself, and allows SQLite fewer than 1,000. */
export const VALUES_IN_A_LIST = 500;

/** The items in slices, with a turn for the process's other calls between them. */
export async function* inBatches<Item>(items: readonly Item[], size = BATCH_SIZE): AsyncGenerator<Item[]> {
  for (let start = 0; start < items.length; start += size) {
    if (start > 0) await nextTurn();
    yield items.slice(start, start + size);
  }
}
