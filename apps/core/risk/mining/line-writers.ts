import type { Edit } from "./edits.ts";

/** Follows who wrote each line through a branch's edits. It answers what `git blame` would, with no process per file. */
export class LineWriters<Writer> {
  /** Lines that are older than the first edit, and those past a list's end, have no writer. */
  private readonly files = new Map<string, (Writer | undefined)[]>();

  /** Applies one commit's edits, and returns the writers of the lines that they changed or removed. */
  apply(edits: readonly Edit[], writerOf: (edit: Edit) => Writer | undefined): Set<Writer> {
    const overwritten = new Set<Writer>();
    const before = edits.map(({ path, oldPath = path }) => this.files.get(oldPath) ?? []);
    for (const { path, oldPath = path } of edits) this.files.delete(oldPath);
    for (const [index, edit] of edits.entries()) {
      const old = before[index] ?? [];
      if (!edit.hunks && edit.added + edit.deleted > 0) continue;
      const lines: typeof old = [];
      let position = 0;
      for (const [start, removed, written] of edit.hunks ?? []) {
        while (position < start) lines.push(old[position++]);
        for (const writer of old.slice(start, start + removed)) if (writer !== undefined) overwritten.add(writer);
        position += removed;
        for (let line = 0; line < written; line++) lines.push(writerOf(edit));
      }
      this.files.set(edit.path, lines.concat(old.slice(position)));
    }
    return overwritten;
  }
}
