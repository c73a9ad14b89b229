import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { codeOf } from "../core/errors.ts";
import { identifyFolder } from "../core/git/identity.ts";
import type { Range } from "../core/git/snapshot.ts";
import { UNTRACKED_MARK, unpushedPlan } from "../core/git/unpushed.ts";
import { runSteps } from "../core/steps/run.ts";
import { withScratchFolder } from "../core/steps/scratch.ts";
import type { Remote } from "./remote.ts";

const invitation = z.object({
  upload_url: z.string(),
  next_call: z.object({ arguments: z.object({ upload: z.string() }) }),
});

/** The first of a checkout's remotes that the server monitors, as in a fork, where that is `upstream`. */
async function invite(
  remote: Remote,
  base: string,
  [target, ...others]: object[],
): Promise<z.output<typeof invitation>> {
  try {
    return await remote.ask("get_affected_tests", { ...target, base_sha: base }, invitation);
  } catch (error) {
    if (codeOf(error) !== "unknown_repository" || others.length === 0) throw error;
    return invite(remote, base, others);
  }
}

const readChange = ({ directory, base }: Range) =>
  withScratchFolder(async (folder) => {
    const windows = process.platform === "win32";
    const plan = unpushedPlan({ base, cwd: directory, scratch: join(folder, "change"), windows });
    await runSteps(plan.steps);
    return Buffer.concat([await readFile(plan.tracked), Buffer.from(UNTRACKED_MARK), await readFile(plan.untracked)]);
  });

/** Sends a checkout's change, from `range.base` to the working tree. Returns the arguments that name it to any analysis. */
export async function uploadChange(remote: Remote, range: Range, target?: object): Promise<{ upload: string }> {
  const { remoteUrl = range.directory, otherUrls } = await identifyFolder(range.directory);
  const targets = target ? [target] : [remoteUrl, ...otherUrls].map((remote_url) => ({ remote_url }));
  const { upload_url, next_call } = await invite(remote, range.base, targets);
  await remote.upload(upload_url, await readChange(range));
  return next_call.arguments;
}
