import type { z } from "zod";
import type { Scope } from "../access/caller.ts";
import type { Call } from "../access/context.ts";
import type { ActionRequired } from "./instructions.ts";

export type { Call, Service } from "../access/context.ts";

/** Codex runs a tool unasked only if it is read-only, or neither destructive nor open-world. */
interface Annotations {
  readOnlyHint: boolean;
  destructiveHint: boolean;
  idempotentHint: boolean;
  openWorldHint: boolean;
}

export interface Tool<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodObject = z.ZodObject> {
  name: string;
  title: string;
  /** Clients cut it near 2 KB. */
  description: string;
  /** What a remote caller's key needs. With "any", every key will do, and with "none", an allowed address. */
  scope: Scope | "any" | "none";
  /** Replaces `scope` for a tool whose actions differ in what they need. */
  scopeFor?(input: z.output<Input>): Scope;
  annotations: Annotations;
  /** A flat object. Codex drops defaults, patterns and bounds, so each field's description repeats them. */
  input: Input;
  /** The fields of an `ok` result. `callTool` adds `status`. */
  output: Output;
  /** Throws `TiaError` for what the caller can act on. Import heavy code here, so that listing tools stays quick. */
  run(input: z.output<Input>, call: Call): Promise<z.input<Output> | ActionRequired>;
}

export const defineTool = <Input extends z.ZodObject, Output extends z.ZodObject>(
  tool: Tool<Input, Output>,
): Tool<Input, Output> => tool;
