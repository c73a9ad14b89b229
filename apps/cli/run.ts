import { type Command, Option } from "commander";
import { serverOption } from "./server-choice.ts";
import type { AddCommand } from "./terminal.ts";

/** The flags of both commands that record. */
export interface RecordFlags {
  base?: string;
  commit?: string;
  branch?: string;
  runKey?: string;
  name?: string;
  server?: string;
}

export interface RunFlags extends RecordFlags {
  all?: boolean;
  /** Without the flag, traces are kept fresh where there are some. */
  trace?: boolean;
  coverage?: boolean;
  shard?: string;
}

const withRecordOptions = (command: Command) =>
  command
    .option("--base <ref>", "compare with the merge base with this ref (default: the CI event's base, or origin/main)")
    .option("--commit <sha>", "record for this commit (default: the checkout's)")
    .option("--branch <name>", "record for this branch (default: the CI job's, or the checkout's)")
    .option("--run-key <key>", "jobs with one key add up to one run (default: the CI pipeline's)")
    .option("--name <repository>", "the monitored repository (default: the one with the checkout's remote)")
    .addOption(serverOption());

export const addRun: AddCommand = (program, terminal) => {
  const command = program
    .command("run")
    .description("run the tests that the change needs, record the results, and exit as the tests did")
    .option("--all", "run every test, and check what the selection would have caught")
    .option("--trace", "note which functions each test file runs, so that later selections are smaller")
    .option("--no-trace", "do not refresh the repository's traces")
    .addOption(new Option("--coverage", "measure line coverage, and record it with the run").conflicts("trace"))
    .option("--shard <I/N>", "run the I-th of N parts");
  withRecordOptions(command).action(async (flags: RunFlags) => {
    const { runSelection } = await import("./run-action.ts");
    await runSelection(flags, terminal);
  });
};

export const addRecord: AddCommand = (program, terminal) => {
  const command = program
    .command("record")
    .description("record existing test and coverage reports")
    .argument("<reports...>", "files, folders or globs");
  withRecordOptions(command).action(async (reports: string[], flags: RecordFlags) => {
    const { recordReports } = await import("./record-action.ts");
    await recordReports(reports, flags, terminal);
  });
};
