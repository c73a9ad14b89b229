import { openAsBlob } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ErrorCode, McpError } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { locate } from "../core/config/locations.ts";
import { codeOf, messageOf, TiaError } from "../core/errors.ts";
import { VERSION } from "../core/installation.ts";
import { keptKeys } from "../core/onboarding/kept-keys.ts";
import { joinPages } from "../core/tools/paging.ts";
import type { ToolResult } from "../core/tools/result.ts";
import { progressLine } from "./progress.ts";
import { keyMissing, request, serverDown } from "./remote-http.ts";
import type { Terminal } from "./terminal.ts";

type Arguments = Record<string, unknown>;

/** The team's server. Every method throws if the server is down or refuses the key. */
export interface Remote {
  /** The whole result: it waits for a job and, unless `args` has a `limit`, joins all pages. */
  call(tool: string, args?: Arguments): Promise<ToolResult>;
  /** The same, checked against `schema`. A tool's error is thrown. */
  ask<Schema extends z.ZodType>(tool: string, args: Arguments, schema: Schema): Promise<z.output<Schema>>;
  /** Sends a file, by its path, or bytes to a signed upload URL. */
  upload(signedUrl: string, content: string | Uint8Array): Promise<void>;
}

/** A CI job should not wait long to learn that it is on its own. */
const CONNECT_TIMEOUT_MS = 10_000;
/** The server answers `running` within a minute. */
const SILENCE_TIMEOUT_MS = 90_000;
const JOB_POLL_MS = 500;
/** An agent's 10 KB pages would use up the rate limit on a long list. */
const LATER_PAGE_ENTRIES = 10_000;

const toolResult = z.union([
  z.looseObject({ status: z.literal("error"), code: z.string(), message: z.string() }),
  z.looseObject({ status: z.enum(["ok", "action_required", "running"]) }),
]);

/** Whether a command can go on without the server: it is down, or there is no key for it, as in a fork's CI. */
export const isUnavailable = (error: unknown): boolean =>
  ["server_unreachable", "api_key_required"].includes(codeOf(error) ?? "");

/** A kept key goes only to the server that it was kept for. */
export const keyFor = (server: string, env: NodeJS.ProcessEnv): string | undefined =>
  env.TIA_API_KEY?.trim() || keptKeys(locate(env).home)[server];

/** `server` comes from `chosenServer`. */
export async function withRemote<Result>(
  server: string,
  terminal: Terminal,
  use: (remote: Remote) => Promise<Result>,
  { key } = { key: keyFor(server, terminal.env) },
): Promise<Result> {
  // Fetch would quote a bad header, key and all, in its error.
  if (key && /[^!-~]/.test(key)) {
    throw new TiaError("invalid_api_key", "The API key holds a space or a stray character. Copy it again.");
  }
  const client = new Client({ name: "tia-cli", version: VERSION });
  const transport = new StreamableHTTPClientTransport(new URL(`${server}/mcp`), {
    requestInit: { headers: key ? { Authorization: `Bearer ${key}` } : {} },
    fetch: (url, init) => request(server, url, init),
  });
  // The SDK only reports a stream that broke off, and would wait for the timeout.
  const connection = new AbortController();
  client.onerror = (error) => {
    if (error.message.startsWith("SSE stream disconnected")) connection.abort();
  };
  const explain = (error: unknown): never => {
    if (error instanceof TiaError) throw error;
    if (connection.signal.aborted) throw serverDown(server, "the connection broke off");
    if (error instanceof McpError && error.code === ErrorCode.RequestTimeout) throw serverDown(server, "timed out");
    throw unexpected(server, messageOf(error));
  };

  const progress = progressLine(terminal);
  async function callOnce(name: string, args: Arguments): Promise<ToolResult> {
    const answer = await client
      .callTool({ name, arguments: args }, undefined, {
        timeout: SILENCE_TIMEOUT_MS,
        resetTimeoutOnProgress: true,
        // A signal for each call, since the SDK never removes its listener.
        signal: AbortSignal.any([connection.signal]),
        onprogress: ({ message }) => message && progress.show(message),
      })
      .catch(explain)
      .finally(progress.clear);
    const result = toolResult.safeParse(answer.structuredContent).data;
    if (!result) throw unexpected(server, JSON.stringify(answer.content));
    if (result.status === "error" && result.code === "api_key_required") throw keyMissing(server);
    return result;
  }

  try {
    await client.connect(transport, { timeout: CONNECT_TIMEOUT_MS }).catch(explain);
    return await use(remoteOn(server, callOnce));
  } finally {
    await client.close();
  }
}

function remoteOn(server: string, callOnce: (tool: string, args: Arguments) => Promise<ToolResult>): Remote {
  async function finished(tool: string, args: Arguments): Promise<ToolResult> {
    let result = await callOnce(tool, args);
    while (result.status === "running") {
      await sleep(JOB_POLL_MS);
      result = await callOnce("get_job", { job_id: result.job_id });
    }
    return result;
  }

  async function call(tool: string, args: Arguments = {}): Promise<ToolResult> {
    let result = await finished(tool, args);
    while (args.limit === undefined && result.status !== "error" && result.next_cursor) {
      const page = await finished(tool, { ...args, cursor: result.next_cursor, limit: LATER_PAGE_ENTRIES });
      result = page.status === "error" ? page : joinPages(result, page);
    }
    return result;
  }

  return {
    call,
    async ask(tool, args, schema) {
      const result = await call(tool, args);
      if (result.status === "error") throw new TiaError(result.code, result.message);
      const parsed = schema.safeParse(result);
      if (!parsed.success) throw unexpected(server, `${tool}: ${z.prettifyError(parsed.error)}`);
      return parsed.data;
    },
    async upload(signedUrl, content) {
      // Only the path is taken, so the data goes to the chosen server whatever host the URL names.
      const path = /\/uploads\/[\w~-][\w.~-]*(\?.*)?$/.exec(signedUrl)?.[0];
      if (!path) throw unexpected(server, "no upload URL");
      const body = typeof content === "string" ? await openAsBlob(content) : content;
      const headers = { "Content-Type": "application/octet-stream" };
      await (await request(server, server + path, { method: "PUT", headers, body })).body?.cancel();
    },
  };
}

const unexpected = (server: string, detail: string) =>
  new TiaError(
    "unexpected_answer",
    `${server} gave an answer that tia ${VERSION} cannot read (${detail.replace(/\s+/g, " ").slice(0, 300)}). "tia doctor" checks the URL and the versions.`,
  );
