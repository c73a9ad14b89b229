import rateLimit from "@fastify/rate-limit";
import Fastify, { type FastifyError, type FastifyInstance } from "fastify";
import { isListed } from "../core/access/allowlist.ts";
import { limitExceeded } from "../core/config/limits.ts";
import { TiaError } from "../core/errors.ts";
import { VERSION } from "../core/installation.ts";
import { endsWithin } from "../core/jobs/jobs.ts";
import { ownTurn } from "../core/pace.ts";
import type { Service } from "../core/tools/tool.ts";
import { apiRoutes } from "./api-routes.ts";
import { answerPreflight, guardBrowsers } from "./browser-guard.ts";
import { addressOf, admit, keyOf } from "./callers.ts";
import type { CallTool } from "./calls.ts";
import { dashboardRoutes } from "./dashboard-routes.ts";
import { mcpRoutes } from "./mcp-routes.ts";
import type { createMetrics } from "./metrics.ts";
import { sendRefusal } from "./refusal.ts";
import { uploadRoutes } from "./upload-routes.ts";
import { webhookRoutes } from "./webhooks.ts";

/** Each gets a Fastify scope of its own, behind the `Host` and `Origin` checks and the rate limit. */
const ROUTES: ((app: FastifyInstance, service: Service, call: CallTool) => unknown)[] = [
  mcpRoutes,
  apiRoutes,
  uploadRoutes,
  webhookRoutes,
  dashboardRoutes,
];

/** Enough to send the largest upload over a slow line. */
const REQUEST_TIMEOUT_MS = 15 * 60_000;
const READY_TIMEOUT_MS = 3000;

export function createApp(
  service: Service,
  call: CallTool,
  metrics: ReturnType<typeof createMetrics>,
): FastifyInstance {
  const { settings, log } = service;
  // Fastify's own log is off, since it would hold the signed URLs.
  const app = Fastify({
    bodyLimit: settings.limits.requestBytes,
    requestTimeout: REQUEST_TIMEOUT_MS,
    trustProxy: (address) => isListed(settings.server().trustedProxies, address ?? ""),
  });
  app.setErrorHandler<FastifyError>((error, _request, reply) => sendRefusal(service, reply, error));
  app.setNotFoundHandler(() => {
    throw new TiaError("not_found", "Nothing is at this path. MCP is at /mcp.");
  });
  app.addHook("onRequest", async (_request, reply) => {
    reply.headers({ "X-Content-Type-Options": "nosniff", "Cache-Control": "no-store" });
  });
  app.addHook("onResponse", async (request, { statusCode: status }) => {
    const route = request.routeOptions.url ?? "unknown";
    metrics.observeResponse(route, status);
    log[status >= 400 && status !== 405 ? "info" : "debug"]({ route, status, address: addressOf(request) }, "Request");
  });

  app.get("/health", async () => ({ status: "ok", version: VERSION }));
  app.get("/ready", async (_request, reply) => {
    const query = service.store().then(({ db }) => db.signingSecret.count());
    if (await endsWithin(query, READY_TIMEOUT_MS).catch(() => false)) return { status: "ok" };
    // Anyone may ask, so the cause is left out.
    const message = "The database does not answer.";
    return reply.code(503).send({ status: "error", code: "database_unavailable", message });
  });

  app.register(async (guarded) => {
    guarded.addHook("onRequest", async () => void (await ownTurn()));
    guarded.addHook("onRequest", async (request, reply) => guardBrowsers(settings, request, reply));
    const max = settings.limits.requestsPerMinute;
    await guarded.register(rateLimit, {
      max,
      timeWindow: 60_000,
      keyGenerator: async (request) => (await keyOf(service, request))?.id ?? addressOf(request),
      errorResponseBuilder: (_request, { after }) =>
        limitExceeded(`Try again in ${after}. There were too many requests in a minute`, "requestsPerMinute", max),
    });
    guarded.options("/*", answerPreflight);
    guarded.get("/metrics", async (request, reply) => {
      await admit(service, request);
      return reply.type(metrics.registry.contentType).send(await metrics.registry.metrics());
    });
    for (const routes of ROUTES) guarded.register(async (scope) => void (await routes(scope, service, call)));
  });
  return app;
}
