import { Command, CommanderError } from "commander";
import { messageOf } from "../core/errors.ts";
import { VERSION } from "../core/installation.ts";
import { explainFailure } from "../core/store/failures.ts";
import { addAffected } from "./affected.ts";
import { callCommand } from "./call.ts";
import { keysCommand } from "./keys.ts";
import { addDoctor, addSetup } from "./onboarding.ts";
import { addReport } from "./report.ts";
import { addRecord, addRun } from "./run.ts";
import { serveCommand } from "./serve.ts";
import { stdioCommand } from "./stdio.ts";
import type { Terminal } from "./terminal.ts";

const commands = [
  addAffected,
  addRun,
  addRecord,
  addReport,
  callCommand,
  serveCommand,
  stdioCommand,
  keysCommand,
  addSetup,
  addDoctor,
];

/** Runs the `tia` command and returns its exit code: 0 done, 1 a finding, 2 an error. */
export async function main(args: string[], terminal: Terminal): Promise<number> {
  const program = new Command("tia")
    .description("Which tests does this change need, in what order, and how risky is it?")
    .version(VERSION)
    .showHelpAfterError("Add --help to see the options.")
    .configureOutput({ writeOut: terminal.out, writeErr: terminal.err })
    .exitOverride();
  for (const add of commands) add(program, terminal);
  try {
    await program.parseAsync(args, { from: "user" });
    return terminal.exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    terminal.err(`error: ${messageOf(explainFailure(error))}\n`);
    return 2;
  }
}
