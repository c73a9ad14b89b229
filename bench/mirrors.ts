// npx tsx bench/mirrors.ts REPOSITORY…
// What a monitored repository and an upload cost before any analysis starts. The remote is a folder, so no network is timed.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { git } from "../apps/core/git/git.ts";
import { Mirror } from "../apps/core/git/mirror.ts";
import { UNTRACKED_MARK, unpushedPlan } from "../apps/core/git/unpushed.ts";
import { withDiffApplied } from "../apps/core/git/uploaded-diff.ts";
import { runSteps } from "../apps/core/steps/run.ts";
import { checkOut, scratchFolder } from "./corpus.ts";
import { medianOver, printTable, shownMs, timed } from "./measure.ts";

const ROUNDS = [1, 2, 3, 4, 5, 6, 7];
const { signal } = new AbortController();

async function measure(repository: string): Promise<string[]> {
  const checkout = checkOut(repository);
  await git(checkout, ["switch", "--quiet", "--force-create", "main"]);
  const mirror = new Mirror(scratchFolder(), "main");
  const access = { url: checkout, silenceSeconds: 30, fetchSeconds: 1800 };
  const timeUpdate = () => timed(() => mirror.update(access, performance.now(), signal));
  const first = await timeUpdate();
  const newCommit = await medianOver(ROUNDS, async (round) => {
    appendFileSync(join(checkout, "tracked.txt"), `${round}\n`);
    await git(checkout, ["add", "tracked.txt"]);
    await git(checkout, ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", "commit", "--message", "Edit"]);
    return timeUpdate();
  });

  appendFileSync(join(checkout, "tracked.txt"), "edited\n");
  writeFileSync(join(checkout, "untracked.txt"), "new\n");
  const base = await git(checkout, ["rev-parse", "HEAD"]);
  const plan = unpushedPlan({ base, cwd: checkout, scratch: join(scratchFolder(), "change"), windows: false });
  const write = await medianOver(ROUNDS, () => timed(() => runSteps(plan.steps)));
  const diff = Buffer.concat([readFileSync(plan.tracked), Buffer.from(UNTRACKED_MARK), readFileSync(plan.untracked)]);
  const start = { directory: mirror.directory, env: mirror.env, base };
  const apply = await medianOver(ROUNDS, () =>
    timed(() => withDiffApplied(start, diff, { signal, mostBytes: diff.length }, async () => {})),
  );

  const files = (await git(checkout, ["ls-files"])).split("\n").length;
  return [String(files), ...[first, newCommit, write, apply].map(shownMs)];
}

const rows = [];
for (const repository of process.argv.slice(2)) rows.push([repository, ...(await measure(repository))]);
printTable(["repository", "files", "first mirror", "fetch a commit", "write a diff", "apply it"], rows);
