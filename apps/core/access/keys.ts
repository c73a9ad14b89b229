import { createHash, randomBytes } from "node:crypto";
import { limitExceeded } from "../config/limits.ts";
import { TiaError } from "../errors.ts";
import type { ApiKey } from "../store/generated/sqlite/client.ts";
import type { Store } from "../store/store.ts";
import { audit } from "./audit.ts";
import { actorOf, type Key, SCOPES, type Scope } from "./caller.ts";
import type { Call } from "./context.ts";

const HOUR_MS = 3_600_000;
/** A write on every request would cost more than the exact time is worth. */
const LAST_USE_STEP_MS = 60_000;
const LONGEST_NAME = 100;

/** `secret` is shown once: the store keeps only its hash. */
export type NewKey = Key & { secret: string };

interface KeyRequest {
  name: string;
  scopes: Scope[];
  expiresAt?: Date;
}

const hashOf = (secret: string) => createHash("sha256").update(secret).digest("hex");

const keyOf = ({ id, name, scopes }: ApiKey): Key => ({
  id,
  name,
  scopes: SCOPES.filter((scope) => scopes.split(",").includes(scope)),
});

function stateOf({ revokedAt, expiresAt }: ApiKey) {
  if (revokedAt) return "revoked";
  return expiresAt && expiresAt <= new Date() ? "expired" : "active";
}

export async function createKey(store: Store, request: KeyRequest, actor: string, address?: string): Promise<NewKey> {
  const { name, scopes, expiresAt } = request;
  if (name.trim() === "" || name.length > LONGEST_NAME || /[\p{Cc}\p{Surrogate}]/u.test(name)) {
    throw new TiaError("invalid_input", `A key's name is one line of 1 to ${LONGEST_NAME} characters.`);
  }
  const id = randomBytes(6).toString("hex");
  const secret = `tia_${randomBytes(32).toString("base64url")}`;
  return store.transaction("keys", async (store) => {
    const row = await store.db.apiKey.create({
      data: { id, name, scopes: scopes.join(), hash: hashOf(secret), createdAt: new Date(), expiresAt },
    });
    await audit(store, { action: "key.create", actor, address, subject: id, detail: `${name}: ${scopes.join(", ")}` });
    return { ...keyOf(row), secret };
  });
}

/** The key that `tia_init` gives. The audit log counts an address's keys, so the limit holds across replicas. */
export async function issueKey(call: Call, name?: string): Promise<NewKey> {
  const { caller } = call;
  const address = caller.kind === "remote" ? caller.address : undefined;
  const most = call.settings.limits.newKeysPerHour;
  return (await call.store()).transaction("keys", async (store) => {
    const recent = { action: "key.create", address, at: { gt: new Date(Date.now() - HOUR_MS) } };
    if (address && (await store.db.auditEvent.count({ where: recent })) >= most) {
      throw limitExceeded("This address has had too many new keys in the last hour", "newKeysPerHour", most);
    }
    return createKey(store, { name: name ?? actorOf(caller), scopes: ["read", "write"] }, actorOf(caller), address);
  });
}

/** Asks the store every time, so that a revocation holds at once on every replica. */
export async function authenticate({ db }: Store, secret: string): Promise<Key | undefined> {
  const row = await db.apiKey.findUnique({ where: { hash: hashOf(secret) } });
  if (!row || stateOf(row) !== "active") return undefined;
  if (Date.now() - (row.lastUsedAt?.getTime() ?? 0) > LAST_USE_STEP_MS) {
    // A full disk must not lock out callers who only read.
    await db.apiKey.updateMany({ where: { id: row.id }, data: { lastUsedAt: new Date() } }).catch(() => {});
  }
  return keyOf(row);
}

/** For what acts in a key's name later: an upload, a job, a signed-in browser. */
export async function activeKey({ db }: Store, id: string): Promise<Key | undefined> {
  const row = await db.apiKey.findUnique({ where: { id } });
  return row && stateOf(row) === "active" ? keyOf(row) : undefined;
}

export async function listKeys({ db }: Store) {
  const rows = await db.apiKey.findMany({ orderBy: { createdAt: "asc" } });
  return rows.map((row) => ({
    ...keyOf(row),
    state: stateOf(row),
    created_at: row.createdAt,
    expires_at: row.expiresAt,
    last_used_at: row.lastUsedAt,
  }));
}

export function revokeKey(store: Store, idOrName: string, actor: string): Promise<Key> {
  return store.transaction("keys", async (store) => {
    const row = await findKey(store, idOrName);
    await store.db.apiKey.update({ where: { id: row.id }, data: { revokedAt: new Date() } });
    await audit(store, { action: "key.revoke", actor, subject: row.id, detail: row.name });
    return keyOf(row);
  });
}

/** Revokes a key and makes one with its name, its scopes and the same length of life. */
export function rotateKey(store: Store, idOrName: string, actor: string): Promise<NewKey> {
  return store.transaction("keys", async (store) => {
    const { id, createdAt, expiresAt } = await findKey(store, idOrName);
    const key = await revokeKey(store, id, actor);
    const renewed = expiresAt ? new Date(Date.now() + expiresAt.getTime() - createdAt.getTime()) : undefined;
    return createKey(store, { ...key, expiresAt: renewed }, actor);
  });
}

async function findKey({ db }: Store, idOrName: string): Promise<ApiKey> {
  const [row, other] = await db.apiKey.findMany({
    where: { revokedAt: null, OR: [{ id: idOrName }, { name: idOrName }] },
    take: 2,
  });
  if (row && !other) return row;
  const problem = row ? "Several keys have that name" : "No key that is still in use has that id or name";
  throw new TiaError("unknown_key", `${problem}. Give an id from "tia keys list".`);
}
