import { randomUUID } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { setImmediate as nextTurn } from "node:timers/promises";
import { z } from "zod";
import { limitExceeded } from "../config/limits.ts";
import { TiaError } from "../errors.ts";
import type { Step } from "../steps/step.ts";
import { storableText } from "../store/bulk.ts";
import type { Store } from "../store/store.ts";
import { audit } from "./audit.ts";
import type { Key } from "./caller.ts";
import type { Call, Service } from "./context.ts";
import { activeKey } from "./keys.ts";

export type UploadKind = "diff" | "report" | "trace";

const URL_LIFE_SECONDS = 15 * 60;
/** Long enough for an agent to put several questions to one diff. */
const UPLOAD_LIFE_SECONDS = 60 * 60;
/** One row's worth, and all that an upload holds in memory. */
const CHUNK_BYTES = 512 * 1024;

const AGAIN = "Call the tool again without upload, for new instructions.";

interface UploadRequest {
  kind: UploadKind;
  /** Whatever names the one repository that the upload is for. */
  repository: string;
  /** Comes back from `openUpload`, such as the base of a diff. */
  details?: Record<string, string>;
  /** How long the steps before the upload may take, such as a test run. The URL lives that much longer. */
  workSeconds?: number;
}

export interface Upload<Kind extends UploadKind = UploadKind> {
  id: string;
  kind: Kind;
  repository: string;
  details: Record<string, string>;
  size: number;
  stream(): AsyncIterable<Uint8Array>;
  bytes(): Promise<Buffer>;
}

const inSeconds = (seconds: number) => new Date(Date.now() + seconds * 1000);

function uploader({ caller }: Call): { key: Key; baseUrl: string } {
  if (caller.kind === "remote" && caller.key) return { key: caller.key, baseUrl: caller.baseUrl };
  throw new TiaError("invalid_input", "Uploads are for calls to a server. In a local call, give a path instead.");
}

/** A URL that is good for one upload. The next call names the upload by `id`. */
export async function signUpload(call: Call, request: UploadRequest): Promise<{ id: string; url: string }> {
  const { key, baseUrl } = uploader(call);
  const { kind, repository, details = {}, workSeconds = 0 } = request;
  // A trace narrows everyone's selections. For the other kinds, the tool's own scope is enough.
  if (kind === "trace" && !key.scopes.includes("ci")) {
    throw new TiaError("scope_required", "Sending a trace needs a key with the ci scope.");
  }
  const store = await call.store();
  const id = randomUUID();
  const expiresAt = inSeconds(URL_LIFE_SECONDS + workSeconds);
  await store.db.upload.create({
    data: { id, keyId: key.id, kind, repository, details: JSON.stringify(details), state: "signed", expiresAt },
  });
  const { signToken } = await import("./signing.ts");
  return { id, url: `${baseUrl}/uploads/${await signToken(store, "upload", id, expiresAt)}` };
}

export const uploadStep = (url: string, file: string, windows = false): Step => ({
  description: `Upload ${file}`,
  // In Windows PowerShell, `curl` is another command.
  argv: [windows ? "curl.exe" : "curl", "--fail-with-body", "-sS", "--globoff", "--upload-file", file, url],
});

interface UploadBody {
  token: string;
  address: string;
  declaredBytes: number;
  chunks: AsyncIterable<Uint8Array>;
}

/** Stores what is sent to a signed URL. After a failure the URL is good for another try. */
export async function receiveUpload(service: Service, body: UploadBody): Promise<{ upload: string; bytes: number }> {
  const store = await service.store();
  const { db } = store;
  const { verifyToken } = await import("./signing.ts");
  const id = await verifyToken(store, "upload", body.token);
  const upload = id && (await db.upload.findUnique({ where: { id } }));
  const key = upload && (await activeKey(store, upload.keyId));
  if (!id || !upload || !key) throw new TiaError("upload_refused", `This URL is not valid, or has expired. ${AGAIN}`);

  const { uploadBytes, keyUploadBytes } = service.settings.limits;
  const othersOfKey = { keyId: key.id, id: { not: id }, expiresAt: { gt: new Date() } };
  const checkSize = async (bytes: number) => {
    if (bytes > uploadBytes) throw limitExceeded("The upload has too many bytes", "uploadBytes", uploadBytes);
    const { _sum: others } = await db.upload.aggregate({ where: othersOfKey, _sum: { size: true } });
    if (bytes + (others.size ?? 0) <= keyUploadBytes) return;
    const what = "This key's uploads, which expire after an hour, have too many bytes together";
    throw limitExceeded(what, "keyUploadBytes", keyUploadBytes);
  };
  await checkSize(body.declaredBytes);
  const claim = await db.upload.updateMany({ where: { id, state: "signed" }, data: { state: "receiving" } });
  if (claim.count === 0) throw new TiaError("upload_used", `This URL has been used. ${AGAIN}`);

  try {
    let size = 0;
    let position = 0;
    for await (const bytes of inChunks(body.chunks)) {
      size += bytes.length;
      // Stored as it grows, so that uploads at the same time count against each other.
      await db.upload.updateMany({ where: { id }, data: { size } });
      await checkSize(size);
      await db.uploadChunk.createMany({ data: { uploadId: id, position: position++, bytes } });
    }
    const expiresAt = new Date(Math.max(upload.expiresAt.getTime(), inSeconds(UPLOAD_LIFE_SECONDS).getTime()));
    await store.transaction(id, async (store) => {
      await store.db.upload.update({ where: { id }, data: { state: "received", expiresAt } });
      const actor = `${key.name} (${key.id})`;
      const detail = `${upload.kind} of ${size} bytes`;
      await audit(store, { action: "upload", actor, address: body.address, subject: upload.repository, detail });
    });
    return { upload: id, bytes: size };
  } catch (error) {
    await db.uploadChunk.deleteMany({ where: { uploadId: id } });
    await db.upload.updateMany({ where: { id }, data: { state: "signed", size: 0 } });
    throw error;
  }
}

async function* inChunks(pieces: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array<ArrayBuffer>> {
  let held: Uint8Array[] = [];
  let size = 0;
  for await (const piece of pieces) {
    held.push(piece);
    size += piece.length;
    if (size < CHUNK_BYTES) continue;
    yield Buffer.concat(held);
    held = [];
    size = 0;
  }
  if (size > 0) yield Buffer.concat(held);
}

/** An upload of one of `kinds` that the caller's own key has sent. It can be read until it expires. */
export async function openUpload<Kind extends UploadKind>(
  call: Call,
  id: string,
  kinds: Kind[],
): Promise<Upload<Kind>> {
  const { key } = uploader(call);
  const { db } = await call.store();
  const row = await db.upload.findFirst({
    where: { id: storableText(id), keyId: key.id, expiresAt: { gt: new Date() } },
  });
  if (!row) throw new TiaError("unknown_upload", `This key has no such upload, or it has expired. ${AGAIN}`);
  const kind = kinds.find((kind) => kind === row.kind);
  if (!kind)
    throw new TiaError("unknown_upload", `That upload is a ${row.kind}, not a ${kinds.join(" or ")}. ${AGAIN}`);
  if (row.state !== "received") {
    throw new TiaError(
      "upload_missing",
      "Nothing has been uploaded yet. Run the instructions first, to the last step.",
    );
  }

  const { size, repository } = row;
  async function* stream() {
    for (let position = 0, read = 0; read < size; position++) {
      const chunk = await db.uploadChunk.findUnique({ where: { uploadId_position: { uploadId: id, position } } });
      if (!chunk) throw new TiaError("unknown_upload", `The upload expired while it was read. ${AGAIN}`);
      read += chunk.bytes.length;
      yield chunk.bytes;
      // SQLite answers without leaving the thread, so other requests would wait for the whole upload.
      await nextTurn();
    }
  }
  const details = z.record(z.string(), z.string()).parse(JSON.parse(row.details));
  return { id, kind, repository, details, size, stream, bytes: () => buffer(stream()) };
}

export async function deleteExpiredUploads({ db }: Store): Promise<void> {
  await db.upload.deleteMany({ where: { expiresAt: { lt: new Date() } } });
}
