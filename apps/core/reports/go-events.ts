import { z } from "zod";
import type { LineReader } from "./lines.ts";
import { MAX_MESSAGE_LENGTH, type Outcome, type ReportedCase, shortMessage } from "./report.ts";

const eventSchema = z.object({
  Action: z.string(),
  Package: z.string().default(""),
  Test: z.string().default(""),
  Elapsed: z.number().default(0),
  Output: z.string().default(""),
  /** From Go 1.24, the compiler's output comes as events of its own, which the package's failure names. */
  ImportPath: z.string().optional(),
  FailedBuild: z.string().optional(),
});

const OUTCOME_OF = new Map<string, Outcome>([
  ["pass", "passed"],
  ["fail", "failed"],
  ["skip", "skipped"],
]);

/** Before Go 1.24, this line is all that a package that does not build leaves. */
const BUILD_FAILURE = /^FAIL\s+(\S+) \[(build|setup) failed\]/;
const PROGRESS = /^\s*(=== (RUN|PAUSE|CONT|NAME)|--- FAIL:) /;

interface Package {
  /** The output of each test that has not ended; the package's own is under "". */
  running: Map<string, string>;
  failed: boolean;
}

/** Reads `go test -json`. A package that fails outside its tests gives a failed case with no name. */
export function goEventsReader(): LineReader {
  const cases: ReportedCase[] = [];
  const packages = new Map<string, Package>();
  const buildOutput = new Map<string, string>();

  function add(classname: string, name: string, outcome: Outcome, seconds: number, output = "") {
    const message = outcome === "failed" ? shortMessage(output) : undefined;
    cases.push({ suites: [], classname, name, outcome, seconds, message, retries: 0 });
  }

  function endPackage(name: string, { running, failed }: Package, outcome: Outcome, build = "") {
    packages.delete(name);
    if (outcome !== "failed") return;
    const ownOutput = build + (running.get("") ?? "");
    running.delete("");
    // A panic, an exit or a timeout leaves its tests without an end.
    for (const [test, output] of running) add(name, test, "failed", 0, output || ownOutput);
    if (!failed && running.size === 0) add(name, "", "failed", 0, ownOutput);
  }

  return {
    line(text) {
      if (!text.startsWith("{")) {
        const unbuilt = BUILD_FAILURE.exec(text)?.[1];
        if (unbuilt) add(unbuilt, "", "failed", 0, text);
        return;
      }
      const { data: event } = eventSchema.safeParse(JSON.parse(text));
      if (!event) throw new Error("this is not an event of go test -json");
      if (event.ImportPath !== undefined) {
        buildOutput.set(event.ImportPath, (buildOutput.get(event.ImportPath) ?? "") + event.Output);
        return;
      }
      const state = packages.get(event.Package) ?? { running: new Map<string, string>(), failed: false };
      packages.set(event.Package, state);
      const output = state.running.get(event.Test);
      const outcome = OUTCOME_OF.get(event.Action);
      if (!outcome) {
        if (event.Action === "run") state.running.set(event.Test, "");
        else if (output === undefined && event.Test !== "") return;
        else if ((output?.length ?? 0) < MAX_MESSAGE_LENGTH && !PROGRESS.test(event.Output)) {
          state.running.set(event.Test, (output ?? "") + event.Output);
        }
      } else if (event.Test === "") endPackage(event.Package, state, outcome, buildOutput.get(event.FailedBuild ?? ""));
      else {
        add(event.Package, event.Test, outcome, event.Elapsed, output);
        state.running.delete(event.Test);
        state.failed ||= outcome === "failed";
      }
    },
    end() {
      const [unfinished] = packages.keys();
      if (unfinished !== undefined) throw new Error(`the package ${unfinished} has no result, so it was cut short`);
      return { format: "go-test", cases };
    },
  };
}
