import { isIP } from "node:net";
import { hostname } from "node:os";
import type { FastifyReply, FastifyRequest } from "fastify";
import { SERVER_CONFIG_FILE } from "../core/config/locations.ts";
import type { Settings } from "../core/config/settings.ts";
import { TiaError } from "../core/errors.ts";

const urlOf = (text: string) => (URL.canParse(text) ? new URL(text) : undefined);

/**
 * Keeps other sites' pages out of a server that trusts its caller's address. A name that an attacker points at this
 * machine shows in `Host`, and a request from their page in `Origin`.
 */
export function guardBrowsers(settings: Settings, request: FastifyRequest, reply: FastifyReply): void {
  const { publicUrl, allowedHosts, allowedOrigins } = settings.server();
  const own = urlOf(`${request.protocol}://${request.host}`);
  const published = urlOf(publicUrl ?? "");
  const names = ["localhost", hostname().toLowerCase(), settings.host, published?.hostname, ...allowedHosts];
  if (!own || !(isIP(own.hostname.replace(/^\[|\]$/g, "")) || names.includes(own.hostname))) {
    throw new TiaError(
      "host_not_allowed",
      `This server does not answer to that host name. Set publicUrl or allowedHosts in ${SERVER_CONFIG_FILE}.`,
    );
  }

  const { origin } = request.headers;
  if (origin === undefined || origin === own.origin || origin === published?.origin) return;
  if (!allowedOrigins.includes(origin)) {
    throw new TiaError(
      "origin_not_allowed",
      `Pages of that origin may not call this server. Add it to allowedOrigins in ${SERVER_CONFIG_FILE}.`,
    );
  }
  // On the raw response, so that MCP's own answers carry it too.
  reply.raw.setHeader("Access-Control-Allow-Origin", origin).setHeader("Vary", "Origin");
}

/** The answer to a browser's question before it calls from an origin that `guardBrowsers` has let through. */
export const answerPreflight = (request: FastifyRequest, reply: FastifyReply) =>
  reply
    .code(204)
    .header("Access-Control-Allow-Methods", "GET, POST, PUT")
    .header("Access-Control-Allow-Headers", request.headers["access-control-request-headers"] ?? "")
    .send();
