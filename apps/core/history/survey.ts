import { groupBy } from "../collections.ts";
import { askGit, git, gitRecords } from "../git/git.ts";
import { listFiles, type Range } from "../git/snapshot.ts";
import type { CustomCommand } from "../runners/custom.ts";
import { testFilesOf } from "../selection/affected.ts";
import { listTests, type SelectOptions, select } from "../selection/select.ts";
import type { Store } from "../store/store.ts";
import { lineCounts } from "./changes.ts";
import type { Project } from "./mapping.ts";
import type { RunFacts } from "./recording.ts";

/** A repository's latest recorded commits, newest first. `full` is set where the whole suite ran on the clean commit. */
export type RecordedCommits = { sha: string; full: boolean; branch: string | null }[];

/** How far back a run looks for the one before it, in runs and in commits. */
const LOOK_BACK = 1000;

export async function recordedCommits({ db }: Store, repositoryId: string): Promise<RecordedCommits> {
  const runs = await db.testRun.findMany({
    where: { repositoryId },
    select: { commitSha: true, dirty: true, full: true, branch: true },
    orderBy: { id: "desc" },
    take: LOOK_BACK,
  });
  return [...groupBy(runs, ({ commitSha }) => commitSha)].map(([sha, ofCommit]) => {
    const fullRun = ofCommit.find(({ full, dirty }) => full && !dirty);
    return { sha, full: fullRun !== undefined, branch: (fullRun ?? ofCommit[0])?.branch ?? null };
  });
}

/** The code that the tests ran on: a commit as `head`, or without it the working tree on top of `base`. */
export type Tested = Range;

export interface Survey extends Project {
  testCommand?: CustomCommand;
  facts: Pick<RunFacts, "scope" | "testFileCount" | "checkedBase" | "fileChanges">;
}

async function filesOf(tested: Tested): Promise<string[]> {
  if (tested.head) return [...(await listFiles(tested, tested.head)).keys()];
  const listing = ["ls-files", "--cached", "--others", "--exclude-standard", "--exclude=node_modules/", "-z"];
  return [...new Set(await gitRecords(tested.directory, listing))];
}

export async function projectOf(tested: Tested, options: SelectOptions) {
  return { ...(await listTests(tested, options)), files: await filesOf(tested) };
}

interface SurveyRequest {
  tested: Tested;
  dirty: boolean;
  untracked: readonly string[];
  scope: RunFacts["scope"];
  recorded: RecordedCommits;
  /** The base of an ordinary selection, for want of a recorded commit to compare with. */
  usualBase?(): Promise<string | undefined>;
  options: SelectOptions;
}

/** What the repository adds to a run's reports: its tests, its changes, and the selection to compare a full run with. */
export async function surveyRun(request: SurveyRequest): Promise<Survey> {
  const { tested, scope, recorded, options } = request;
  const { directory, base: commit } = tested;
  const fullness = new Map(recorded.map(({ sha, full }) => [sha, full]));
  const ancestors = (await git(directory, ["rev-list", `--max-count=${LOOK_BACK}`, commit, "--"], tested)).split("\n");

  // A shallow clone has no ancestors, and an amended commit is none.
  const latest = recorded[0]?.sha;
  const previous =
    ancestors.find((sha) => fullness.has(sha)) ??
    (latest && (await askGit(directory, ["rev-parse", "--verify", "--quiet", `${latest}^{commit}`], tested))) ??
    (latest && (await request.usualBase?.()));
  const fileChanges = previous ? await lineCounts({ ...tested, base: previous }, request.untracked) : [];

  // From the last full run on, so that a failure is new exactly if the selected change caused it.
  const differs = (sha: string | undefined) => sha !== commit || request.dirty;
  const base =
    scope === "some"
      ? undefined
      : (ancestors.find((sha) => fullness.get(sha) && differs(sha)) ?? (await request.usualBase?.()));
  const selection =
    base && differs(base) ? await select({ ...tested, base }, { ...options, explain: false }) : undefined;
  const { allTests, testCommand } = selection ?? (await listTests(tested, options));
  const testFileCount = testFilesOf(allTests).length;
  return {
    allTests,
    testCommand,
    files: await filesOf(tested),
    selected: selection?.picks.map(({ test }) => test),
    facts: { scope, testFileCount, checkedBase: selection && base, fileChanges },
  };
}
