import type { FastifyError, FastifyReply } from "fastify";
import { limitExceeded } from "../core/config/limits.ts";
import { TiaError } from "../core/errors.ts";
import { errorResult } from "../core/tools/result.ts";
import type { Service } from "../core/tools/tool.ts";

const STATUS_OF_CODE: Record<string, number> = {
  api_key_required: 401,
  invalid_api_key: 401,
  address_not_allowed: 403,
  host_not_allowed: 403,
  origin_not_allowed: 403,
  path_not_allowed: 403,
  scope_required: 403,
  upload_refused: 403,
  not_found: 404,
  unknown_job: 404,
  unknown_repository: 404,
  unknown_tool: 404,
  method_not_allowed: 405,
  upload_used: 409,
  limit_exceeded: 413,
  rate_limited: 429,
  internal_error: 500,
  database_unavailable: 503,
  disk_full: 507,
};

export const httpStatusOf = (code: string): number => STATUS_OF_CODE[code] ?? 400;

/** Every HTTP failure has the form of a tool's error. One that turns a caller away also says whom to ask. */
export function sendRefusal({ settings, log }: Service, reply: FastifyReply, error: FastifyError | TiaError) {
  if (error.code === "FST_ERR_CTP_BODY_TOO_LARGE") {
    const tooLarge = limitExceeded("The request has too many bytes", "requestBytes", settings.limits.requestBytes);
    return reply.code(413).send(errorResult(tooLarge, log));
  }
  if (!(error instanceof TiaError) && error.statusCode && error.statusCode < 500) {
    return reply.code(error.statusCode).send({ status: "error", code: "invalid_request", message: error.message });
  }
  const result = errorResult(error, log);
  const status = httpStatusOf(result.code);
  if (status === 401) reply.header("WWW-Authenticate", 'Bearer realm="tia"');
  const contact = (status === 401 || status === 403) && { contactInfo: settings.server().contactInfo };
  return reply.code(status).send({ ...result, ...contact });
}
