import type { Step } from "../steps/step.ts";

// Every step can be repeated, and none has a condition: a plan also runs as instructions, on a folder that TIA cannot see.
// A step that would lose local work fails instead.

/** A folder that is to have one branch at one commit. */
interface Destination {
  folder: string;
  branch: string;
  sha: string;
  /** With `force`: the name under which local commits are saved. */
  saveAs?: string;
}

const stepsIn =
  (folder: string) =>
  (description: string, ...args: string[]): Step => ({
    description,
    argv: ["git", "-C", folder, ...args],
  });

/** Without the last two options, git overwrites ignored files such as `.env`, and may leave changes half restored. */
const FAST_FORWARD = ["merge", "--quiet", "--ff-only", "--no-overwrite-ignore", "--no-autostash"];

function overwriteSteps({ folder, branch, sha }: Destination, saveAs: string): Step[] {
  const git = stepsIn(folder);
  const saved = `refs/heads/${saveAs}`;
  // A pattern that matches nothing is no error, as in a new clone. The last one keeps what an earlier run saved.
  const saving = [`+HEAD*:${saved}/head*`, `+refs/heads/${branch}*:${saved}/branch*`, `+${saved}/*:${saved}/earlier-*`];
  return [
    git(
      `Save local commits in the branches ${saveAs}/*`,
      "fetch",
      "--quiet",
      "--no-tags",
      "--no-prune",
      "--no-recurse-submodules",
      ".",
      ...saving,
    ),
    git(`Go to ${branch}`, "symbolic-ref", "HEAD", `refs/heads/${branch}`),
    git(`Move ${branch}, and leave the files as they are`, "reset", "--quiet", sha, "--"),
    git(
      "Save the files as a stash, and replace them",
      "stash",
      "push",
      "--quiet",
      "--include-untracked",
      "--message",
      saveAs,
    ),
  ];
}

export function cloneSteps(url: string, destination: Destination): Step[] {
  const { folder, branch, sha, saveAs } = destination;
  const git = stepsIn(folder);
  // `git init` copies a template's config only into a repository that has none, so a clone keeps its own remote.
  const template = `${folder}/.git/tia-template`;
  const setting = (key: string, value: string) =>
    stepsIn(template)(`Set ${key} for a new clone`, "config", "--file", "config", key, value);
  const start = [
    { description: "Make a template for a new clone", argv: ["git", "init", "--quiet", "--template=", template] },
    setting("remote.origin.url", url),
    setting("remote.origin.fetch", "+refs/heads/*:refs/remotes/origin/*"),
    // `git switch` does this in a plan that is not forced.
    ...(saveAs
      ? [setting(`branch.${branch}.remote`, "origin"), setting(`branch.${branch}.merge`, `refs/heads/${branch}`)]
      : []),
    git(
      "Create the clone, if it is not there",
      "init",
      "--quiet",
      `--initial-branch=${branch}`,
      "--template=.git/tia-template",
    ),
    git(
      `Fetch ${branch}`,
      "-c",
      `remote.origin.url=${url}`,
      "fetch",
      "--quiet",
      "origin",
      `+${sha}:refs/remotes/origin/${branch}`,
    ),
  ];
  if (saveAs) return [...start, ...overwriteSteps(destination, saveAs)];
  return [
    ...start,
    git("Stop if HEAD is detached, since its commits may be on no branch", "symbolic-ref", "HEAD"),
    git(
      `Switch to ${branch}`,
      "-c",
      "checkout.defaultRemote=origin",
      "switch",
      "--quiet",
      "--guess",
      "--no-overwrite-ignore",
      branch,
    ),
    git(`Fast-forward ${branch}`, ...FAST_FORWARD, sha),
  ];
}

/** A shallow repository of its own, since `git worktree add` cannot be repeated. `clone` is relative to its folder. */
export function mergeRequestSteps(clone: string, depth: number, destination: Destination): Step[] {
  const { folder, branch, sha, saveAs } = destination;
  const git = stepsIn(folder);
  return [
    { description: `Create ${branch}`, argv: ["git", "init", "--quiet", `--initial-branch=${branch}`, folder] },
    git("Fetch its commits", "fetch", "--quiet", `--depth=${depth}`, clone, sha),
    ...(saveAs ? overwriteSteps(destination, saveAs) : [git("Check it out", ...FAST_FORWARD, sha)]),
  ];
}
