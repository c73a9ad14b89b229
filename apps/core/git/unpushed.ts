import { posix, win32 } from "node:path";
import type { Step } from "../steps/step.ts";
import { NEVER_SOURCE } from "./working-tree.ts";

/** Untracked files that are never sent. A file that git tracks is sent whatever its name. */
const SECRETS = [
  ".env",
  ".env.*",
  "*.env",
  ".envrc",
  ".dev.vars",
  "*.pem",
  "*.key",
  "*.p8",
  "*.p12",
  "*.pfx",
  "*.ppk",
  "*.jks",
  "*.keystore",
  "*.kdbx",
  "id_rsa*",
  "id_ecdsa*",
  "id_dsa*",
  "id_ed25519*",
  ".npmrc",
  ".pypirc",
  ".netrc",
  ".pgpass",
  ".git-credentials",
  "credentials",
  "*credentials*.json",
  "*secret*.json",
  "*secret*.y*ml",
  "*secret*.toml",
  "*secret*.properties",
  "*service?account*.json",
  "kubeconfig",
  "*.tfvars",
  "*.tfstate*",
  ".mcp.json",
  ".ssh/**",
  ".aws/**",
];

/** Stands between the two diffs of an upload. curl joins the parts of a body with `&`. */
export const UNTRACKED_MARK = "tia:untracked";

export interface UnpushedPlan {
  steps: Step[];
  /** The diff of the tracked files against the base. */
  tracked: string;
  /** The untracked files, as a diff that adds them. */
  untracked: string;
}

interface UnpushedRequest {
  /** A commit's SHA. */
  base: string;
  /** Any folder of the checkout. */
  cwd: string | undefined;
  /** An absolute path for a new folder. */
  scratch: string;
  windows: boolean;
}

/**
 * Steps that write a checkout's changes into `scratch`, and nothing into the checkout or its `.git`.
 * Tracked files are compared through the real index, which knows what is sparse, staged or marked as skipped.
 * Git can only diff an untracked file once an index lists it, so those go through a private index.
 */
export function unpushedPlan({ base, cwd, scratch, windows }: UnpushedRequest): UnpushedPlan {
  const inScratch = (name: string) => (windows ? win32 : posix).join(scratch, name);
  const [tracked, untracked, removed] = [inScratch("tracked.diff"), inScratch("untracked.diff"), inScratch("removed")];
  const real = { GIT_OPTIONAL_LOCKS: "0" };
  const privateIndex = { ...real, GIT_INDEX_FILE: inScratch("index") };
  const privateObjects = { ...privateIndex, GIT_OBJECT_DIRECTORY: inScratch("objects") };
  // A split index would be written into `.git`, and a sparse one refuses paths outside its cone.
  const plainGit = ["git", "-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"];
  const patch = ["--patch", "--binary", "--ita-invisible-in-index"];

  const steps: Step[] = [
    {
      description: "Make a private temporary folder",
      argv: ["git", "init", "--quiet", "--bare", "--template=", "--shared=0600", scratch],
    },
    {
      description: "Write the changes to tracked files",
      argv: ["git", "-c", `lfs.storage=${inScratch("lfs")}`, "diff-index", ...patch, `--output=${tracked}`, base, "--"],
      env: real,
    },
    {
      description: "List the files that are staged as removed",
      argv: [
        "git",
        "diff-index",
        "--cached",
        "-z",
        "--name-only",
        "--diff-filter=D",
        `--output=${removed}`,
        "HEAD",
        "--",
      ],
      env: real,
    },
    { description: "Start a private index", argv: [...plainGit, "read-tree", "HEAD"], env: privateIndex },
    {
      description: "Drop the removed files from it",
      argv: [
        ...plainGit,
        `--work-tree=${inScratch("refs")}`,
        "add",
        "--pathspec-file-nul",
        `--pathspec-from-file=${removed}`,
      ],
      env: { ...privateObjects, GIT_LITERAL_PATHSPECS: "1" },
    },
    {
      description: "List the untracked files in it, but for those that look like secrets",
      argv: [
        ...plainGit,
        "add",
        "--intent-to-add",
        "--",
        // Git lists a nested repository as its folder, with a slash, and fails on one that has no commit.
        ":/*[!/]",
        ...SECRETS.map((name) => `:(top,exclude,glob,icase)**/${name}`),
        ...NEVER_SOURCE.map((folder) => `:(top,exclude,glob)**/${folder}**`),
      ],
      env: privateObjects,
    },
    {
      description: "Write the untracked files",
      argv: [
        "git",
        "-c",
        `lfs.storage=${inScratch("lfs")}`,
        "diff-files",
        ...patch,
        "--diff-filter=A",
        `--output=${untracked}`,
      ],
      env: privateObjects,
    },
  ];
  return { steps: steps.map((step) => ({ ...step, cwd })), tracked, untracked };
}
