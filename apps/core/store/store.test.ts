import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { createService } from "../../../test/support/store.ts";
import { insertMany } from "./bulk.ts";

const COLUMNS = { at: "timestamp", action: "text", actor: "text", subject: "text", detail: "text" };
const event = (detail, at = new Date(0)) => ({ at, action: "a", actor: "b", subject: "c", detail });

test("rows inserted in bulk read back as if Prisma had written them", async () => {
  const store = await (await createService()).store();
  const at = new Date("2026-03-04T05:06:07.089Z");
  const rows = [event("nul \0, half \ud800, whole 😀, '\"\\", at), ...Array.from({ length: 6000 }, () => event(null))];

  expect(await insertMany(store, "audit_events", COLUMNS, rows)).toBe(6001);
  expect(await store.db.auditEvent.findMany({ where: { at } })).toEqual([
    { ...event("nul \uFFFD, half \uFFFD, whole 😀, '\"\\", at), id: 1, address: null },
  ]);
  const again = [1, 9000].map((id) => ({ id, ...event(undefined) }));
  expect(await insertMany(store, "audit_events", { id: "integer", ...COLUMNS }, again, { skipDuplicates: true })).toBe(
    1,
  );
});

test("a transaction that fails takes back its own writes, and no one else's", async () => {
  const store = await (await createService()).store();
  const failing = store.transaction("a", async (store) => {
    await store.transaction("b", ({ db }) => db.auditEvent.create({ data: event("inside") }));
    throw new Error("Stop");
  });
  await Promise.all([expect(failing).rejects.toThrow("Stop"), store.db.auditEvent.create({ data: event("outside") })]);

  expect((await store.db.auditEvent.findMany()).map((row) => row.detail)).toEqual(["outside"]);
});

test("transactions under one lock take turns, and open no connection each", async () => {
  const store = await (await createService()).store();
  const before = readdirSync("/dev/fd").length;
  const countThenWrite = async ({ db }) => db.auditEvent.create({ data: event(String(await db.auditEvent.count())) });
  const rows = await Promise.all(Array.from({ length: 100 }, () => store.transaction("count", countThenWrite)));

  expect(new Set(rows.map((row) => row.detail)).size).toBe(100);
  expect(readdirSync("/dev/fd").length - before).toBeLessThan(15);
});
