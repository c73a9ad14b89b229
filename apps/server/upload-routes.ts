import type { FastifyInstance } from "fastify";
import { receiveUpload } from "../core/access/uploads.ts";
import { TiaError } from "../core/errors.ts";
import type { Service } from "../core/tools/tool.ts";
import { addressOf } from "./callers.ts";

/** The signed URL is the only credential, so no log line holds it. */
export function uploadRoutes(app: FastifyInstance, service: Service): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", (_request, _body, done) => done(null));

  app.put<{ Params: { "*": string } }>("/uploads/*", async (request, reply) => {
    try {
      const received = await receiveUpload(service, {
        token: request.params["*"],
        address: addressOf(request),
        declaredBytes: Number(request.headers["content-length"] ?? 0),
        // The connection must outlive a refusal, which is sent on it.
        chunks: request.raw.iterator({ destroyOnReturn: false }),
      });
      return { status: "ok", ...received };
    } catch (error) {
      // Else the rest of the body would be read, only to be dropped.
      reply.header("Connection", "close");
      throw request.raw.errored ? new TiaError("cancelled", "The upload broke off.") : error;
    }
  });
}
