import { spawn } from "node:child_process";
import { setImmediate as nextTurn } from "node:timers/promises";
import { valueFor } from "../collections.ts";
import { codeOf, TiaError } from "../errors.ts";

export interface GitOptions {
  input?: string | Uint8Array;
  env?: Record<string, string>;
  signal?: AbortSignal;
  timeoutMs?: number;
  /** Takes the output as it comes, in place of the result. */
  onOutput?(chunk: Buffer): void;
  /** The command only reads, so callers that ask the same before it has started share one process. */
  shared?: boolean;
}

export interface GitResult {
  exitCode: number;
  stdout: Buffer;
  stderr: string;
}

/** Far above any local command on a large repository; a fetch passes its own. */
const DEFAULT_TIMEOUT_MS = 120_000;

const SAFE_CONFIG = ["-c", "core.fsmonitor=false", "-c", "core.quotePath=false"];

/** Set when TIA runs from a git hook. They would point every command at the hook's repository. */
const REPOSITORY_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|EXTERNAL_DIFF)$/;

function environment(extra: GitOptions["env"]): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !name.startsWith("TIA_") && !REPOSITORY_VARIABLES.test(name),
  );
  return { ...Object.fromEntries(inherited), GIT_TERMINAL_PROMPT: "0", GIT_OPTIONAL_LOCKS: "0", LC_ALL: "C", ...extra };
}

/** Starting a process blocks the thread, so only this many start in one turn of the event loop. */
const STARTS_PER_TURN = 2;
let started = 0;
const unstarted = new Map<string, Promise<GitResult>>();

/** Runs git in `directory`, with no prompts and a time limit. An exit code other than 0 is not an error here. */
export async function tryGit(directory: string, args: string[], options: GitOptions = {}): Promise<GitResult> {
  if (started < STARTS_PER_TURN) {
    if (started++ === 0)
      setImmediate(() => {
        started = 0;
      });
    return runGit(directory, args, options);
  }
  if (!options.shared) return nextTurn().then(() => tryGit(directory, args, options));
  const key = JSON.stringify([directory, args, options.env, options.input]);
  return valueFor(unstarted, key, async () => {
    await nextTurn();
    unstarted.delete(key);
    return tryGit(directory, args, options);
  });
}

function runGit(directory: string, args: string[], options: GitOptions): Promise<GitResult> {
  const { input, signal, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    // Its own process group, so that a transport helper or ssh ends with it.
    const detached = process.platform !== "win32";
    const child = spawn("git", ["-C", directory, ...SAFE_CONFIG, ...args], { env: environment(options.env), detached });
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    const release = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    };
    const stop = (reason: unknown) => {
      release();
      try {
        if (child.pid) process.kill(detached ? -child.pid : child.pid);
      } catch {
        // It ended by itself just now.
      }
      reject(reason);
    };
    const abort = () => stop(signal?.reason);
    const timer = setTimeout(
      () => stop(new TiaError("git_timeout", `git ${args[0]} gave no answer in ${timeoutMs / 1000} s. Try again.`)),
      timeoutMs,
    );
    signal?.addEventListener("abort", abort);
    child.on("error", (error) =>
      stop(codeOf(error) === "ENOENT" ? new TiaError("git_missing", "git is not on the PATH. Install it.") : error),
    );
    child.stdout.on("data", options.onOutput ?? ((chunk: Buffer) => stdout.push(chunk)));
    child.stderr.on("data", (chunk: Buffer) => stderr.push(chunk));
    // Git may exit before it has read its input; the exit code tells why.
    child.stdin.on("error", () => {}).end(input);
    child.on("close", (code) => {
      release();
      resolve({ exitCode: code ?? 1, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString().trim() });
    });
  });
}

export async function gitBytes(directory: string, args: string[], options?: GitOptions): Promise<Buffer> {
  const { exitCode, stdout, stderr } = await tryGit(directory, args, options);
  if (exitCode !== 0) throw new TiaError("git_failed", `git ${args[0]} failed: ${stderr}`);
  return stdout;
}

/** Git's output, without its last line end. */
export const git = async (directory: string, args: string[], options?: GitOptions): Promise<string> =>
  (await gitBytes(directory, args, options)).toString().replace(/\n$/, "");

/** The records of a command that was given `-z`. */
export const gitRecords = async (directory: string, args: string[], options?: GitOptions): Promise<string[]> =>
  (await gitBytes(directory, args, options)).toString().split("\0").slice(0, -1);

/** The output of a question that may have no answer, such as `rev-parse --verify` or `config --get`. */
export async function askGit(directory: string, args: string[], options?: GitOptions): Promise<string | undefined> {
  const { exitCode, stdout } = await tryGit(directory, args, options);
  return exitCode === 0 ? stdout.toString().trim() : undefined;
}
