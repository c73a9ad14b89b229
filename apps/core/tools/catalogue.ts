import { type Caller, hasScope } from "../access/caller.ts";
import { describeIssue, explainIssue } from "../config/config-file.ts";
import { TiaError } from "../errors.ts";
import { analyzeCoverage } from "./analyze-coverage.ts";
import { detectFlakyTests } from "./detect-flaky-tests.ts";
import { getAffectedTests } from "./get-affected-tests.ts";
import { getJob } from "./get-job.ts";
import { getTestHistory } from "./get-test-history.ts";
import { impactAnalysis } from "./impact-analysis.ts";
import { predictPrRisk } from "./predict-pr-risk.ts";
import { recordTestRun } from "./record-test-run.ts";
import { repoClone } from "./repo-clone.ts";
import { repoMonitor } from "./repo-monitor.ts";
import { errorResult, type ToolResult } from "./result.ts";
import { riskAssessment } from "./risk-assessment.ts";
import { testRecommendation } from "./test-recommendation.ts";
import { tiaInit } from "./tia-init.ts";
import type { Call, Tool } from "./tool.ts";
import { trainRiskModel } from "./train-risk-model.ts";

export const catalogue: Tool[] = [
  tiaInit,
  repoMonitor,
  repoClone,
  getAffectedTests,
  impactAnalysis,
  testRecommendation,
  riskAssessment,
  analyzeCoverage,
  recordTestRun,
  getTestHistory,
  detectFlakyTests,
  trainRiskModel,
  predictPrRisk,
  getJob,
];

/** The one way in for every transport. It never throws: a failure is a result. */
export async function callTool(name: string, args: unknown, call: Call): Promise<ToolResult> {
  try {
    const tool = findTool(name);
    const { caller } = call;
    if (tool.scope !== "none" && caller.kind === "remote" && !caller.key) {
      throw new TiaError("api_key_required", `${name} needs an API key. Call tia_init to get one.`);
    }
    // A misspelt argument that was ignored would give a wrong answer that looks right.
    const input = tool.input.strict().safeParse(withoutNulls(args ?? {}), { error: explainIssue });
    if (!input.success) {
      throw new TiaError("invalid_input", `${name}: ${input.error.issues.slice(0, 5).map(describeIssue).join("; ")}`);
    }
    checkScope(name, tool.scopeFor?.(input.data) ?? tool.scope, caller);
    return { status: "ok", ...(await tool.run(input.data, call)) };
  } catch (error) {
    return errorResult(call.signal.aborted ? new TiaError("cancelled", "The call was cancelled.") : error, call.log);
  }
}

/** Programs, and models with strict schemas, send `null` for an argument that they leave out. */
const withoutNulls = (args: unknown): unknown =>
  args instanceof Object && !Array.isArray(args)
    ? Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null))
    : args;

function findTool(name: string): Tool {
  const tool = catalogue.find((tool) => tool.name === name);
  if (tool) return tool;
  const names = catalogue.map((tool) => tool.name).join(", ");
  throw new TiaError("unknown_tool", `There is no tool "${name}". Use one of ${names}.`);
}

function checkScope(name: string, scope: Tool["scope"], caller: Caller): void {
  if (scope === "none" || scope === "any" || hasScope(caller, scope)) return;
  throw new TiaError(
    "scope_required",
    `This call of ${name} needs a key with the ${scope} scope. The server's operator makes one with "tia keys create".`,
  );
}
