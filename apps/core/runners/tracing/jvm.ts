import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { groupBy } from "../../collections.ts";
import { tryGit } from "../../git/git.ts";
import { extensionOf, folderOf, nameOf } from "../../paths.ts";
import { runSteps } from "../../steps/run.ts";
import { assetPath } from "../plan.ts";
import { unique } from "../scopes.ts";
import { readSessions } from "./session-logs.ts";
import { type CreateTracer, prepended, type Tracer, type TracerContext } from "./tracer.ts";

const SOURCES = ["TraceAgent.java", "EntryProbes.java"];
const EXTENSIONS = [".java", ".kt"];
/** Loose, since a match in a comment only adds a name that no class has. */
const PACKAGE_CLAUSE = "package[[:space:]]+[^[:space:];]+";

/** The repository's sources, by the package and file name that their classes carry: `com/example/User.java`. */
async function sourcesByName({ checkout, files }: TracerContext) {
  const search = ["grep", "--untracked", "--no-line-number", "--no-column", "--no-color", "-zoE", PACKAGE_CLAUSE];
  const { stdout } = await tryGit(checkout, [...search, "--", ...EXTENSIONS.map((extension) => `*${extension}`)]);
  const clauses = [...stdout.toString().matchAll(/^(.+)\0package\s+(.+)/gm)];
  const sources = [
    ...clauses.map(([, path = "", name = ""]) => ({ path, folder: name.replaceAll("`", "").replaceAll(".", "/") })),
    ...[...files].filter((path) => EXTENSIONS.includes(extensionOf(path))).map((path) => ({ path, folder: "" })),
  ];
  return groupBy(sources, ({ path, folder }) => `${folder}/${nameOf(path)}`);
}

/** The agent is built with the project's own JDK, for the oldest JVM that tests may run on. */
function buildAgent({ folder, options }: TracerContext): Promise<void> {
  const home = (options.env ?? process.env).JAVA_HOME;
  const tool = (name: string, ...args: string[]) => ({
    description: "Build the tracing agent",
    argv: [home ? join(home, "bin", name) : name, ...args],
    cwd: folder,
  });
  writeFileSync(join(folder, "manifest"), "Premain-Class: tia.TraceAgent\n");
  const steps = [
    tool("javac", "-source", "8", "-target", "8", "-d", ".", ...SOURCES.map((name) => assetPath(name))),
    tool("jar", "cfm", "agent.jar", "manifest", "tia"),
  ];
  return runSteps(steps, { ...options, onOutput: undefined });
}

/**
 * Method entries, through an agent in every JVM. JaCoCo would not do: it sets its probes after a line, so a method
 * whose first call throws counts as never run.
 */
export const jvmTracer: CreateTracer = async (context) => {
  const [sources] = await Promise.all([sourcesByName(context), buildAgent(context)]);
  const jar = join(context.folder, "agent.jar");
  writeFileSync(join(context.folder, "packages"), `${unique([...sources.keys()].map(folderOf)).join("\n")}\n`);
  return {
    isolates: true,
    attach({ job, harness }): ReturnType<Tracer["attach"]> {
      const agent = `"-Xbootclasspath/a:${jar}" "-javaagent:${jar}=${join(context.folder, "packages")}|${job.folder}"`;
      if (harness.runner === "gradle") return { env: { RECORD_AGENT: agent } };
      return {
        options: ["-DforkCount=1", "-DreuseForks=false"],
        env: { JAVA_TOOL_OPTIONS: prepended(context, "JAVA_TOOL_OPTIONS", agent, " ") },
      };
    },
    sessions: ({ job }) =>
      readSessions(job.folder, ({ path, at }) =>
        (sources.get(path) ?? []).map((source) => ({ path: source.path, lines: at })),
      ),
    sees: EXTENSIONS,
  };
};
