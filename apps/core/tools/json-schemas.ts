import { z } from "zod";
import type { Tool } from "./tool.ts";

const step = z.object({
  description: z.string(),
  argv: z.array(z.string()),
  cwd: z.string().optional(),
  env: z.record(z.string(), z.string()).optional(),
});

/** The fields of the results that are not `ok`. */
const sharedFields = {
  code: z.string(),
  message: z.string(),
  instructions: z.array(step),
  next_call: z.object({ tool: z.string(), arguments: z.looseObject({}) }),
  job_id: z.string(),
  progress: z.string(),
};

function jsonSchemaOf(schema: z.ZodObject): { type: "object"; [keyword: string]: unknown } {
  // With no `$schema`, since some clients know only one draft by name.
  const { $schema: _, ...rest } = z.toJSONSchema(schema, {
    // As input, a nested object may have more fields than it names.
    io: "input",
    override({ jsonSchema }) {
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
  return { ...rest, type: "object" };
}

export const inputSchemaOf = (tool: Tool) => jsonSchemaOf(tool.input.strict());

/** Clients check every result against it, errors too, so only `status` is required. */
export function outputSchemaOf(tool: Tool) {
  const fields = z.looseObject({ ...sharedFields, ...tool.output.shape }).partial();
  return jsonSchemaOf(fields.extend({ status: z.enum(["ok", "action_required", "running", "error"]) }));
}
