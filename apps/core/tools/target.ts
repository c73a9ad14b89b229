import { join } from "node:path";
import pLimit from "p-limit";
import { z } from "zod";
import { allowedPath } from "../access/allowed-paths.ts";
import type { Upload } from "../access/uploads.ts";
import { MONITORS_FILE, type Monitor } from "../config/monitors.ts";
import { TiaError } from "../errors.ts";
import { findCheckout } from "../git/checkout.ts";
import { type Identity, identifyFolder, identifyRemote } from "../git/identity.ts";
import { remoteKey } from "../git/remote-url.ts";
import { identifyMonitor, readMonitors } from "../monitoring/monitors.ts";
import type { Step } from "../steps/step.ts";
import type { Store } from "../store/store.ts";
import { listed } from "../text.ts";
import { type ErrorResult, errorResult } from "./result.ts";
import type { Call, Service } from "./tool.ts";

export const oneLine = z.string().regex(/^\P{Cc}+$/u, "write text on one line, or leave it out");

export const nameInput = { name: oneLine.optional().describe(`A repository of ${MONITORS_FILE}.`) };

export const moduleInput = { module: oneLine.optional().describe("All monitored repositories of this module.") };

export const pathField = oneLine
  .optional()
  .describe("A checkout, or a folder in one. A server does not read it: there it is the cwd of the instructions.");

/** Spread into the input of a tool that works on one repository. */
export const targetInput = {
  ...nameInput,
  repo_path: pathField,
  remote_url: oneLine.max(2000).optional().describe("The git remote of your checkout, in place of name."),
};

export interface TargetRequest {
  name?: string;
  module?: string;
  repo_path?: string;
  remote_url?: string;
}

export interface Target {
  id: string;
  name: string;
  /** With no credentials. */
  remoteUrl?: string;
  /** Its entry in the config, if it is monitored. `withSource` reads its commits. */
  monitor?: Monitor;
  /** Set when a local call gave a path: the top of the work tree, and the folder that was named. Both are real paths. */
  checkout?: { root: string; folder: string };
}

/** So that a dozen repositories do not start a dozen fetches and indexes at once. */
const AT_ONCE = 4;

const sameName = (a: string | undefined, b: string) => a?.toLowerCase() === b.toLowerCase();

/** Only `tia serve` reads the file in the current folder, which a local caller may not expect. */
const monitorsFileFor = ({ settings, caller }: Service & Partial<Pick<Call, "caller">>) =>
  caller?.kind === "local"
    ? `${join(settings.configDir, MONITORS_FILE)}, or set TIA_CONFIG_DIR to the folder that has yours`
    : MONITORS_FILE;

export function unknownRepository(service: Service, what: string): TiaError {
  const names = readMonitors(service).repositories.map(({ name }) => name);
  const choice = names.length > 0 ? `Use the name ${listed(names, 20)}, or add` : "Nothing is monitored yet: add";
  return new TiaError("unknown_repository", `${what} is not monitored. ${choice} it to ${monitorsFileFor(service)}.`);
}

export function monitorOf(target: Target, service: Service): Monitor {
  if (target.monitor) return target.monitor;
  throw unknownRepository(service, target.remoteUrl ?? target.name);
}

function namedMonitor(service: Service, name: string): Monitor {
  const monitor = readMonitors(service).repositories.find((monitor) => sameName(monitor.name, name));
  if (monitor) return monitor;
  throw unknownRepository(service, `"${name}"`);
}

/** The monitors that `name` and `module` choose; with neither, all. */
export function chosenMonitors({ name, module }: TargetRequest, service: Service): Monitor[] {
  const { repositories } = readMonitors(service);
  const named = name === undefined ? repositories : [namedMonitor(service, name)];
  if (module === undefined) return named;
  const chosen = named.filter((monitor) => sameName(monitor.module, module));
  if (chosen.length > 0) return chosen;
  const modules = [...new Set(named.flatMap((monitor) => monitor.module ?? []))];
  const fix = modules.length > 0 ? `Use ${listed(modules, 20)}` : `Set "module" in ${monitorsFileFor(service)}`;
  throw new TiaError(
    "unknown_repository",
    `${name ? `${name} is not` : "No repository is"} in the module "${module}". ${fix}.`,
  );
}

export async function monitorTarget(monitor: Monitor): Promise<Target> {
  const { id, remoteUrl } = await identifyMonitor(monitor);
  return { id, name: monitor.name, remoteUrl, monitor };
}

/** The monitored repository with the same remote, or else one of its own. */
async function identityTarget(service: Service, { id, name, remoteUrl, keys, otherUrls }: Identity): Promise<Target> {
  const { repositories } = readMonitors(service);
  // A local monitor whose folder is gone matches nothing, and says so when it is named.
  const identities = await Promise.all(repositories.map((monitor) => identifyMonitor(monitor).catch(() => undefined)));
  for (const key of [...keys, ...otherUrls.map(remoteKey)]) {
    const monitor = repositories.find((_, index) => identities[index]?.keys.includes(key));
    if (monitor) return monitorTarget(monitor);
  }
  return { id, name, remoteUrl };
}

/** Whether a remote call must first ask the client's git for its remote, with `remoteStep`. */
export const needsRemote = (request: TargetRequest, { caller }: Call): boolean =>
  caller.kind === "remote" && !request.name && !request.module && !request.remote_url;

export const remoteStep = (cwd: string | undefined): Step => ({
  description:
    "Print the remote, to pass as remote_url. Leave out any password or token in it. With no remote, pass name.",
  argv: ["git", "ls-remote", "--get-url"],
  cwd,
});

/** The one repository that a call names. A local call that names none means the current folder. */
export async function findTarget(request: TargetRequest, call: Call): Promise<Target> {
  const { name, remote_url } = request;
  if (needsRemote({ name, remote_url }, call)) {
    throw new TiaError("unknown_repository", "A server reads no path that a client names. Give name or remote_url.");
  }
  const path = call.caller.kind === "local" ? (request.repo_path ?? (name || remote_url ? undefined : ".")) : undefined;
  const folder = path && allowedPath(call.caller, path);
  // The whole work tree is read, so its top must be allowed too.
  const checkout = folder ? { root: allowedPath(call.caller, await findCheckout(folder)), folder } : undefined;
  if (name) return { ...(await monitorTarget(namedMonitor(call, name))), checkout };
  const identity = checkout ? await identifyFolder(checkout.root) : identifyRemote(remote_url?.trim() ?? "");
  return { ...(await identityTarget(call, identity)), checkout };
}

/** The repository that an upload was signed for. */
export async function uploadTarget(upload: Upload, request: TargetRequest, call: Call): Promise<Target> {
  const target = await findTarget(request.name || request.remote_url ? request : upload.details, call);
  if (target.id === upload.repository) return target;
  throw new TiaError("unknown_upload", `That upload is not for ${target.name}. Call again without upload.`);
}

/** For `signUpload`, so that `uploadTarget` finds the repository again. */
export const uploadFor = ({ id, monitor, remoteUrl = "" }: Target, details: Record<string, string> = {}) => ({
  repository: id,
  details: { ...details, ...(monitor ? { name: monitor.name } : { remote_url: remoteUrl }) },
});

/** Adds the repository to the `repositories` table. Call it before storing anything under its id. */
export async function saveRepository({ db }: Store, { id, name, remoteUrl }: Target): Promise<void> {
  await db.repository.upsert({ where: { id }, create: { id, name, remoteUrl }, update: { name, remoteUrl } });
}

type Named<Result> = Result & { name: string };

export type Several<Result> = {
  repositories: Named<(Result & { status: "ok" }) | ErrorResult>[];
  message?: string;
};

/** The output of a tool that answers with `shape` for one repository, and with `repositories` for several. */
export const oneOrSeveral = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z
    .object(shape)
    .partial()
    .extend({
      name: z.string().optional(),
      message: z.string().optional(),
      repositories: z
        .array(z.looseObject({ name: z.string(), status: z.enum(["ok", "error"]) }))
        .optional()
        .describe("With several repositories: the same fields, or an error's code and message, for each."),
    });

/** One monitor's result, or an entry for each of several. It fails only if they all do. */
export async function forMonitors<Result extends object>(
  monitors: Monitor[],
  call: Call,
  work: (monitor: Monitor) => Promise<Result>,
): Promise<Named<Result> | Several<Result>> {
  const [first] = monitors;
  if (!first)
    return { repositories: [], message: `Nothing is monitored yet. Add repositories to ${monitorsFileFor(call)}.` };
  if (monitors.length === 1) return { name: first.name, ...(await work(first)) };

  const failures: Named<ErrorResult>[] = [];
  const limit = pLimit(AT_ONCE);
  const entry = async (monitor: Monitor) => {
    const { name } = monitor;
    try {
      return { name, status: "ok" as const, ...(await work(monitor)) };
    } catch (error) {
      call.signal.throwIfAborted();
      const failure = { name, ...errorResult(error, call.log) };
      failures.push(failure);
      return failure;
    }
  };
  const repositories = await Promise.all(monitors.map((monitor) => limit(entry, monitor)));
  if (!failures[0]) return { repositories };
  if (failures.length === monitors.length) {
    throw new TiaError(failures[0].code, failures.map(({ name, message }) => `${name}: ${message}`).join("\n"));
  }
  return { message: `No answer for ${listed(failures.map(({ name }) => name))}: see the errors.`, repositories };
}
