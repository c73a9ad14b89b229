import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { win32 } from "node:path";
import { TiaError } from "../errors.ts";
import type { Step } from "../steps/step.ts";
import { siteOf } from "./commands.ts";
import { assetPath, invocationsToRecord, planRun, type TestRequest } from "./plan.ts";
import { unique } from "./scopes.ts";

export interface Client {
  /** The client's path, which is only ever a step's `cwd`. */
  checkout: string;
  clientOs?: string;
  /** A ref. Adds a section `#diff`: the file and hunk headers of the change since the merge base with it. */
  diffFrom?: string;
}

export interface Instructions {
  steps: Step[];
  /**
   * The file to upload. Each section is a NUL, a line and a body. The line is `#git` before the checkout's
   * `git status --porcelain=v2 --branch`, `#run` where a run starts, or else the folder that a report's runner ran in.
   */
  bundle: string;
  cleanUp: Step;
  notes: string[];
}

const DRIVER = "remote.sh";
/** The driver replaces it with each run's seed. */
const SEED = "@seed@";
/** The scripts take some of a 10 KB answer too. */
const COMMAND_BYTES = 3000;

const WRITE_FILES =
  'mkdir -m 700 "$1" && cd "$1" && shift && while [ $# -gt 0 ]; do printf %s "$2" >"$1" || exit; shift 2; done';

/** Windows has `sh` only inside git, which starts an alias at the repository's root, with variables of its own. */
const GIT_SHELL = [
  "git",
  "-c",
  'alias.sh=!cd "./$GIT_PREFIX" && unset GIT_DIR GIT_PREFIX GIT_CONFIG_PARAMETERS && sh',
  "sh",
];

/** To `find`, a `*` also matches slashes. */
const forFind = (glob: string) => glob.replaceAll("\\", "/").replaceAll("**/", "*");

/** A new folder on the client, and the steps that use it. */
function workplace({ checkout, clientOs = "", diffFrom = "" }: Client) {
  const site = siteOf({ platform: clientOs });
  if (site.windows && !win32.isAbsolute(checkout)) {
    throw new TiaError("invalid_input", "On Windows, repo_path must be the checkout's absolute path.");
  }
  const name = `tia-${randomBytes(6).toString("hex")}`;
  const folder = site.windows ? `${checkout.replaceAll("\\", "/")}/.${name}` : `/tmp/${name}`;
  const shell = (description: string, args: string[]): Step => ({
    description,
    argv: [...(site.windows ? GIT_SHELL : ["sh"]), ...args],
    cwd: checkout,
  });
  const drive = (description: string, ...args: string[]) => shell(description, [`${folder}/${DRIVER}`, ...args]);
  const instructions = (assets: string[], steps: Step[], notes: string[]): Instructions => {
    const scripts = [DRIVER, ...assets].flatMap((asset) => [asset, readFileSync(assetPath(asset), "utf8")]);
    return {
      steps: [
        shell("Write the scripts that record the tests", [
          "-c",
          WRITE_FILES,
          "sh",
          folder,
          ".gitignore",
          "*",
          ...scripts,
        ]),
        drive("Note the commit", "start", diffFrom),
        ...steps,
      ],
      bundle: `${folder}/bundle`,
      cleanUp: shell("Remove the scripts and reports", ["-c", 'rm -rf "$1"', "sh", folder]),
      notes,
    };
  };
  return { site, folder, drive, instructions };
}

/** Steps that run tests on a client, once for each of `seeds`. They succeed also when tests fail. */
export function testInstructions(
  request: TestRequest,
  { seeds = [request.seed], ...client }: Client & { seeds?: (number | undefined)[] },
): Instructions {
  const { site, folder, drive, instructions } = workplace(client);
  const assets: string[] = [];
  const asset = (name: string, ...needs: string[]) => {
    assets.push(name, ...needs);
    return `${folder}/${name}`;
  };
  const seed = seeds.some((given) => given !== undefined) ? SEED : undefined;
  const runs = invocationsToRecord(request, { platform: client.clientOs ?? "", maxBytes: COMMAND_BYTES }).map(
    (invocation) => planRun(invocation, folder, { site, asset, coverage: request.coverage ?? false, seed }),
  );
  const steps = runs.map(({ description, harness, filter, recording: { start, env = {}, stdout, inPlace = [] } }) =>
    drive(
      description,
      "run",
      harness.root,
      seeds.map((given) => given ?? 0).join(" "),
      stdout?.file ?? "",
      inPlace.map(forFind).join("\n"),
      ...Object.entries(env).map(([name, value]) => `${name}=${value}`),
      ...start.map((word) => word.replace(/^\.\\/, "./")),
      ...filter,
    ),
  );
  const notes = unique(runs.flatMap((run) => run.recording.notes ?? []));
  return instructions(unique(assets), [...steps, drive("Gather the reports", "finish")], notes);
}

/** Steps that bundle reports which the client already has. */
export function bundleReports(paths: string[], client: Client): Instructions {
  const { drive, instructions } = workplace(client);
  return instructions([], [drive("Gather the reports", "add", ...paths.map(forFind))], []);
}
