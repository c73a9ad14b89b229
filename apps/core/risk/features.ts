import { append } from "../collections.ts";
import { folderOf } from "../paths.ts";
import { isSource, readingOf } from "../selection/facts/extract.ts";
import { isDocumentation, isForeignCode } from "../selection/file-kinds.ts";
import type { Store } from "../store/store.ts";
import { counted } from "../text.ts";
import { sum } from "./learning/statistics.ts";
import type { Commit } from "./mining/commits.ts";
import type { Edit } from "./mining/edits.ts";

/** A count over all of history would only grow, and so tell a sample's date more than its risk. */
export const RECENT_COMMITS = 500;
const DAY_MS = 86_400_000;
const RECENT_FAILURES_MS = 30 * DAY_MS;
const MOST_FAILURES = 100_000;
const OLDEST_DAYS = 365;
const TEST_PATH = /(^|[/._-])(tests?|specs?|e2e)[/._-]|[a-z]Tests?\.\w+$/;

const isCode = (path: string): boolean => isSource(readingOf(path)) || isForeignCode(path);

/** A commit, or work that is not committed yet. */
export interface Change {
  time: number;
  /** An upload does not tell. */
  author?: number;
  edits: readonly Edit[];
}

type Touch = Pick<Commit, "time" | "author" | "isFix"> & { position: number };

/** What was known of a file's change before it was made. */
interface Known {
  change: Change;
  edit: Edit;
  spread: { files: number; folders: number; added: number };
  /** The file's recent changes, oldest first. */
  touches: Touch[];
  authorCommits: number;
  failures: number;
}

interface Feature {
  name: string;
  of(known: Known): number | undefined;
  /** Completes "raised by" or "lowered by". */
  words(value: number): string;
  /** For synthetic samples: a common value, or for a yes or no how often it is yes. */
  typical: number;
  /** For synthetic samples: the assumed effect on the log-odds. */
  assumed: number;
}

const ofAuthor = (count: (known: Known) => number) => (known: Known) =>
  known.change.author === undefined ? undefined : count(known);

function daysUnchanged({ change, edit, touches }: Known): number {
  const last = touches.at(-1);
  if (edit.size === 0) return 0;
  return last ? Math.min(Math.max(change.time - last.time, 0) / DAY_MS, OLDEST_DAYS) : OLDEST_DAYS;
}

/** The learner takes the first for the lines added. */
export const FEATURES: Feature[] = [
  {
    name: "added",
    of: ({ edit }) => edit.added,
    words: (count) => `${counted(count, "line")} added`,
    typical: 10,
    assumed: 0.8,
  },
  {
    name: "deleted",
    of: ({ edit }) => edit.deleted,
    words: (count) => `${counted(count, "line")} deleted`,
    typical: 3,
    assumed: 0.2,
  },
  {
    name: "size",
    of: ({ edit }) => edit.size / 1000,
    words: (size) => (size === 0 ? "the file being new" : `a file of ${Math.ceil(size)} KB`),
    typical: 5,
    assumed: 0.1,
  },
  {
    name: "age",
    of: daysUnchanged,
    words: (days) =>
      days < OLDEST_DAYS ? `content that is ${counted(Math.round(days), "day")} old` : "a long unchanged file",
    typical: 15,
    assumed: -0.1,
  },
  {
    name: "changes",
    of: ({ touches }) => touches.length,
    words: (count) => `${counted(count, "recent change")} to the file`,
    typical: 4,
    assumed: 0.15,
  },
  {
    name: "fixes",
    of: ({ touches }) => touches.filter(({ isFix }) => isFix).length,
    words: (count) => `${counted(count, "recent fix", "recent fixes")} to the file`,
    typical: 1,
    assumed: 0.5,
  },
  {
    name: "authors",
    of: ({ touches }) => new Set(touches.map(({ author }) => author)).size,
    words: (count) => `${counted(count, "recent author")} of the file`,
    typical: 2,
    assumed: 0.1,
  },
  {
    name: "authorCommits",
    of: ofAuthor(({ authorCommits }) => authorCommits),
    words: (count) => `${counted(count, "recent commit")} by this author`,
    typical: 20,
    assumed: -0.15,
  },
  {
    name: "authorChanges",
    of: ofAuthor(({ touches, change }) => touches.filter(({ author }) => author === change.author).length),
    words: (count) => `${counted(count, "recent change")} to the file by this author`,
    typical: 1,
    assumed: 0,
  },
  {
    name: "files",
    of: ({ spread }) => spread.files,
    words: (count) => `${counted(count, "file")} in the change`,
    typical: 4,
    assumed: 0.1,
  },
  {
    name: "folders",
    of: ({ spread }) => spread.folders,
    words: (count) => `${counted(count, "folder")} in the change`,
    typical: 2,
    assumed: 0.1,
  },
  {
    name: "allAdded",
    of: ({ spread }) => spread.added,
    words: (count) => `${counted(count, "line")} added in the whole change`,
    typical: 60,
    assumed: 0,
  },
  {
    name: "failures",
    of: ({ failures }) => failures,
    words: (count) => `${counted(count, "recent failed run")} with this file changed`,
    typical: 1,
    assumed: 0.5,
  },
  {
    name: "code",
    of: ({ edit }) => Number(isCode(edit.path)),
    words: (yes) => (yes ? "the file being code" : "the file not being code"),
    typical: 0.8,
    assumed: 1,
  },
  {
    name: "test",
    of: ({ edit }) => Number(TEST_PATH.test(edit.path)),
    words: (yes) => (yes ? "the file being a test" : "the file not being a test"),
    typical: 0.3,
    assumed: -1,
  },
];

/** By path, when runs failed for which it had changed. */
type FailureTimes = Map<string, number[]>;

/** For changes from `firstTime` on. */
export async function failureTimes({ db }: Store, repositoryId: string, firstTime: number): Promise<FailureTimes> {
  const changes = await db.fileChange.findMany({
    where: { testsFailed: true, run: { repositoryId, startedAt: { gte: new Date(firstTime - RECENT_FAILURES_MS) } } },
    select: { path: true, run: { select: { startedAt: true } } },
    orderBy: { runId: "desc" },
    take: MOST_FAILURES,
  });
  const times: FailureTimes = new Map();
  for (const { path, run } of changes) append(times, path, run.startedAt.getTime());
  return times;
}

/** A branch's commits so far. Training and prediction both ask it, so neither can see what came later. */
export class Past {
  private position = 0;
  private readonly touches = new Map<string, Touch[]>();
  private readonly commitsByAuthor = new Map<number | undefined, { position: number }[]>();

  constructor(private readonly failures: FailureTimes) {}

  add({ time, author, isFix, edits }: Commit): void {
    const touch = { time, author, isFix, position: this.position++ };
    append(this.commitsByAuthor, author, touch);
    for (const { path, oldPath = path } of edits) {
      const earlier = this.recent(this.touches.get(oldPath));
      this.touches.delete(oldPath);
      this.touches.set(path, [...earlier, touch]);
    }
  }

  /** For each of the change's files, but for documentation. */
  featuresOf(change: Change): Map<Edit, (number | undefined)[]> {
    const edits = change.edits.filter(({ path }) => !isDocumentation(path));
    const folders = new Set(edits.map(({ path }) => folderOf(path))).size;
    const spread = { files: edits.length, folders, added: sum(edits.map(({ added }) => added)) };
    const authorCommits = this.recent(this.commitsByAuthor.get(change.author)).length;
    const wasRecent = (time: number) => time < change.time && time >= change.time - RECENT_FAILURES_MS;
    return new Map(
      edits.map((edit) => {
        const path = edit.oldPath ?? edit.path;
        const touches = this.recent(this.touches.get(path));
        const failures = this.failures.get(path)?.filter(wasRecent).length ?? 0;
        return [edit, FEATURES.map(({ of }) => of({ change, edit, spread, touches, authorCommits, failures }))];
      }),
    );
  }

  private recent<Item extends { position: number }>(items: Item[] = []): Item[] {
    return items.filter(({ position }) => position >= this.position - RECENT_COMMITS);
  }
}
