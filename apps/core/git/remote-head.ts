import { buffer } from "node:stream/consumers";
import type { HttpClient } from "isomorphic-git";
import { withDeadline } from "./deadline.ts";
import type { RemoteAccess } from "./remote-access.ts";

/** It is only a shortcut, so a slow remote is left to git. */
const MOST_SECONDS = 5;

/** The library's own client cannot be cancelled. */
const clientUntil = (signal: AbortSignal): HttpClient => ({
  async request({ url, method, headers, body }) {
    const response = await fetch(url, { method, headers, body: body && (await buffer(body)), signal });
    const bytes = new Uint8Array(await response.arrayBuffer());
    return {
      url: response.url,
      statusCode: response.status,
      statusMessage: response.statusText,
      headers: Object.fromEntries(response.headers),
      body: (async function* () {
        yield bytes;
      })(),
    };
  },
});

/** The commit that an HTTP(S) remote has on a branch, with no process. It ignores git's proxies and certificates. */
export async function remoteHead(
  { url, login, silenceSeconds }: RemoteAccess,
  branch: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { listServerRefs } = await import("isomorphic-git");
  const headers = login && {
    Authorization: `Basic ${Buffer.from(`${login.username}:${login.password}`).toString("base64")}`,
  };
  const prefix = `refs/heads/${branch}`;
  const refs = await withDeadline(signal, Math.min(silenceSeconds, MOST_SECONDS) * 1000, (signal) =>
    listServerRefs({ http: clientUntil(signal), url, prefix, headers }),
  );
  return refs.find(({ ref }) => ref === prefix)?.oid;
}
