import { MONITORS_FILE, type Monitor } from "../../core/config/monitors.ts";
import { readMonitors } from "../../core/monitoring/monitors.ts";
import { storedStatus } from "../../core/monitoring/status.ts";
import { testFilesOf } from "../../core/selection/affected.ts";
import { counted } from "../../core/text.ts";
import type { Call } from "../../core/tools/tool.ts";
import { analysisOf } from "../data.ts";
import { href, html } from "../html.ts";
import type { Page } from "../layout.ts";
import { badge, code, moment, nextStep, quiet, sha, table } from "../parts.ts";

async function rowOf(monitor: Monitor, call: Call) {
  const status = await storedStatus(call, monitor);
  const { name } = monitor;
  return { name, ...status, analysis: status.watermark ? await analysisOf({ name }, call) : undefined };
}

type Row = Awaited<ReturnType<typeof rowOf>>;

function riskOf({ analysis }: Row) {
  if (!analysis) return quiet(html`Run ${code("/repo-check")} to start.`);
  if (analysis.status === "pending") return quiet("Analysing…");
  if (analysis.status === "error") return html`${badge("failed", "error")} ${analysis.message}`;
  const { risk, selection } = analysis;
  const tests = counted(testFilesOf(selection.picks.map(({ test }) => test)).length, "test file");
  const size =
    risk.changed_file_count > 0
      ? `${counted(risk.changed_file_count, "file")} changed, ${tests} affected`
      : "no change";
  return html`${badge(risk.level, `${risk.level} ${risk.score}`)} ${quiet(size)}`;
}

export async function repositoriesPage(call: Call): Promise<Page> {
  const rows = await Promise.all(readMonitors(call).repositories.map((monitor) => rowOf(monitor, call)));
  const example = { name: "shop", branch: "main", platform: "github", url: "https://github.com/example/shop.git" };
  const body =
    rows.length === 0
      ? nextStep(
          html`Nothing is monitored yet. Add a repository to ${code(MONITORS_FILE)} on the server. It needs no restart.`,
          JSON.stringify({ repositories: [example] }, null, 2),
        )
      : table("Repositories", rows, {
          Repository: ({ name, module, branch }) =>
            html`<a href="${href("change", { name })}">${name}</a> ${quiet([module, branch].filter(Boolean).join(" · "))}`,
          Watermark: ({ watermark }) =>
            watermark ? html`base ${sha(watermark.base)}, seen ${sha(watermark.seen)}` : quiet("none"),
          "Last check": ({ last_check: check }) =>
            check
              ? html`${moment(check.at)} ${check.outcome !== "ok" && badge("failed", check.outcome)}`
              : quiet("never"),
          "Current risk": riskOf,
        });
  return {
    title: "Repositories",
    section: "Repositories",
    body,
    pending: rows.some(({ analysis }) => analysis?.status === "pending"),
  };
}
