import { resolve } from "node:path";
import { Option } from "commander";
import { rangeAround } from "../core/git/local-range.ts";
import { serverOption } from "./server-choice.ts";
import type { AddCommand } from "./terminal.ts";

export interface AffectedFlags {
  base?: string;
  format: "text" | "files" | "names" | "json";
  why?: string;
  server?: string;
}

export const addAffected: AddCommand = (program, terminal) => {
  program
    .command("affected")
    .description("list the tests that the change in a checkout needs, and why")
    .argument("[path]", "a folder of the checkout", ".")
    .option("--base <ref>", "compare with the merge base with this ref (default: the CI event's base, or origin/main)")
    .addOption(
      new Option("--format <format>", "files and names print one a line, and nothing else")
        .choices(["text", "files", "names", "json"])
        .default("text"),
    )
    .option("--why <test>", "explain why a test or test file is picked or left out")
    .addOption(serverOption())
    .action(async (path: string, flags: AffectedFlags) => {
      // Git answers while the analysis loads.
      const range = rangeAround(resolve(terminal.cwd, path), flags.base, terminal.env);
      range.catch(() => {});
      const { showAffected } = await import("./affected-action.ts");
      await showAffected(await range, flags, terminal);
    });
};
