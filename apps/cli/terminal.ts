import type { Command } from "commander";

/** The process as a command sees it, so that tests run commands without starting one. */
export interface Terminal {
  cwd: string;
  env: NodeJS.ProcessEnv;
  out(text: string): void;
  err(text: string): void;
  /** Whether a person watches standard error, so that progress is worth showing. */
  interactive: boolean;
  /** Set by a command that ends with a finding: 1 for failed tests or a crossed threshold. */
  exitCode: number;
}

/** Adds one command. It imports what it needs only when it runs, since `tia affected` must start quickly. */
export type AddCommand = (program: Command, terminal: Terminal) => void;
