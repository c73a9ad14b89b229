import { toNodeHandler } from "@modelcontextprotocol/node";
import { type AuthInfo, createMcpHandler, PARSE_ERROR } from "@modelcontextprotocol/server";
import type { FastifyInstance } from "fastify";
import type { Caller } from "../core/access/caller.ts";
import { limitExceeded } from "../core/config/limits.ts";
import { TiaError } from "../core/errors.ts";
import type { Service } from "../core/tools/tool.ts";
import { admit } from "./callers.ts";
import type { CallTool } from "./calls.ts";
import { createMcpServer } from "./mcp.ts";

/** MCP over streamable HTTP, with no sessions, so that any replica can take any request. */
export function mcpRoutes(app: FastifyInstance, service: Service, call: CallTool): void {
  // The SDK hands the factory nothing of ours but this object.
  const callers = new WeakMap<AuthInfo, Caller>();
  const onerror = (error: Error) => service.log.debug(error.message);
  const handler = createMcpHandler(
    ({ authInfo }) => {
      const caller = authInfo && callers.get(authInfo);
      if (!caller) throw new Error("An MCP request came with no caller.");
      return createMcpServer(call, caller);
    },
    { onerror },
  );
  const handle = toNodeHandler(handler, { onerror });
  const countRequest = app.createRateLimit();

  app.post("/mcp", {
    errorHandler(error, _request, reply) {
      if (!/^FST_ERR_CTP_(INVALID|EMPTY)_JSON_BODY$/.test(error.code)) throw error;
      reply.code(400).send({ jsonrpc: "2.0", id: null, error: { code: PARSE_ERROR, message: error.message } });
    },
    // A 401 would start a client's OAuth flow, so an allowed address gets as far as tia_init with no key.
    preParsing: async (request) => void (await admit(service, request, { keyless: true })),
    // The first message of a batch has been counted as the request.
    async preHandler(request, reply) {
      for (const _ of Array.isArray(request.body) ? request.body.slice(1) : []) {
        const count = await countRequest(request);
        if (count.isAllowed || !count.isExceeded) continue;
        reply.header("Retry-After", count.ttlInSeconds);
        throw limitExceeded("With this batch there were too many requests in a minute", "requestsPerMinute", count.max);
      }
    },
    async handler(request, reply) {
      const auth = { token: "", clientId: "", scopes: [] };
      callers.set(auth, await admit(service, request, { keyless: true }));
      reply.hijack();
      await handle(Object.assign(request.raw, { auth }), reply.raw, request.body ?? null);
    },
  });
  app.route({
    method: ["GET", "DELETE"],
    url: "/mcp",
    handler(_request, reply) {
      reply.header("Allow", "POST");
      throw new TiaError("method_not_allowed", "This is an MCP endpoint with no sessions. Use POST.");
    },
  });
}
