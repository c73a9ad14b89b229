import { cannotShuffle, type Runner } from "./runner.ts";
import { ALL, fromRoot, isEverything, pathArgument, unique } from "./scopes.ts";

/** The `testCommand` setting, which replaces the runners that were found. */
export interface CustomCommand {
  /** An argument `{files}` or `{tests}` stands for the selection, and is dropped when everything is to run. */
  argv: string[];
  cwd?: string;
  /** Globs, relative to `cwd`. */
  reports?: string[];
  coverage?: string[];
}

export function customRunner({ argv, reports = [], coverage = [] }: CustomCommand): Runner {
  const first = argv.findIndex((argument) => argument === "{files}" || argument === "{tests}");
  const start = first < 0 ? argv : argv.slice(0, first);
  return {
    scopes: (test) => [ALL, { kind: "test", name: test.name }],
    start: () => start,
    filters(parts, { harness }) {
      const tests = isEverything(parts) ? [] : parts.flatMap((part) => part.tests);
      const expand = (argument: string) => {
        if (argument === "{files}") return unique(tests.map((test) => pathArgument(fromRoot(harness, test.file))));
        return argument === "{tests}" ? tests.map((test) => pathArgument(test.name)) : argument;
      };
      return [argv.slice(start.length).flatMap(expand)];
    },
    record: (job) => ({
      start,
      inPlace: [...reports, ...(job.coverage ? coverage : [])],
      reportIsOptional: reports.length === 0,
      notes: cannotShuffle(job, "testCommand"),
    }),
  };
}
