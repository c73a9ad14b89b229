import { readFileSync } from "node:fs";
import { join } from "node:path";
import { valueFor } from "../../collections.ts";
import { assetPath } from "../plan.ts";
import { type LineFinder, lineFinder } from "./script-lines.ts";
import { type Locate, readSessions } from "./session-logs.ts";
import { type CreateTracer, prepended } from "./tracer.ts";

/**
 * V8's function coverage, in every Node process and thread. A file that was never loaded counts as unseen, since it
 * may have run as part of a bundle.
 */
export const nodeTracer =
  (isolation: string[] | undefined): CreateTracer =>
  (context) => {
    const { checkout, files, folder } = context;
    const finders = new Map<string, { find?: LineFinder }>();
    const locate: Locate = ({ path, source, at }) => {
      if (!files.has(path)) return [];
      const { find } = valueFor(finders, `${source} ${path}`, () => {
        try {
          return {
            find: lineFinder(
              readFileSync(join(folder, source), "utf8"),
              readFileSync(join(checkout, path), "utf8"),
              path,
            ),
          };
        } catch {
          // A test has removed the file.
          return {};
        }
      });
      return [
        {
          path,
          lines: find && at.flatMap((start, index) => (index % 2 ? [] : (find(start, at[index + 1] ?? start) ?? []))),
        },
      ];
    };
    return {
      isolates: isolation !== undefined,
      attach: ({ job }) => ({
        options: isolation,
        env: {
          NODE_OPTIONS: prepended(
            context,
            "NODE_OPTIONS",
            `--require ${JSON.stringify(assetPath("trace-node.cjs"))}`,
            " ",
          ),
          RECORD_TRACE: JSON.stringify({ checkout, logs: job.folder, sources: folder }),
        },
      }),
      sessions: ({ job }) => readSessions(job.folder, locate),
    };
  };
