import { z } from "zod";
import { codeOf, messageOf, TiaError } from "../core/errors.ts";
import { identifyFolder } from "../core/git/identity.ts";
import { keepFlakyTests } from "../core/history/flaky-marks.ts";
import type { Recording } from "../core/history/recording.ts";
import { keepTeamTraces, teamTracesVersion } from "../core/history/team-traces.ts";
import type { TraceSet } from "../core/selection/traces/trace-set.ts";
import { type Briefing, type BriefingRequest, briefingSchema } from "../core/tools/briefing-fields.ts";
import { type RecordedRun, recordedRunSchema } from "../core/tools/history-fields.ts";
import type { Target } from "../core/tools/target.ts";
import type { Call } from "../core/tools/tool.ts";
import type { Remote } from "./remote.ts";
import { chosenServer } from "./server-choice.ts";
import type { Terminal } from "./terminal.ts";

/** Where a checkout's history is kept: in this machine's store, or on the team's server. */
export interface Keeper {
  /** "here", or "on" and the server. */
  place: string;
  brief(request: BriefingRequest): Promise<Briefing>;
  record(recording: Recording, traces?: TraceSet): Promise<RecordedRun>;
}

export function localKeeper(root: string, name: string | undefined, terminal: Terminal): Keeper {
  async function withTarget<Result>(work: (target: Target, call: Call) => Promise<Result>) {
    const [{ withLocal }, { findTarget }] = await Promise.all([
      import("./local.ts"),
      import("../core/tools/target.ts"),
    ]);
    return withLocal(terminal, async ({ context }) =>
      work(await findTarget({ repo_path: root, name }, context), context),
    );
  }
  return {
    place: "here",
    async brief(request) {
      const { brief } = await import("../core/tools/briefing.ts");
      return withTarget((target, call) => brief(request, target, call));
    },
    async record(recording, traces) {
      const { keepRun } = await import("../core/tools/recorded-run.ts");
      return withTarget((target, call) => keepRun({ target, recording, traces }, call));
    },
  };
}

const signedUpload = z.object({ upload_url: z.string(), next_call: z.object({ arguments: z.looseObject({}) }) });

/** Calls `record_test_run` for a URL, sends the bundle, and calls it again for the result. */
export async function sendBundle(remote: Remote, request: object, bundle: () => Promise<Uint8Array>) {
  const { upload_url, next_call } = await remote.ask("record_test_run", { ...request }, signedUpload);
  await remote.upload(upload_url, await bundle());
  return remote.ask("record_test_run", next_call.arguments, recordedRunSchema);
}

export function serverKeeper(server: string, root: string, name: string | undefined, terminal: Terminal): Keeper {
  async function withServer<Result>(work: (remote: Remote, target: object) => Promise<Result>) {
    const remoteUrl = name ? undefined : (await identifyFolder(root)).remoteUrl;
    if (!name && !remoteUrl) {
      throw new TiaError("unknown_repository", "This checkout has no remote to know it by on the server. Give --name.");
    }
    const { withRemote } = await import("./remote.ts");
    return withRemote(server, terminal, (remote) => work(remote, { name, remote_url: remoteUrl }));
  }
  return {
    place: `on ${server}`,
    brief: (briefing) =>
      withServer(async (remote, target) => {
        const answer = await remote.ask(
          "get_test_history",
          { ...target, briefing },
          z.object({ briefing: briefingSchema }),
        );
        return answer.briefing;
      }),
    record: (recording, traces) =>
      withServer(async (remote, target) => {
        const { writeBundle } = await import("../core/history/bundle.ts");
        const send = (traces?: TraceSet) =>
          sendBundle(remote, { ...target, send: traces ? "traces" : "recording" }, () =>
            writeBundle(recording, traces),
          );
        // Without the ci scope, a key's traces stay on its own machine.
        return send(traces).catch((error) =>
          traces && codeOf(error) === "scope_required" ? send() : Promise.reject(error),
        );
      }),
  };
}

/** Uses `first` until it fails, and then warns and goes on with `second`. */
function withFallback(first: Keeper, second: Keeper, terminal: Terminal): Keeper {
  let current = first;
  const attempt = <Result>(use: (keeper: Keeper) => Promise<Result>) =>
    use(current).catch((error: unknown) => {
      if (current === second) throw error;
      terminal.err(
        `warning: ${messageOf(error)}\nwarning: Going on without the server, with this machine's history.\n`,
      );
      current = second;
      return use(second);
    });
  return {
    get place() {
      return current.place;
    },
    brief: (request) => attempt((keeper) => keeper.brief(request)),
    record: (recording, traces) => attempt((keeper) => keeper.record(recording, traces)),
  };
}

/** The chosen server for as long as it answers, or else this machine's store. */
export function keeperFor(root: string, flags: { server?: string; name?: string }, terminal: Terminal): Keeper {
  const server = chosenServer(flags, terminal.env);
  const local = localKeeper(root, flags.name, terminal);
  return server ? withFallback(serverKeeper(server, root, flags.name, terminal), local, terminal) : local;
}

/** Brings the keeper's traces and flaky marks into the checkout's cache files, where `tia affected` reads them. */
export async function syncCheckout(keeper: Keeper, root: string, home: string): Promise<Briefing> {
  const briefing = await keeper.brief({ traces_version: teamTracesVersion(home, root) });
  if (briefing.traces) await keepTeamTraces(home, root, briefing.traces);
  const flaky = briefing.flaky.map(({ test }) => test);
  keepFlakyTests(home, root, flaky);
  return briefing;
}
