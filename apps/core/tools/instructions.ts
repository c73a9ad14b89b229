import { z } from "zod";
import type { Step } from "../steps/step.ts";

/** Spread into the input of a tool that returns instructions. */
export const clientOsInput = {
  client_os: z
    .string()
    .optional()
    .describe('Remote calls: "linux", "macos" or "windows", for the form of the instructions. Default: linux.'),
};

export const isWindows = (input: { client_os?: string }): boolean => /^win/i.test(input.client_os ?? "");

export interface NextCall {
  tool: string;
  arguments: Record<string, unknown>;
}

export type ActionRequired = {
  status: "action_required";
  message: string;
  instructions: Step[];
  next_call?: NextCall;
};

/** The result when the work must happen on the client. Spread it to add fields that the tool's `output` names. */
export function actionRequired(instructions: Step[], nextCall?: NextCall, note?: string): ActionRequired {
  const message = [
    "Run each instruction's argv in order, with its cwd and env and with no shell. Stop at the first failure.",
    note,
    nextCall && "Then make next_call.",
  ];
  return {
    status: "action_required",
    message: message.filter(Boolean).join(" "),
    instructions,
    ...(nextCall && { next_call: nextCall }),
  };
}
