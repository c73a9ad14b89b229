import { readCi } from "../config/ci.ts";
import { codeOf, TiaError } from "../errors.ts";
import { checkoutRange, findCheckout, findCommit, isShallow } from "./checkout.ts";
import { askGit, tryGit } from "./git.ts";
import type { Range } from "./snapshot.ts";

/** A CI service's clone often holds only the commit under test, so the base is fetched. No branch moves. */
export async function ciBase(root: string, base: string): Promise<string | undefined> {
  const present = await findCommit(root, base);
  if (present) return present;
  const depth = (await isShallow(root)) ? ["--depth=1"] : [];
  const wanted = base.replace(/^origin\//, "refs/heads/");
  const fetch = [
    "fetch",
    "--quiet",
    "--no-tags",
    "--no-recurse-submodules",
    ...depth,
    "--end-of-options",
    "origin",
    wanted,
  ];
  const { exitCode } = await tryGit(root, fetch);
  return exitCode === 0 ? findCommit(root, "FETCH_HEAD") : undefined;
}

/** What a command compares a checkout with: `baseRef`, else the base of the CI event, else the default branch. */
export async function localRange(
  root: string,
  baseRef: string | undefined,
  env: NodeJS.ProcessEnv,
): Promise<Range & { baseRef: string }> {
  const ci = baseRef === undefined ? readCi(env) : undefined;
  if (!ci) return checkoutRange(root, baseRef);
  const base = ci.base && (await ciBase(root, ci.base));
  if (!base) {
    const cause = ci.base ? `${ci.baseReason}, ${ci.base}, is not in this clone and cannot be fetched` : ci.baseReason;
    throw new TiaError("unknown_base", `There is no base to compare with: ${cause}. Name one with --base.`);
  }
  // With too little history for a merge base, the base itself does: that can only add changes.
  const common = await askGit(root, ["merge-base", base, "HEAD"]);
  return { directory: root, base: common ?? base, baseRef: ci.baseReason };
}

/** The same for the checkout around a folder. It looks for the checkout and for the base at once. */
export async function rangeAround(folder: string, baseRef: string | undefined, env: NodeJS.ProcessEnv) {
  const [directory, range] = [findCheckout(folder), localRange(folder, baseRef, env)];
  range.catch(() => {});
  return directory.then(async (directory) => ({ ...(await range), directory }));
}

/** Whether the error says that the checkout has nothing to be compared with. */
export const isMissingBase = (error: unknown): boolean =>
  ["unknown_base", "unknown_ref", "no_merge_base", "empty_repository"].includes(codeOf(error) ?? "");
