import { setTimeout as sleep } from "node:timers/promises";
import type { z } from "zod";
import { describeIssue } from "../../config/config-file.ts";
import { MONITORS_FILE } from "../../config/monitors.ts";
import { messageOf, TiaError } from "../../errors.ts";
import { withDeadline } from "../../git/deadline.ts";
import { VERSION } from "../../installation.ts";
import type { Page } from "./forge.ts";

export interface Connection {
  headers: Record<string, string>;
  /** For one request. */
  timeoutMs: number;
  signal: AbortSignal;
}

const TRIES = 4;
/** Doubles with each try. */
const FIRST_PAUSE_MS = 250;
/** A caller is better off hearing of a longer wait than sitting through it. */
const LONGEST_WAIT_MS = 30_000;
/** Ends a chain of links that never would: 50,000 requests on GitHub. */
const MOST_PAGES = 500;

interface Reply {
  status: number;
  headers: Headers;
  text: string;
}

/** A template's query may hold a secret. */
const shown = (url: string) => url.replace(/\?.*/s, "");

const send = (url: string, { headers, timeoutMs, signal }: Connection): Promise<Reply> =>
  withDeadline(signal, timeoutMs, async (signal) => {
    const response = await fetch(url, {
      headers: { Accept: "application/json", "User-Agent": `tia/${VERSION}`, ...headers },
      signal,
    });
    return { status: response.status, headers: response.headers, text: await response.text() };
  });

/** How long a rate limit asks to wait, or `undefined` if the reply is about something else. GitHub also uses 403. */
function rateLimitWait({ status, headers, text }: Reply): number | undefined {
  const retryAfter = headers.get("retry-after");
  const usedUp = (headers.get("x-ratelimit-remaining") ?? headers.get("ratelimit-remaining")) === "0";
  if (status !== 429 && !(status === 403 && (retryAfter || usedUp || /rate limit/i.test(text)))) return undefined;
  if (retryAfter)
    return (/^\d+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now()) || 0;
  const reset = Number(headers.get("x-ratelimit-reset") ?? headers.get("ratelimit-reset"));
  if (usedUp && reset) return reset * 1000 - Date.now();
  // GitHub asks for a minute when it names no time.
  return status === 403 ? 60_000 : 0;
}

/** A failure that another try may mend, and how long to wait for it. */
interface Setback {
  error: TiaError;
  waitMs: number;
}

async function tryOnce(url: string, connection: Connection): Promise<Reply | Setback> {
  const failed = (cause: string) => {
    const message = `${shown(url)} failed ${TRIES} times (${cause}). Check "apiBase" and the network, then try again.`;
    return { error: new TiaError("forge_unreachable", message), waitMs: 0 };
  };
  const reply = await send(url, connection).catch((error: Error) => failed(messageOf(error.cause ?? error)));
  if ("error" in reply) return reply;
  const waitMs = rateLimitWait(reply);
  if (waitMs === undefined) return reply.status < 500 ? reply : failed(`HTTP ${reply.status}`);
  const when = waitMs > 0 ? `in ${Math.ceil(waitMs / 1000)} s` : "later";
  const message = `The rate limit of ${shown(url)} is used up. Try again ${when}. A token in "auth" gets a higher limit.`;
  return { error: new TiaError("forge_rate_limited", message), waitMs };
}

async function sendPatiently(url: string, connection: Connection): Promise<Reply> {
  const { signal } = connection;
  for (let tries = 1; ; tries++) {
    const outcome = await tryOnce(url, connection);
    signal.throwIfAborted();
    if (!("error" in outcome)) return outcome;
    if (tries === TRIES || outcome.waitMs > LONGEST_WAIT_MS) throw outcome.error;
    await sleep(Math.max(outcome.waitMs, FIRST_PAUSE_MS * 2 ** (tries - 1)), undefined, { signal });
  }
}

function read<Value>(url: string, { status, text }: Reply, schema: z.ZodType<Value>): Value {
  if (status === 401 || status === 403) {
    throw new TiaError(
      "forge_denied",
      `${shown(url)} refused access (HTTP ${status}). Check "auth" in ${MONITORS_FILE}, and that its token may read merge requests.`,
    );
  }
  const unexpected = (what: string) =>
    new TiaError(
      "forge_error",
      `${shown(url)} answered ${what}. Check "platform", "url" and "apiBase" in ${MONITORS_FILE}. A private repository needs a token.`,
    );
  if (status >= 300) throw unexpected(`HTTP ${status}`);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw unexpected("with no JSON");
  }
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw unexpected(`in an unknown form (${result.error.issues.slice(0, 1).map(describeIssue)})`);
}

/** Gives `undefined` for a 404. */
export async function getOne<Value>(
  url: string,
  schema: z.ZodType<Value>,
  connection: Connection,
): Promise<Value | undefined> {
  const reply = await sendPatiently(url, connection);
  return reply.status === 404 ? undefined : read(url, reply, schema);
}

/** Reads pages until the list ends, or `isEnough` says so of one. */
export async function getAll<Item>(
  firstUrl: string,
  page: Page<Item>,
  connection: Connection,
  isEnough = (_items: Item[]) => false,
): Promise<Item[]> {
  const all: Item[][] = [];
  for (let url = firstUrl; all.length < MOST_PAGES; ) {
    const reply = await sendPatiently(url, connection);
    const { items, next = /<([^>]*)>[^,<]*rel="?next\b/.exec(reply.headers.get("link") ?? "")?.[1] } = read(
      url,
      reply,
      page,
    );
    all.push(items);
    if (!next || isEnough(items)) return all.flat();
    // The host stays ours: the token goes nowhere else, and a forge behind a proxy often misnames itself.
    const { pathname, search } = URL.parse(next, url) ?? new URL(url);
    url = new URL(firstUrl).origin + pathname + search;
  }
  throw new TiaError("limit_exceeded", `${shown(firstUrl)} has over ${MOST_PAGES} pages. Give a later date.`);
}
