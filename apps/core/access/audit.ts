import { storableText } from "../store/bulk.ts";
import type { Store } from "../store/store.ts";

export interface AuditEvent {
  /** Such as "key.create", "watermark.reset" or "upload". */
  action: string;
  actor: string;
  address?: string;
  subject: string;
  detail?: string;
}

export async function audit({ db }: Store, event: AuditEvent): Promise<void> {
  await db.auditEvent.create({
    data: { ...event, at: new Date(), detail: event.detail && storableText(event.detail) },
  });
}

/** Newest first. */
export const auditEvents = ({ db }: Store, limit: number) =>
  db.auditEvent.findMany({ orderBy: { id: "desc" }, take: limit });
