import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { z } from "zod";
import { filesBelow } from "../fresh-files.ts";
import type { Session } from "./tracer.ts";

/** The hooks in `assets` write one log for each process or thread, with one of these on each line. */
const entrySchema = z.object({
  parent: z.string().optional(),
  /** While this is true, more may have run than the log says. */
  open: z.boolean().optional(),
  path: z.string().optional(),
  /** Where the entered functions are, in terms of the hook's own. */
  at: z.array(z.number()).default([]),
  /** Names the text that ran as `path`. */
  source: z.string().default(""),
});

type LogEntry = z.infer<typeof entrySchema>;

/** The repository's files that an entry is about. They have no lines if the entry cannot be mapped. */
export type Locate = (entry: LogEntry & { path: string }) => { path: string; lines?: number[] }[];

function parseEntry(line: string): LogEntry {
  try {
    return entrySchema.parse(JSON.parse(line));
  } catch {
    // The process was ended while it wrote.
    return entrySchema.parse({ open: true });
  }
}

export async function readSessions(folder: string, locate: Locate): Promise<Session[]> {
  const logs = new Map<string, { session: Session; parent?: string }>();
  for (const log of (await filesBelow(folder, false)).filter((path) => path.endsWith(".log"))) {
    const entries = (await readFile(log, "utf8")).split("\n").filter(Boolean).map(parseEntry);
    const whole = entries.findLast((entry) => entry.open !== undefined)?.open === false;
    const session: Session = { whole, lines: new Map(), unseen: [] };
    for (const { path: reported, ...entry } of entries) {
      for (const { path, lines } of reported === undefined ? [] : locate({ ...entry, path: reported })) {
        if (lines) session.lines.set(path, [...(session.lines.get(path) ?? []), ...lines]);
        else session.unseen.push(path);
      }
    }
    logs.set(basename(log, ".log"), { session, parent: entries[0]?.parent });
  }
  return [...logs.values()].map(({ session, parent = "" }) =>
    Object.assign(session, { parent: logs.get(parent)?.session }),
  );
}
