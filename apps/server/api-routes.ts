import type { FastifyInstance, FastifyRequest } from "fastify";
import { TiaError } from "../core/errors.ts";
import { catalogue } from "../core/tools/catalogue.ts";
import type { Service } from "../core/tools/tool.ts";
import { admit, baseUrlOf } from "./callers.ts";
import type { CallTool } from "./calls.ts";
import { openApiDocument } from "./openapi.ts";
import { httpStatusOf } from "./refusal.ts";

type ToolRoute = { Params: { tool: string } };

const notJson = () =>
  new TiaError(
    "invalid_request",
    `The body is not JSON. Send the arguments as one object, such as {"name": "orders"}.`,
  );

/** The catalogue as plain JSON, for curl and CI. */
export function apiRoutes(app: FastifyInstance, service: Service, call: CallTool): void {
  // `curl -d` calls its body a form, and a call with no arguments may send no body.
  const parseJson = app.getDefaultJsonParser("error", "error");
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", { parseAs: "string" }, (request, body, done) =>
    body === ""
      ? done(null, {})
      : parseJson(request, body.toString(), (error, value) => done(error && notJson(), value)),
  );

  const callerOf = (request: FastifyRequest<ToolRoute>) =>
    admit(service, request, { keyless: catalogue.find(({ name }) => name === request.params.tool)?.scope === "none" });

  app.post<ToolRoute>("/api/tools/:tool", {
    preParsing: async (request) => void (await callerOf(request)),
    async handler(request, reply) {
      const left = new AbortController();
      reply.raw.on("close", () => left.abort());
      const result = await call(request.params.tool, request.body, {
        caller: await callerOf(request),
        signal: left.signal,
      });
      if (result.status === "running") reply.code(202);
      if (result.status === "error") reply.code(httpStatusOf(result.code));
      return result;
    },
  });
  app.get("/api/openapi.json", async (request) => openApiDocument(baseUrlOf(service, request)));
}
