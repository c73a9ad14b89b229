import { createHash } from "node:crypto";
import type { Service } from "../access/context.ts";

export type Task = { kind: "schedule"; name: string; at: number } | { kind: "job"; id: string; attempt: number };

/** Every replica may submit the same task, and one of them is given it. */
export interface Queue {
  submit(task: Task): Promise<void>;
  close(): Promise<void>;
}

const QUEUE = "tia";
/** A task's row is what makes a second submission do nothing, so it stays longer than any two clocks differ. */
const KEPT_SECONDS = 3600;

/** pg-boss on PostgreSQL. SQLite has one server, which takes each task at once. */
export async function openQueue(service: Service, take: (task: Task) => void): Promise<Queue> {
  const connectionString = service.settings.databaseUrl;
  if (!connectionString) return { submit: async (task) => take(task), close: async () => {} };

  const { default: PgBoss } = await import("pg-boss");
  const boss = new PgBoss({
    connectionString,
    max: 2,
    schedule: false,
    archiveCompletedAfterSeconds: KEPT_SECONDS,
    deleteAfterSeconds: KEPT_SECONDS,
  });
  boss.on("error", (error) => service.log.warn(`The queue cannot reach the database: ${error.message}`));
  const close = () => boss.stop({ graceful: false });
  try {
    // Replicas that start together would deadlock while they make the queue's tables.
    await (await service.store()).transaction("queue", async () => {
      await boss.start();
      await boss.createQueue(QUEUE);
    });
    await boss.work<Task>(QUEUE, { batchSize: 50 }, async (batch) => {
      for (const { data } of batch) take(data);
    });
  } catch (error) {
    await close();
    throw error;
  }
  return {
    async submit(task) {
      // PostgreSQL reads any 32 hexadecimal digits as a UUID.
      const id = createHash("sha256").update(JSON.stringify(task)).digest("hex").slice(0, 32);
      await boss.send(QUEUE, task, { id });
    },
    close,
  };
}
