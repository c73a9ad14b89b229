import { buffer } from "node:stream/consumers";
import type { HttpClient } from "isomorphic-git";
import type { RemoteAccess } from "./remote-access.ts";

/** It is only a shortcut, so a slow remote is left to git. */
const MOST_SECONDS = 5;

/** The commit that an HTTP(S) remote has on a branch, with no process. It knows nothing of git's proxies or certificates. */
export async function remoteHead(
  access: RemoteAccess,
  branch: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { listServerRefs } = await import("isomorphic-git");
  const { url, login, silenceSeconds } = access;
  const stop = new AbortController();
  const abort = () => stop.abort();
  const timer = setTimeout(abort, Math.min(silenceSeconds, MOST_SECONDS) * 1000);
  signal.addEventListener("abort", abort);

  // The library's own client cannot be cancelled.
  const http: HttpClient = {
    async request({ url, method, headers, body }) {
      const response = await fetch(url, { method, headers, body: body && (await buffer(body)), signal: stop.signal });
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
  };
  const headers = login && {
    Authorization: `Basic ${Buffer.from(`${login.username}:${login.password}`).toString("base64")}`,
  };
  const prefix = `refs/heads/${branch}`;
  try {
    return (await listServerRefs({ http, url, prefix, headers })).find(({ ref }) => ref === prefix)?.oid;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
  }
}
