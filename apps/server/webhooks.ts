import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import type { FastifyInstance } from "fastify";
import { MONITORS_FILE, type Monitor } from "../core/config/monitors.ts";
import { messageOf } from "../core/errors.ts";
import { readMonitors } from "../core/monitoring/monitors.ts";
import { refresh } from "../core/monitoring/refresh.ts";
import type { Service } from "../core/tools/tool.ts";

/** The same whatever the cause, so that a stranger learns no names. The log has the cause. */
const REFUSAL = {
  status: "error",
  code: "webhook_refused",
  message: `A webhook must prove the secret that its repository's webhookSecretEnv names in ${MONITORS_FILE}.`,
};

const digest = (text: string) => createHash("sha256").update(text).digest();

function provesSecret(headers: IncomingHttpHeaders, body: Buffer, secret: string): boolean {
  const signature = createHmac("sha256", secret).update(body).digest("hex");
  const proofs = {
    "x-hub-signature-256": `sha256=${signature}`,
    "x-gitea-signature": signature,
    "x-gitlab-token": secret,
  };
  return Object.entries(proofs).some(([name, proof]) => {
    const sent = headers[name];
    return typeof sent === "string" && timingSafeEqual(digest(sent), digest(proof));
  });
}

/** `POST /webhooks/NAME` fetches and indexes after it has answered. Nothing in the body is read. */
export function webhookRoutes(app: FastifyInstance, service: Service): void {
  const { settings, log } = service;
  const closing = new AbortController();
  const running = new Map<string, Promise<void>>();
  const due = new Map<string, Monitor>();

  /** Any number of pushes during a fetch lead to one more. */
  async function drain(name: string): Promise<void> {
    for (let monitor = due.get(name); monitor && !closing.signal.aborted; monitor = due.get(name)) {
      due.delete(name);
      await refresh(service, monitor, closing.signal).catch((error) => {
        if (!closing.signal.aborted) log.warn(`Fetching ${name} after a webhook failed: ${messageOf(error)}`);
      });
    }
    running.delete(name);
  }
  app.addHook("onClose", async () => {
    closing.abort();
    await Promise.all(running.values());
  });

  // The signature is over the bytes as they were sent.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", { parseAs: "buffer" }, (_request, body, done) => done(null, body));

  app.post<{ Params: { name: string }; Body?: Buffer }>("/webhooks/:name", async ({ params, headers, body }, reply) => {
    const monitor = readMonitors(service).repositories.find(({ name }) => name === params.name);
    const secret = monitor?.webhookSecretEnv && settings.env[monitor.webhookSecretEnv]?.trim();
    if (!monitor || !secret || !provesSecret(headers, body ?? Buffer.alloc(0), secret)) {
      const cause = !monitor ? "no such repository" : secret ? "wrong proof" : "no secret is set";
      log.warn({ repository: monitor?.name, cause }, "A webhook was refused");
      return reply.code(403).send(REFUSAL);
    }
    due.set(monitor.name, monitor);
    if (!running.has(monitor.name)) running.set(monitor.name, drain(monitor.name));
    return reply.code(202).send({ status: "ok" });
  });
}
