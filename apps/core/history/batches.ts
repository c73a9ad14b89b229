import { setImmediate as nextTurn } from "node:timers/promises";

/** SQLite works on the main thread. A batch of this size holds it for some tens of milliseconds. */
export const BATCH_SIZE = 4000;

/** Prisma binds each value of an `in` list by itself, and allows SQLite fewer than 1,000. */
export const VALUES_IN_A_LIST = 500;

/** The items in slices, with a turn for the process's other calls between them. */
export async function* inBatches<Item>(items: readonly Item[], size = BATCH_SIZE): AsyncGenerator<Item[]> {
  for (let start = 0; start < items.length; start += size) {
    if (start > 0) await nextTurn();
    yield items.slice(start, start + size);
  }
}
