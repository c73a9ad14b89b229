import { copyFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { groupBy } from "../../collections.ts";
import { nameOf } from "../../paths.ts";
import { assetPath } from "../plan.ts";
import { type Locate, readSessions } from "./session-logs.ts";
import { type CreateTracer, prepended } from "./tracer.ts";

/** Function entries, in every Python process that inherits the environment. */
export const pythonTracer: CreateTracer = async (context) => {
  const { checkout, files, folder } = context;
  await copyFile(assetPath("trace_python.py"), join(folder, "sitecustomize.py"));
  const byName = groupBy(files, nameOf);
  // For a file outside the repository, the hook gives the path from its top package: it may be an installed copy.
  const locate: Locate = ({ path, source, at }) => {
    if (source === "") return files.has(path) ? [{ path, lines: at }] : [];
    return (byName.get(nameOf(path)) ?? [])
      .filter((own) => `/${own}`.endsWith(`/${path}`))
      .map((own) => ({ path: own }));
  };
  return {
    isolates: false,
    attach: ({ job, harness }) => ({
      // Workers that are ended by a signal leave no trace.
      options: harness.runner === "django" ? ["--parallel=1"] : [],
      env: {
        PYTHONPATH: prepended(context, "PYTHONPATH", folder, delimiter),
        RECORD_TRACE_ROOT: checkout,
        RECORD_TRACE_LOGS: job.folder,
      },
    }),
    sessions: ({ job }) => readSessions(job.folder, locate),
    sees: [".py"],
  };
};
