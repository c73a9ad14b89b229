import { z } from "zod";
import { VERSION } from "../../core/installation.ts";
import { withRemote } from "../remote.ts";
import { keyMissing, request } from "../remote-http.ts";
import type { Terminal } from "../terminal.ts";
import type { Report } from "./report.ts";

const PROBE_TIMEOUT_MS = 10_000;

export async function checkServer(server: string, key: string | undefined, report: Report, terminal: Terminal) {
  const probe = (path: string) => request(server, server + path, { signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) });
  const running = await report.check("Server", async () => {
    const answer = await (await probe("/health")).json().catch(() => undefined);
    const version = z.object({ version: z.string() }).safeParse(answer).data?.version;
    if (!version)
      throw new Error(`${server} answers, but not as TIA does. Check the URL, and any proxy's sign-in page.`);
    if (version !== VERSION)
      report.note("Server", `it runs ${version}, and this is ${VERSION}. Install tia ${version}.`);
    await probe("/ready").catch((cause) => {
      throw new Error(`${server} runs, but cannot reach its database. Its operator finds why in its log.`, { cause });
    });
    return `${server} is ready.`;
  });
  if (running) await report.check("Key", () => checkKey(server, key, terminal));
}

/** With no key it still connects, since a server that would issue none answers with its contact. */
export function checkKey(server: string, key: string | undefined, terminal: Terminal): Promise<string> {
  const accepted = async () => (key ? `${server} accepts the key.` : Promise.reject(keyMissing(server)));
  return withRemote(server, terminal, accepted, { key });
}
