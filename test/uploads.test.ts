import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { request } from "node:http";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test, vi } from "vitest";
import { auditEvents } from "../apps/core/access/audit.ts";
import { authenticate, revokeKey } from "../apps/core/access/keys.ts";
import { deleteExpiredUploads, openUpload, signUpload, uploadStep } from "../apps/core/access/uploads.ts";
import { send } from "./support/http.ts";
import { temporaryFolder, writeFiles } from "./support/repository.ts";
import { startTestServer } from "./support/server.ts";

const MB = 1024 * 1024;
const limits = { uploadBytes: 2 * MB, keyUploadBytes: 5 * MB };
const server = await startTestServer({ files: { "config/server.conf.json": JSON.stringify({ limits }) } });
const store = await server.service.store();
const REPORT = { kind: "report", repository: "orders", details: { commit: "abc" } };

async function newCaller(scopes = ["read", "write"]) {
  const key = await authenticate(store, await server.newKey(scopes));
  return { ...server.service, caller: { kind: "remote", key, baseUrl: server.url } };
}
const call = await newCaller();
const put = (url, body, headers = {}) => send(url, { method: "PUT", body, headers });
const chunksOf = (uploadId) => store.db.uploadChunk.count({ where: { uploadId } });

test("the curl step sends a file once, and only its key can read it", async () => {
  const content = randomBytes(1.5 * MB);
  const cwd = temporaryFolder();
  writeFiles(cwd, { "my [1] {report}.xml": content });
  const { id, url } = await signUpload(call, REPORT);
  const [program, ...args] = uploadStep(url, join(cwd, "my [1] {report}.xml")).argv;
  await expect(openUpload(call, id, ["report"])).rejects.toMatchObject({ code: "upload_missing" });

  const { stdout } = await promisify(execFile)(program, args);
  expect(JSON.parse(stdout)).toEqual({ status: "ok", upload: id, bytes: content.length });
  expect((await put(url, "again")).json.code).toBe("upload_used");

  const upload = await openUpload(call, id, ["report", "trace"]);
  expect(upload).toMatchObject({ ...REPORT, size: content.length });
  expect((await upload.bytes()).equals(content)).toBe(true);
  expect(await auditEvents(store, 1)).toMatchObject([{ action: "upload", subject: "orders", address: "127.0.0.1" }]);
  await expect(openUpload(call, id, ["diff"])).rejects.toThrow("That upload is a report, not a diff");
  await expect(openUpload(await newCaller(), id, ["report"])).rejects.toMatchObject({ code: "unknown_upload" });
  expect(server.service.logs.join()).not.toContain(url.split(".").at(-1));
});

test("an empty upload is an upload, whatever its content type", async () => {
  const { id, url } = await signUpload(call, REPORT);
  expect((await put(url, "", { "Content-Type": "application/json" })).status).toBe(200);
  expect(await (await openUpload(call, id, ["report"])).bytes()).toHaveLength(0);
});

test("a trace needs the ci scope", async () => {
  const trace = { kind: "trace", repository: "orders" };
  await expect(signUpload(call, trace)).rejects.toMatchObject({ code: "scope_required" });
  expect((await put((await signUpload(await newCaller(["ci"]), trace)).url, "x")).status).toBe(200);
});

test("a URL is refused if it is altered or late, or if its key is revoked", async () => {
  const leaver = await newCaller();
  const [ours, theirs] = [await signUpload(call, REPORT), await signUpload(leaver, REPORT)];
  const late = await signUpload(call, { ...REPORT, workSeconds: -3600 });
  const altered = ours.url.replace(/[^.]+$/, theirs.url.split(".").at(-1));
  await revokeKey(store, leaver.caller.key.id, "test");

  for (const url of [altered, late.url, theirs.url, `${server.url}/uploads/${ours.id}`]) {
    expect(await put(url, "x")).toMatchObject({ status: 403, json: { code: "upload_refused" } });
  }
});

test.each([
  ["declares it, before it is sent", { "Content-Length": 200_000 * MB }, ""],
  ["does not declare it", { "Transfer-Encoding": "chunked" }, Buffer.alloc(3 * MB)],
])("an upload past the limit is refused when it %s", async (_, headers, body) => {
  const { id, url } = await signUpload(call, REPORT);
  const { status, json } = await put(url, body, headers);

  expect([status, json.message]).toEqual([413, expect.stringContaining("limits.uploadBytes")]);
  expect(await chunksOf(id)).toBe(0);
});

test("a key's uploads have a limit together, until they expire", async () => {
  const [busy, other] = [await newCaller(), await newCaller()];
  const upload = async (caller, headers = {}) =>
    (await put((await signUpload(caller, REPORT)).url, Buffer.alloc(2 * MB), headers)).json;
  const [first, second] = [await upload(busy), await upload(busy)];

  expect([first.status, second.status, (await upload(other)).status]).toEqual(["ok", "ok", "ok"]);
  expect((await upload(busy, { "Transfer-Encoding": "chunked" })).message).toContain("limits.keyUploadBytes");
  await store.db.upload.update({ where: { id: first.upload }, data: { expiresAt: new Date(Date.now() - 1) } });
  expect((await upload(busy)).status).toBe("ok");
});

test("an upload that breaks off can be sent again", async () => {
  const { id, url } = await signUpload(call, REPORT);
  const first = request(url, { method: "PUT" }).on("error", () => {});
  first.write(Buffer.alloc(MB));
  await vi.waitUntil(() => chunksOf(id), 10_000);
  first.destroy();

  await vi.waitUntil(async () => (await put(url, "whole")).status === 200, 10_000);
  expect(String(await (await openUpload(call, id, ["report"])).bytes())).toBe("whole");
});

test("an upload expires, and is then deleted", async () => {
  const [old, fresh] = [await signUpload(call, REPORT), await signUpload(call, REPORT)];
  for (const { url } of [old, fresh]) await put(url, "x");
  await store.db.upload.update({ where: { id: old.id }, data: { expiresAt: new Date(Date.now() - 1) } });

  await expect(openUpload(call, old.id, ["report"])).rejects.toMatchObject({ code: "unknown_upload" });
  await deleteExpiredUploads(store);
  expect([await chunksOf(old.id), await chunksOf(fresh.id)]).toEqual([0, 1]);
});

test("on a full disk an upload is refused in plain words, reads go on, and the URL works once there is room", async () => {
  const { url, key, service } = await startTestServer({ env: { TIA_DATABASE_URL: undefined } });
  const store = await service.store();
  const call = { ...service, caller: { kind: "remote", key: await authenticate(store, key), baseUrl: url } };
  const [kept, refused] = [await signUpload(call, REPORT), await signUpload(call, REPORT)];
  await put(kept.url, "kept");
  // SQLite fails at this size just as it does on a full disk.
  await store.db.$queryRawUnsafe("PRAGMA max_page_count = 1");

  expect(await put(refused.url, Buffer.alloc(100_000))).toMatchObject({ status: 507, json: { code: "disk_full" } });
  expect(String(await (await openUpload(call, kept.id, ["report"])).bytes())).toBe("kept");
  await store.db.$queryRawUnsafe("PRAGMA max_page_count = 100000");
  expect((await put(refused.url, Buffer.alloc(100_000))).status).toBe(200);
});
