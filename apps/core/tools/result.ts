import type { Log } from "../config/log.ts";
import { messageOf, TiaError } from "../errors.ts";
import { explainFailure } from "../store/failures.ts";

export type ErrorResult = { status: "error"; code: string; message: string };

export type ToolResult = ErrorResult | { status: "ok" | "action_required" | "running"; [field: string]: unknown };

/** A failure as a result, also for one repository among several. What is no `TiaError` is a fault, and is logged. */
export function errorResult(failure: unknown, log: Log): ErrorResult {
  const error = explainFailure(failure);
  if (error instanceof TiaError) return { status: "error", code: error.code, message: error.message };
  log.error({ err: error }, "A call failed");
  return {
    status: "error",
    code: "internal_error",
    message: `TIA failed: ${messageOf(error)}. Try again; if it fails again, see TIA's log.`,
  };
}
