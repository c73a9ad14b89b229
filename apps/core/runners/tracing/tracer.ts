import type { StepOptions } from "../../steps/run.ts";
import type { PlannedRun } from "../plan.ts";
import type { TestRun } from "../run-tests.ts";

/** What ran in one process or thread. */
export interface Session {
  /** The session that started it. */
  parent?: Session;
  /** Nothing that it ran can have been missed. */
  whole: boolean;
  /** By path: the lines of the entered functions. A file that was watched has an entry, also if nothing in it ran. */
  lines: Map<string, number[]>;
  /** Files that ran in a form that cannot be mapped to their lines. */
  unseen: string[];
}

export interface TracerContext {
  checkout: string;
  /** The repository's files, but for the ignored ones. */
  files: ReadonlySet<string>;
  /** An empty folder of the tracer's own. */
  folder: string;
  options: StepOptions;
}

export interface Tracer {
  /** The runner gives each test file a process of its own, so one start can trace them all. */
  isolates: boolean;
  /** The arguments and variables that make a run leave a trace. */
  attach(planned: PlannedRun): { options?: string[]; env?: Record<string, string> };
  sessions(planned: PlannedRun, run: TestRun): Promise<Session[]>;
  /** Extensions for which a file that no session has an entry for is known not to have run. */
  sees?: string[];
}

export type CreateTracer = (context: TracerContext) => Tracer | Promise<Tracer>;

/** The value of a list-like variable, with one more item in front. */
export const prepended = ({ options }: TracerContext, name: string, item: string, separator: string): string =>
  [item, (options.env ?? process.env)[name]].filter(Boolean).join(separator);
