import { spawnSync } from "node:child_process";
import { installedFile } from "../apps/core/installation.ts";

export const TIA = installedFile("dist/tia.cjs");

export const percentile = (values: number[], part: number): number =>
  values.toSorted((a, b) => a - b)[Math.min(Math.floor(values.length * part), values.length - 1)] ?? Number.NaN;

export const median = (values: number[]): number => percentile(values, 0.5);

export const shownMs = (ms: number): string => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(2)} s`);

export async function timed(work: () => unknown): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** The median of running `work` for each item in turn. It returns its own time. */
export async function medianOver<Item>(items: Item[], work: (item: Item) => number | Promise<number>) {
  const times = [];
  for (const item of items) times.push(await work(item));
  return median(times);
}

/** Runs a program to its end. One that fails must not pass for a quick one. */
export function runProgram([program = "", ...args]: string[], cwd: string, env: Record<string, string> = {}) {
  const started = performance.now();
  const result = spawnSync(program, args, {
    cwd,
    env: { ...process.env, ...env },
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  if (result.status !== 0) throw new Error(`${program} ${args.join(" ")} failed: ${result.error ?? result.stderr}`);
  return { ms: performance.now() - started, stdout: result.stdout, stderr: result.stderr };
}

export function printTable(header: string[], rows: string[][]): void {
  for (const row of [header, header.map(() => "---"), ...rows]) console.log(`| ${row.join(" | ")} |`);
  console.log();
}
