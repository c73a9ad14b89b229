import { Option } from "commander";
import { serverOption } from "./server-choice.ts";
import type { AddCommand } from "./terminal.ts";

export const addSetup: AddCommand = (program, terminal) =>
  void program
    .command("setup")
    .description("connect the installed coding agents to TIA, and write their command files")
    .addOption(serverOption())
    .addOption(new Option("--local", "have the agents start TIA on this machine").conflicts("server"))
    .option("--agent <name...>", "claude, codex or opencode (default: those that are installed)")
    .option("--key-name <name>", "the name of a new key (default: user@host); TIA_API_KEY gives an existing key")
    .action(async (options) => (await import("./setup.ts")).setup(options, terminal));

export const addDoctor: AddCommand = (program, terminal) =>
  void program
    .command("doctor")
    .description("check the config, the database, the server and each agent's set-up")
    .addOption(serverOption())
    .action(async (options) => (await import("./doctor/doctor.ts")).doctor(options, terminal));
