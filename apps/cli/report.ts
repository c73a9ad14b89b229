import { InvalidArgumentError } from "commander";
import { serverOption } from "./server-choice.ts";
import type { AddCommand } from "./terminal.ts";

export interface ReportFlags {
  base?: string;
  name?: string;
  server?: string;
  maxRisk?: number;
  minCoverage?: number;
}

function upTo100(text: string): number {
  if (/^\d+(\.\d+)?$/.test(text) && Number(text) <= 100) return Number(text);
  throw new InvalidArgumentError("Give a number from 0 to 100.");
}

export const addReport: AddCommand = (program, terminal) => {
  program
    .command("report")
    .description("write the change's risk, tests, coverage and flaky tests as Markdown, for a pull request")
    .option("--base <ref>", "compare with the merge base with this ref (default: the CI event's base, or origin/main)")
    .option("--max-risk <score>", "exit with 1 if the risk score is higher", upTo100)
    .option("--min-coverage <percent>", "exit with 1 if less of the changed lines is covered", upTo100)
    .option("--name <repository>", "the monitored repository (default: the one with the checkout's remote)")
    .addOption(serverOption())
    .action(async (flags: ReportFlags) => {
      const { writeReport } = await import("./report-action.ts");
      await writeReport(flags, terminal);
    });
};
