import { byScore } from "../../core/risk/ranking.ts";
import { testFilesOf } from "../../core/selection/affected.ts";
import { commandLine } from "../../core/steps/command-line.ts";
import type { Call } from "../../core/tools/tool.ts";
import { type Analysis, analysisOf, type ChangeQuery } from "../data.ts";
import { html } from "../html.ts";
import type { Page } from "../layout.ts";
import { badge, code, copyable, figures, nextStep, quiet, scrolling, section, table } from "../parts.ts";
import { MOST_PATHS, pathsPicture } from "../paths-picture.ts";

const rangeForm = ({ name, from, to }: ChangeQuery) => html`<form action="change" class="fields">
<input type="hidden" name="name" value="${name}">
<label>From <input name="from" value="${from}" placeholder="the watermark's base"></label>
<label>To <input name="to" value="${to}" placeholder="the branch's head"></label>
<button>Compare</button></form>`;

function riskSection({ risk, selection, base_sha, head_sha = "" }: Analysis) {
  const part = (name: string, value: number, most: number) =>
    html`<label>${name} <meter value="${value}" max="${most}" optimum="0" low="${most / 3}" high="${(2 * most) / 3}"></meter> <span>${value} of ${most}</span></label>`;
  const { files, modules, confidence_penalty: penalty } = risk.breakdown;
  const [picked, all] = [selection.picks.map(({ test }) => test), selection.allTests].map(
    (tests) => testFilesOf(tests).length,
  );
  return html`${figures({
    Risk: html`${risk.score} ${badge(risk.level)}`,
    "Changed files": risk.changed_file_count,
    "Test files to run": html`${picked} ${quiet(`of ${all}`)}`,
    Commits: code(`${base_sha.slice(0, 7)}..${head_sha.slice(0, 7)}`),
  })}
${section(
  "Risk",
  html`<div class="columns"><div class="meters">${part("Files", files, 60)}${part("Modules", modules, 40)}${part("Low confidence", penalty, 20)}</div>
<ul>${risk.mitigations.map((advice) => html`<li>${advice}</li>`)}</ul></div>`,
)}`;
}

function testSections({ selection, flaky, commands }: Analysis) {
  if (selection.emptyBecause) return section("Tests", nextStep(selection.emptyBecause));
  const picks = byScore(selection.picks);
  const isCut = testFilesOf(picks.map(({ test }) => test)).length > MOST_PATHS;
  const lines = commands().map(commandLine);
  return [
    section(
      "From changed code to tests",
      scrolling("Paths", pathsPicture(picks)),
      isCut && html`<p class="quiet">The ${MOST_PATHS} test files of highest priority.</p>`,
    ),
    lines.length > 0 && section("Run them", copyable(lines.join("\n"))),
    section(
      "Tests",
      table("Tests", picks, {
        Test: ({ test }) => html`${code(test.name)} ${flaky.has(test.name) && badge("medium", "flaky")}`,
        Risk: ({ riskLevel }) => badge(riskLevel),
        Confidence: ({ confidence }) => confidence,
        Why: ({ reason }) => quiet(reason),
      }),
    ),
  ];
}

function fileSections({ selection: { untested, widened, changedFiles, warnings } }: Analysis) {
  return [
    untested.length > 0 &&
      section(
        "Untested changes",
        table("Untested changes", untested, {
          File: ({ file, line }) => code(line ? `${file}:${line}` : file),
          Declaration: ({ name }) => (name ? code(name) : quiet("the whole file")),
        }),
      ),
    widened.length > 0 &&
      section("Widened", table("Widened", widened, { File: ({ file }) => code(file), Cause: ({ cause }) => cause })),
    changedFiles.length > 0 &&
      section(
        "Changed files",
        table("Changed files", changedFiles, {
          File: ({ path }) => code(path),
          Change: ({ status }) => status,
          "Best test's confidence": ({ role, confidence }) => (role === "inert" ? quiet("needs no test") : confidence),
        }),
      ),
    warnings.map((warning) => html`<p class="problem">${warning}</p>`),
  ];
}

export async function changePage(query: ChangeQuery, call: Call): Promise<Page> {
  const analysis = await analysisOf(query, call);
  const content =
    analysis.status === "ok"
      ? [riskSection(analysis), testSections(analysis), fileSections(analysis)]
      : nextStep(analysis.status === "error" ? analysis.message : "Analysing. This page loads again by itself.");
  return {
    title: `The change in ${query.name}`,
    section: "Repositories",
    body: html`${rangeForm(query)}${content}`,
    pending: analysis.status === "pending",
  };
}
