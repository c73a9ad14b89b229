import { randomBytes } from "node:crypto";
import { errors } from "jose";
import { SignJWT } from "jose/jwt/sign";
import { jwtVerify } from "jose/jwt/verify";
import type { Store } from "../store/store.ts";

/** Each has its own secret, so that a token for one is no good for another. */
type Purpose = "upload" | "session";

async function secretFor(store: Store, purpose: Purpose): Promise<Uint8Array> {
  const where = { purpose };
  const { value } =
    (await store.db.signingSecret.findUnique({ where })) ??
    (await store.transaction("signing", ({ db }) =>
      db.signingSecret.upsert({ where, create: { purpose, value: randomBytes(32).toString("hex") }, update: {} }),
    ));
  return Buffer.from(value, "hex");
}

/** A token that names `subject`, and that every replica can verify. */
export async function signToken(store: Store, purpose: Purpose, subject: string, expiresAt: Date): Promise<string> {
  return new SignJWT()
    .setProtectedHeader({ alg: "HS256" })
    .setSubject(subject)
    .setExpirationTime(expiresAt)
    .sign(await secretFor(store, purpose));
}

/** The token's subject, unless it is forged or has expired. */
export async function verifyToken(store: Store, purpose: Purpose, token: string): Promise<string | undefined> {
  try {
    return (await jwtVerify(token, await secretFor(store, purpose), { algorithms: ["HS256"] })).payload.sub;
  } catch (error) {
    if (error instanceof errors.JOSEError) return undefined;
    throw error;
  }
}
