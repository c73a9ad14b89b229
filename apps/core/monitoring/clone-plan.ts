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

/** `words` is split at its spaces, so what may hold one goes in `more`. */
const stepsIn =
  (folder: string) =>
  (description: string, words: string, ...more: string[]): Step => ({
    description,
    argv: ["git", "-C", folder, ...words.split(" "), ...more],
  });

/** Without the last two options, git overwrites ignored files such as `.env`, and may leave changes half restored. */
const FAST_FORWARD = "merge --quiet --ff-only --no-overwrite-ignore --no-autostash";
const COPY_REFS = "fetch --quiet --no-tags --no-prune --no-recurse-submodules .";
/** Inside a clone. It is a repository too, and with `force` it has one empty commit. */
const TEMPLATE = ".git/tia-template";
/** What a stash is made on: `HEAD`, or in a new repository the template's commit. */
const START = "refs/tia/start";
const UNSTASHABLE = ".git/tia-unstashable";

/** `template` is relative to the folder. Git makes no stash of a clean folder. */
function overwriteSteps({ folder, branch, sha }: Destination, saveAs: string, template: string): Step[] {
  const git = stepsIn(folder);
  const saved = `refs/heads/${saveAs}`;
  // A pattern that matches nothing is no error, as in a new clone. The last one keeps what an earlier run saved.
  const saving = [`+HEAD*:${saved}/head*`, `+refs/heads/${branch}*:${saved}/branch*`, `+${saved}/*:${saved}/earlier-*`];
  return [
    git("Fetch an empty commit", "fetch --quiet", template, `+HEAD:${START}`),
    git("Save local commits in branches", COPY_REFS, `+HEAD*:${START}*`, ...saving),
    git("Give a new repository the empty commit", `update-ref HEAD ${START}`),
    git(
      "List conflicts and half added files",
      `diff-files -z --name-only --ita-invisible-in-index --diff-filter=UA --output=${UNSTASHABLE}`,
    ),
    git("Stage them", `--literal-pathspecs add --force --pathspec-file-nul --pathspec-from-file=${UNSTASHABLE}`),
    git("Stash staged, edited and untracked files", "stash push --quiet --include-untracked --message", saveAs),
    git("List the files of both commits", "read-tree HEAD", sha),
    git("Stage the ignored files that are in the way", "add --update"),
    git("Stash them", "stash push --quiet --message", saveAs),
    git(`Move ${branch} and check it out`, "checkout --quiet --no-overwrite-ignore -B", branch, sha, "--"),
  ];
}

export function cloneSteps(url: string, destination: Destination): Step[] {
  const { folder, branch, sha, saveAs } = destination;
  const git = stepsIn(folder);
  // `git init` copies a template's config only into a repository that has none, so a clone keeps its own remote.
  const template = `${folder}/${TEMPLATE}`;
  const inTemplate = stepsIn(template);
  const setting = (key: string, value: string) =>
    inTemplate(`Set ${key} for a new clone`, "config --file config", key, value);
  const prepare = [
    { description: "Make a template for a new clone", argv: ["git", "init", "--quiet", "--template=", template] },
    setting("remote.origin.url", url),
    setting("remote.origin.fetch", "+refs/heads/*:refs/remotes/origin/*"),
  ];
  const fetch = [
    git("Create the clone, if it is not there", `init --quiet --template=${TEMPLATE} --initial-branch`, branch),
    git(
      `Fetch ${branch}`,
      "-c",
      `remote.origin.url=${url}`,
      ...["fetch", "--quiet", "origin", `+${sha}:refs/remotes/origin/${branch}`],
    ),
  ];
  if (saveAs) {
    return [
      ...prepare,
      // `git switch` does this in a plan that is not forced.
      setting(`branch.${branch}.remote`, "origin"),
      setting(`branch.${branch}.merge`, `refs/heads/${branch}`),
      inTemplate(
        "Make an empty commit there",
        "-c user.name=TIA -c user.email=tia -c core.hooksPath=none commit --quiet --allow-empty --no-gpg-sign -m Empty",
      ),
      ...fetch,
      ...overwriteSteps(destination, saveAs, TEMPLATE),
    ];
  }
  return [
    ...prepare,
    ...fetch,
    git("Stop if HEAD is detached, since its commits may be on no branch", "symbolic-ref HEAD"),
    git(`Switch to ${branch}`, "-c checkout.defaultRemote=origin switch --quiet --guess --no-overwrite-ignore", branch),
    git(`Fast-forward ${branch}`, FAST_FORWARD, sha),
  ];
}

/** A shallow repository of its own, since `git worktree add` cannot be repeated. `clone` is relative to its folder. */
export function mergeRequestSteps(clone: string, depth: number, destination: Destination): Step[] {
  const { folder, branch, sha, saveAs } = destination;
  const git = stepsIn(folder);
  return [
    { description: `Create ${branch}`, argv: ["git", "init", "--quiet", `--initial-branch=${branch}`, folder] },
    git("Fetch its commits", `fetch --quiet --depth=${depth}`, clone, sha),
    ...(saveAs
      ? overwriteSteps(destination, saveAs, `${clone}/${TEMPLATE}`)
      : [git("Check it out", FAST_FORWARD, sha)]),
  ];
}
