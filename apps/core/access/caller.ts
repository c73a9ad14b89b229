export const SCOPES = ["read", "write", "ci"] as const;
export type Scope = (typeof SCOPES)[number];

/** An API key, without its secret. */
export interface Key {
  id: string;
  name: string;
  scopes: Scope[];
}

/** Stdio, or the CLI on its own. */
export interface LocalCaller {
  kind: "local";
  cwd: string;
  /** The folders that the caller's paths must lie in. The CLI trusts its own user. */
  allowedPaths: string[] | "any";
  /** What an MCP client calls itself. */
  clientName?: string;
}

/** HTTP. */
export interface RemoteCaller {
  kind: "remote";
  /** Missing only in a tool whose scope is "none", and then the address is on the allowlist. */
  key?: Key;
  address: string;
  /** The server's URL as this caller reaches it, with no `/` at the end. */
  baseUrl: string;
  /** What an MCP client calls itself, or else its `User-Agent`. */
  clientName?: string;
  /** The `X-Agent-Type` header. */
  agentType?: string;
}

export type Caller = LocalCaller | RemoteCaller;

/** Who asked, for the audit log and for snapshots. */
export function actorOf(caller: Caller): string {
  if (caller.kind === "local") return "local";
  return caller.key ? `${caller.key.name} (${caller.key.id})` : caller.address;
}

export const hasScope = (caller: Caller, scope: Scope): boolean =>
  caller.kind === "local" || caller.key?.scopes.includes(scope) === true;
