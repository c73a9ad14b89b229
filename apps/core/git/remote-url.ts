import { posix } from "node:path";
import { unescape as percentDecode } from "node:querystring";

/** A git URL in parts. A folder has no host. */
export interface RemoteUrl {
  host: string;
  /** With no trailing `.git`, and for a host no leading slash. */
  path: string;
}

const WITH_SCHEME = /^([a-z][a-z0-9+.-]*):\/\/(?:([^/]*)@)?(\[[^\]/]*\]|[^/:]*)(?::\d*)?(.*)$/is;
/** `git@host:path`. One letter before the colon is a Windows drive. */
const LIKE_SCP = /^(?:[^/\\]*@)?(\[[^\]/]*\]|[^/\\:@]{2,}):(.*)$/s;

export const isWebUrl = (url: string): boolean => /^https?:\/\//i.test(url);

export const isFolderUrl = (url: string): boolean => !WITH_SCHEME.test(url) && !LIKE_SCP.test(url);

export function parseRemote(url: string): RemoteUrl {
  const [, scheme, , urlHost, urlPath] = WITH_SCHEME.exec(url) ?? [];
  const [, scpHost, scpPath] = LIKE_SCP.exec(url) ?? [];
  const host = scheme?.toLowerCase() === "file" ? "" : (urlHost ?? scpHost ?? "").toLowerCase();
  const written = urlPath === undefined ? (scpPath ?? url) : percentDecode(urlPath.replace(/[?#].*/s, ""));
  const path = posix.normalize(written.replaceAll("\\", "/")).replace(/\/?(\.git)?\/?$/, "");
  return { host, path: host === "" ? path : path.replace(/^\//, "") };
}

/** The same for every way to write one remote: with https or ssh, a user, a port, `.git` or other letter case. */
export function remoteKey(url: string): string {
  const { host, path } = parseRemote(url);
  return host === "" ? path : `${host}/${path.toLowerCase()}`;
}

/** An ssh user stays. In a web URL the user may itself be a token, and so may the query. */
export const withoutCredentials = (url: string): string =>
  isWebUrl(url)
    ? url.replace(/\/\/[^/]*@/, "//").replace(/[?#].*/s, "")
    : url.replace(/^([^/]*\/\/[^/:]*):[^/]*@/, "$1@");
