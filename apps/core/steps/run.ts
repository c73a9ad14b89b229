import { once } from "node:events";
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { execa } from "execa";
import { onExit } from "signal-exit";
import { TiaError } from "../errors.ts";
import { endGroup, endGroupNow, HAS_GROUPS } from "./process-group.ts";
import type { Step } from "./step.ts";

export interface StepOptions {
  /** Cancels the step, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** For one step, or for a whole plan. Past it, the error is `timeout`. */
  timeoutMs?: number;
  /** When the time limit began, if before this step. */
  startedAt?: number;
  /** Live output. */
  onOutput?: (text: string, stream: "stdout" | "stderr") => void;
  /** The environment to inherit; by default this process's. */
  env?: NodeJS.ProcessEnv;
}

export interface StepResult {
  exitCode: number;
  /** The end of both streams, with no colours. */
  output: string;
}

const DEFAULT_TIMEOUT_MS = 30 * 60_000;
/** Holds a stack trace and a summary, and leaves room in a 10 KB answer. */
const TAIL_CHARACTERS = 4000;
/** A daemon that has left the group can keep the pipes open for ever. */
const DRAIN_MS = 1000;

/**
 * Every key and token of TIA's is in a `TIA_` variable. The others are set inside a git hook, and would point the
 * step's git commands at the hook's repository.
 */
const WITHHELD = /^(TIA_.*|GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX))$/i;

const inherited = (env: NodeJS.ProcessEnv) =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !WITHHELD.test(name)));

export const tailOf = (output: string): string => stripVTControlCharacters(output).slice(-TAIL_CHARACTERS).trim();

/** A message, followed by the end of a program's output. */
export const withOutput = (message: string, output: string): string =>
  output === "" ? message : `${message} Its output ended with:\n${output}`;

/** Runs one step and ends whatever it left running. An exit code other than 0 is not an error here. */
export async function tryStep(step: Step, options: StepOptions = {}): Promise<StepResult> {
  const { signal, timeoutMs = DEFAULT_TIMEOUT_MS, startedAt = Date.now(), onOutput, env = process.env } = options;
  const [program = "", ...args] = step.argv;
  signal?.throwIfAborted();
  if (step.cwd !== undefined && !existsSync(step.cwd)) {
    throw new TiaError("step_failed", `"${step.description}" cannot start: there is no folder ${step.cwd}.`);
  }
  const child = execa(program, args, {
    cwd: step.cwd,
    env: { ...inherited(env), ...step.env },
    extendEnv: false,
    stdin: "ignore",
    buffer: false,
    reject: false,
    detached: HAS_GROUPS,
  });
  const { pid } = child;
  if (pid === undefined) {
    const { code } = await child;
    throw code === "ENOENT"
      ? new TiaError("program_missing", `${program} was not found. Install it, or put it on the PATH.`)
      : new TiaError("step_failed", `${program} cannot be started (${code}). Check that it is executable.`);
  }

  let output = "";
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text: string) => {
      output = (output + text).slice(-4 * TAIL_CHARACTERS);
      onOutput?.(text, stream);
    });
  }

  const release = onExit(() => endGroupNow(pid));
  const stop = new AbortController();
  const abort = () => stop.abort();
  const timer = setTimeout(abort, Math.max(startedAt + timeoutMs - Date.now(), 0));
  signal?.addEventListener("abort", abort);
  const exited = await once(child, "exit", { signal: stop.signal }).then(
    () => true,
    () => false,
  );
  clearTimeout(timer);
  signal?.removeEventListener("abort", abort);
  // On Windows the id of a process that has ended may already be another's.
  if (HAS_GROUPS || !exited) await endGroup(pid);
  release();
  await Promise.race([child, sleep(DRAIN_MS, undefined, { ref: false })]);
  child.stdout.destroy();
  child.stderr.destroy();

  signal?.throwIfAborted();
  if (!exited) {
    const message = `"${step.description}" was ended at its time limit of ${Math.ceil(timeoutMs / 1000)} s.`;
    throw new TiaError("timeout", withOutput(message, tailOf(output)));
  }
  const ending = child.signalCode ? `\nEnded by ${child.signalCode}.` : "";
  return { exitCode: child.exitCode ?? 1, output: tailOf(output + ending) };
}

export async function runStep(step: Step, options?: StepOptions): Promise<StepResult> {
  const result = await tryStep(step, options);
  if (result.exitCode === 0) return result;
  const message = `"${step.description}" failed with exit code ${result.exitCode}.`;
  throw new TiaError("step_failed", withOutput(message, result.output));
}

/** Options for several steps that share one time limit. */
export const sharingTimeLimit = <Options extends StepOptions>(options: Options): Options => ({
  startedAt: Date.now(),
  ...options,
});

/** Runs a plan in order, and stops at the first failure. */
export async function runSteps(steps: readonly Step[], options: StepOptions = {}): Promise<void> {
  const timed = sharingTimeLimit(options);
  for (const step of steps) await runStep(step, timed);
}
