import { selectionRecord } from "../../core/history/selection-check.ts";
import { duration } from "../../core/text.ts";
import type { Call } from "../../core/tools/tool.ts";
import { recordedRepositories } from "../data.ts";
import { href, html } from "../html.ts";
import type { Page } from "../layout.ts";
import { badge, code, figures, nextStep, quiet, section, table } from "../parts.ts";

const saving = (saved: number, total: number) =>
  html`${duration(saved)} ${quiet(`${total > 0 ? Math.round((100 * saved) / total) : 0}% of ${duration(total)}`)}`;

export async function selectionPage(url: string, call: Call): Promise<Page> {
  const store = await call.store();
  const records = await Promise.all(
    (await recordedRepositories(call)).map(async ({ id, name }) => {
      const record = await selectionRecord(store, { repositoryId: id });
      return record ? [{ id, name, ...record }] : [];
    }),
  );
  const rows = records.flat();
  const sum = (of: (row: (typeof rows)[number]) => number) => rows.reduce((total, row) => total + of(row), 0);
  const missed = rows.flatMap(({ name, missed_tests }) => missed_tests.map((test) => ({ name, test })));
  const content =
    rows.length === 0
      ? nextStep(
          "No full run has been compared yet. Run this on two commits, or every night in CI.",
          `tia run --all --server ${url}`,
        )
      : [
          figures({
            "Failures caught": sum((row) => row.failures_caught),
            "Failures missed": sum((row) => row.failures_missed),
            "Time saved": saving(
              sum((row) => row.seconds_saved),
              sum((row) => row.seconds_total),
            ),
          }),
          table("By repository", rows, {
            Repository: ({ id, name }) => html`<a href="${href("tests", { repository: id })}">${name}</a>`,
            "Full runs": (row) => row.full_runs,
            Caught: (row) => row.failures_caught,
            Missed: ({ failures_missed }) => (failures_missed > 0 ? badge("failed", failures_missed) : 0),
            "Time saved": (row) => saving(row.seconds_saved, row.seconds_total),
          }),
          missed.length > 0 &&
            section(
              "Missed tests",
              html`<p>They failed, and would not have been picked. Give each a rule, or name it in ${code("alwaysRun")}.</p>`,
              table("Missed tests", missed, { Repository: ({ name }) => name, Test: ({ test }) => code(test) }),
            ),
        ];
  const intro = html`<p class="quiet">The new failures of each full run, against the tests that would have been picked for its change.</p>`;
  return { title: "How selection has done", section: "Selection", body: html`${intro}${content}` };
}
