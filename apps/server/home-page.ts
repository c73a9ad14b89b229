import type { FastifyInstance } from "fastify";
import type { Service } from "../core/tools/tool.ts";
import { baseUrlOf } from "./callers.ts";

/** Clients often hide the body of a 403, so whom to ask is also on a page that anyone can open. */
export function homePage(app: FastifyInstance, service: Service): void {
  app.get("/", async (request) => {
    const url = baseUrlOf(service, request);
    const { contactInfo } = service.settings.server();
    return `TIA\n\nConnect your agent:  tia setup --server ${url}\nMCP endpoint:        ${url}/mcp\n\n${contactInfo}\n`;
  });
}
