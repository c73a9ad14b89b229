import { resolve } from "node:path";
import { z } from "zod";
import { checkoutRange, findCheckout, resolveCommit } from "../core/git/checkout.ts";
import { identifyFolder } from "../core/git/identity.ts";
import type { ToolResult } from "../core/tools/result.ts";
import type { Remote } from "./remote.ts";
import type { Terminal } from "./terminal.ts";

const text = z.string().optional();
const request = z.object({
  project_path: text,
  repo_path: text,
  name: text,
  remote_url: text,
  from: text,
  base_sha: text,
  base_ref: text,
  base_branch: text,
});

/** Only data is taken from an answer. The steps that are run are this program's own. */
const invitation = z.object({
  upload_url: z.string().optional(),
  next_call: z.object({ arguments: z.object({ upload: z.string().optional(), base_sha: z.string().optional() }) }),
});

const RUN_TESTS = ["record_test_run", "analyze_coverage", "detect_flaky_tests"];

/** Calls a tool, and does in the checkout what the server would have an agent do. With no checkout, that is the result. */
export async function callOnServer(
  remote: Remote,
  tool: string,
  args: Record<string, unknown>,
  terminal: Terminal,
): Promise<ToolResult> {
  const first = await remote.call(tool, args);
  const asked = invitation.safeParse(first).data;
  if (!asked || tool === "repo_clone") return first;
  const given = request.parse(args);
  const folder = resolve(terminal.cwd, given.project_path ?? given.repo_path ?? ".");
  const root = await findCheckout(folder).catch(() => undefined);
  if (!root) return first;
  const { name, remote_url } = given;
  const named = name || remote_url ? { name, remote_url } : undefined;

  if (asked.next_call.arguments.base_sha) {
    const { uploadChange } = await import("./upload-change.ts");
    const from = given.from ?? given.base_sha;
    const range = from
      ? { directory: root, base: await resolveCommit(root, from) }
      : await checkoutRange(root, given.base_ref ?? given.base_branch);
    const upload = await uploadChange(remote, range, named);
    return remote.call(tool, { client_os: process.platform, ...args, from: undefined, base_sha: undefined, ...upload });
  }

  const aimed = { ...args, ...(named ?? { remote_url: (await identifyFolder(root)).remoteUrl ?? root }) };
  if (!RUN_TESTS.includes(tool)) return remote.call(tool, aimed);
  const { planReports } = await import("./upload-reports.ts");
  const { pinned, send } = planReports(tool, aimed, { root, folder }, terminal);
  const answer = await remote.call(tool, pinned);
  const { upload_url, next_call } = invitation.safeParse(answer).data ?? {};
  if (!upload_url) return answer;
  await send((file) => remote.upload(upload_url, file));
  return remote.call(tool, { ...pinned, upload: next_call?.arguments.upload });
}
