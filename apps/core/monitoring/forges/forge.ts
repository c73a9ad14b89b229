import { z } from "zod";
import { MONITORS_FILE, type Monitor } from "../../config/monitors.ts";
import { TiaError } from "../../errors.ts";
import { isWebUrl, parseRemote } from "../../git/remote-url.ts";

/** A merge request as a forge lists it, merged or not. */
export interface Listed {
  id: string;
  title: string;
  author: string;
  targetBranch?: string | null;
  updatedAt?: Date;
  /** Missing unless it was merged. */
  mergedAt?: Date | null;
  /** The last commit that the merge put on the branch. */
  mergeSha?: string | null;
  /** The branch's head before the merge, from a forge that knows it. */
  baseSha?: string | null;
}

/** What a rebase leaves as it was. */
export interface OwnCommit {
  message: string;
  authoredAt?: Date | null;
}

/** The list in a reply, and the next page's URL if the reply itself names it. */
export type Page<Item> = z.ZodType<{ items: Item[]; next?: string | null }>;

/** One forge's API, for one repository. */
export interface Forge {
  headers(token: string | undefined): Record<string, string>;
  /** Requests into the branch. Those with `updatedAt` come latest first. */
  list: { url(updatedSince: Date): string; page: Page<Listed> };
  /** Without it, a request is looked for in the list. */
  one?: { url(id: string): string; request: z.ZodType<Listed> };
  /** Without it, a request is taken to have put one commit on the branch. */
  commits?: { url(id: string): string; page: Page<OwnCommit> };
}

export const pageOf = <Item>(item: z.ZodType<Item>): Page<Item> => z.array(item).transform((items) => ({ items }));

/** It becomes a folder's name and part of a branch's. */
export const requestId = z
  .union([z.string(), z.int()])
  .transform(String)
  .pipe(z.string().regex(/^[a-z0-9][\w-]{0,63}$/i));

/** Gitea writes an empty text for none. */
export const sha = z
  .string()
  .regex(/^([0-9a-f]{7,64})?$/)
  .nullish();

export const time = z.iso.datetime({ offset: true }).transform((text) => new Date(text));

export const bearer = (token: string | undefined): Record<string, string> =>
  token ? { Authorization: `Bearer ${token}` } : {};

/** A repository's path on its forge, such as `group/subgroup/shop`, in parts. */
export function projectPath({ url, apiBase }: Monitor): string[] {
  const { path } = parseRemote(url);
  // A forge that is served under a path has it before `/api` too.
  const prefix = apiBase && /^\/(.+\/)api\b/.exec(new URL(apiBase).pathname)?.[1];
  return (prefix && path.startsWith(prefix) ? path.slice(prefix.length) : path).split("/");
}

/** `OWNER/REPO`, for a URL. */
export const ownerAndRepo = (monitor: Monitor): string =>
  projectPath(monitor).slice(-2).map(encodeURIComponent).join("/");

/** Where the forge's pages are. */
export function webOrigin({ name, url }: Monitor): string {
  if (isWebUrl(url)) return new URL(url).origin;
  const { host } = parseRemote(url);
  if (host) return `https://${host}`;
  throw new TiaError("invalid_config", `The URL of ${name} names no host. Add "apiBase" to it in ${MONITORS_FILE}.`);
}
