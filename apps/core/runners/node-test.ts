import { join } from "node:path";
import type { Harness } from "../languages/test.ts";
import { cannotShuffle, type Runner } from "./runner.ts";
import { fromRoot, pathArgument } from "./scopes.ts";

/** What `node --test` finds by itself. It has no other wide filter: Node 20 takes no globs, and Node 22 no folders. */
const FOUND_BY_DEFAULT = /(^|\/)(test\/.*|test(-[^/]+)?|[^/]+[._-]test)\.[cm]?js$/;

const start = (harness: Harness) => ["node", ...(harness.flags ?? []), "--test"];

const reporter = (name: string, destination: string) => [
  `--test-reporter=${name}`,
  `--test-reporter-destination=${destination}`,
];

/** Reporters are imported, so a path must be a URL. It is built by hand because it may be another system's. */
const asUrl = (path: string) =>
  `file:///${encodeURI(path.replaceAll("\\", "/").replace(/^\//, "")).replace(/[#?]/g, encodeURIComponent)}`;

export const nodeTest: Runner = {
  scopes(test) {
    const name = fromRoot(test.harness, test.file);
    const file = { kind: "file", name } as const;
    return FOUND_BY_DEFAULT.test(name) ? [{ kind: "folder", name: "" }, file] : [file];
  },
  start,
  filters(parts) {
    const files = parts.filter((part) => part.kind === "file").map((part) => pathArgument(part.name));
    return [...(files.length < parts.length ? [[]] : []), ...(files.length > 0 ? [files] : [])];
  },
  record: (job) => ({
    start: [
      ...start(job.harness),
      ...reporter("spec", "stdout"),
      ...reporter(asUrl(job.asset("node-test-reporter.cjs", "junit.cjs")), join(job.reports, "junit.xml")),
      ...(job.coverage ? ["--experimental-test-coverage", ...reporter("lcov", join(job.reports, "lcov.info"))] : []),
    ],
    notes: cannotShuffle(job, "node:test"),
  }),
};
