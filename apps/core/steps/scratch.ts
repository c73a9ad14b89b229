import { rmSync } from "node:fs";
import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onExit } from "signal-exit";

const REMOVAL = { recursive: true, force: true, maxRetries: 3 };

/** Lends a new temporary folder, which is removed afterwards, also when TIA is interrupted. */
export async function withScratchFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = await realpath(await mkdtemp(join(tmpdir(), "tia-")));
  // Last, so that the programs that write there have been ended.
  const release = onExit(() => rmSync(folder, REMOVAL), { alwaysLast: true });
  try {
    return await use(folder);
  } finally {
    await rm(folder, REMOVAL);
    release();
  }
}
