import { createHash } from "node:crypto";
import { realpathSync, statSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { TiaError } from "../errors.ts";
import { askGit, tryGit } from "./git.ts";
import { isFolderUrl, parseRemote, remoteKey, withoutCredentials } from "./remote-url.ts";

/** What makes a checkout, its other clones and a monitored repository one repository. */
export interface Identity {
  /** Depends only on the remote, so every machine computes the same. */
  id: string;
  name: string;
  /** With no credentials. */
  remoteUrl?: string;
  /** The `remoteKey`s that mean this repository: its own folder and its main remote. */
  keys: string[];
  /** Its other remotes, such as a fork's `upstream`. */
  otherUrls: string[];
}

export function identifyRemote(url: string): Identity {
  const key = remoteKey(url);
  const id = createHash("sha256").update(key).digest("hex").slice(0, 16);
  const { host, path } = parseRemote(url);
  return { id, name: posix.basename(path) || host, remoteUrl: withoutCredentials(url), keys: [key], otherUrls: [] };
}

type FolderIdentity = Identity & { gitFolder: string };

/** Saves two processes a call, for as long as the repository's config file is unchanged. */
const known = new Map<string, { stamp: string; identity: FolderIdentity }>();

function configStamp(gitFolder: string): string {
  const stats = statSync(join(gitFolder, "config"), { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.mtimeMs} ${stats?.size}`;
}

/** Of a checkout or a bare repository. With no remote its folder stands for it, also in a linked work tree. */
export async function identifyFolder(directory: string): Promise<FolderIdentity> {
  const cached = known.get(directory);
  if (cached && cached.stamp === configStamp(cached.identity.gitFolder)) return cached.identity;

  const [common, remotes] = await Promise.all([
    tryGit(directory, ["rev-parse", "--git-common-dir"]),
    askGit(directory, ["remote", "--verbose"]),
  ]);
  if (common.exitCode !== 0) {
    throw new TiaError("not_a_repository", `${directory} is not a git repository. Check the path. (${common.stderr})`);
  }
  const gitFolder = realpathSync.native(resolve(directory, common.stdout.toString().replace(/\n$/, "")));
  const urls = [...(remotes ?? "").matchAll(/^(\S+)\t(.+) \(fetch\)/gm)]
    .sort((a, b) => Number(b[1] === "origin") - Number(a[1] === "origin"))
    .map(([, , url = ""]) => (isFolderUrl(url) ? resolve(directory, url) : url));

  const [main, ...others] = urls;
  const own = identifyRemote(main ?? gitFolder);
  const identity = {
    ...own,
    gitFolder,
    remoteUrl: main && own.remoteUrl,
    keys: [remoteKey(gitFolder), ...own.keys],
    otherUrls: others.map(withoutCredentials),
  };
  known.set(directory, { stamp: configStamp(gitFolder), identity });
  return identity;
}
