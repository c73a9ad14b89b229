import { VERSION } from "../core/installation.ts";
import { catalogue } from "../core/tools/catalogue.ts";
import { inputSchemaOf, outputSchemaOf } from "../core/tools/json-schemas.ts";
import type { Tool } from "../core/tools/tool.ts";

const json = (schema: object) => ({ "application/json": { schema } });
const WITH_KEY = [{ bearer: [] }, { apiKey: [] }];

function operationOf(tool: Tool) {
  const content = json({ $ref: `#/components/schemas/${tool.name}_result` });
  return {
    operationId: tool.name,
    summary: tool.title,
    description: tool.description,
    security: tool.scope === "none" ? [{}, ...WITH_KEY] : WITH_KEY,
    requestBody: { content: json(inputSchemaOf(tool)) },
    responses: {
      200: { description: "Status ok, or action_required with instructions.", content },
      202: { description: "Status running. Call get_job with job_id.", content },
      default: { description: "Status error, with code and message.", content },
    },
  };
}

const paths = Object.fromEntries(catalogue.map((tool) => [`/api/tools/${tool.name}`, { post: operationOf(tool) }]));
const schemas = Object.fromEntries(catalogue.map((tool) => [`${tool.name}_result`, outputSchemaOf(tool)]));

export const openApiDocument = (baseUrl: string) => ({
  openapi: "3.1.0",
  info: { title: "TIA", version: VERSION, description: "The MCP tools as plain JSON." },
  servers: [{ url: baseUrl }],
  paths,
  components: {
    schemas,
    securitySchemes: {
      bearer: { type: "http", scheme: "bearer" },
      apiKey: { type: "apiKey", in: "header", name: "X-API-Key" },
    },
  },
});
