/** An everyday job. Each one is a command file for every agent, and an MCP prompt. */
export interface Task {
  /** The command's name. None may be a built-in command of an agent, as `status` and `reset` are. */
  name: string;
  title: string;
  description: string;
  argumentHint: string;
  steps: string[];
}

const CHECKOUT = "`repo_path` (the top of the current git checkout)";
const MONITORED =
  "Pass the user's repository as `name`, or module as `module`; `repo_monitor` with `action: status` lists both.";

export const tasks: Task[] = [
  {
    name: "repo-status",
    title: "Repository status",
    description: "Show each monitored repository's watermark and the commits since then.",
    argumentHint: "[repository or module]",
    steps: [
      "Call `repo_monitor` with `action: status`, and with `name` or `module` if the user names one.",
      "For each repository, show the watermark, the number of commits since its base, and how the last check went.",
    ],
  },
  {
    name: "repo-check",
    title: "Check for new commits",
    description: "List the commits that are new since the last check of the monitored repositories.",
    argumentHint: "[repository or module]",
    steps: [
      "Call `repo_monitor` with `action: check`, and with `name` or `module` if the user names one.",
      "List all of `new_commits` by repository: a check reports each commit only once.",
    ],
  },
  {
    name: "repo-reset",
    title: "Reset a watermark",
    description: "Start a new sprint: move the team's watermark to the head, a date or a merge request.",
    argumentHint: "<repository or module> [date or merge request] [label]",
    steps: [
      `${MONITORED} A reset moves the watermark for the whole team, so ask if the user names neither.`,
      "Call `repo_monitor` with `action: reset`. Pass a date as `sinceDate` (ISO 8601), a merge request's number as `sinceMrId`, and a sprint's name as `label`.",
      "Show the new base, and the snapshot that restores the old one.",
    ],
  },
  {
    name: "repo-clone",
    title: "Clone repositories",
    description: "Clone or update monitored repositories, or check out the merge requests since a date.",
    argumentHint: "<repository or module> [date or merge request]",
    steps: [
      MONITORED,
      "Call `repo_clone`. With a date (`sinceDate`) or a merge request (`sinceMrId`), `mode` is `incremental`; else it is `full`.",
      "Pass `force` only if the user asks to overwrite local work.",
      "Say which folders now hold the code.",
    ],
  },
  {
    name: "impact",
    title: "Impact analysis",
    description: "Show what a monitored repository's changes affect, and which tests to run first.",
    argumentHint: "[repository or module] [from] [to]",
    steps: [
      `${MONITORED} With neither, take the repository that the current checkout is a clone of.`,
      "Call `impact_analysis`, with `from` and `to` if the user gives them. If there is no watermark, ask the user for `from`.",
      "Call `test_recommendation` with the same arguments.",
      "Show the affected modules, then the tests in running order, each with its risk level and reason.",
    ],
  },
  {
    name: "affected-tests",
    title: "Affected tests",
    description: "Find the tests that the current checkout's change needs, unpushed work included.",
    argumentHint: "[base branch]",
    steps: [
      "Call `get_affected_tests` with `project_path` (the top of the current git checkout), and with `base_branch` if the user names one.",
      "Show the tests, the changed code in `untested`, and each cause in `widened`.",
      "Offer to run `commands`, which run just those tests.",
    ],
  },
  {
    name: "risk",
    title: "Risk assessment",
    description: "Score how risky a change is, and say what would lower the risk.",
    argumentHint: "[repository or module] [from] [to]",
    steps: [
      `${MONITORED} With neither, pass ${CHECKOUT}.`,
      "Call `risk_assessment`, with `from` and `to` if the user gives them.",
      "Show the score, its level, its breakdown and the mitigations. If there is a learned prediction, show its riskiest files, their factors and its caveat.",
    ],
  },
  {
    name: "flaky-tests",
    title: "Flaky tests",
    description: "Find flaky tests, or tell whether a failure is flaky.",
    argumentHint: "[test path] [runs]",
    steps: [
      `Call \`detect_flaky_tests\` with ${CHECKOUT} and \`runs: 0\`, which judges from recorded runs.`,
      "If the user names a test or a number of runs, call it again with `test_path` and `runs`, which reruns the tests.",
      "Show each flaky test with its rate and outcomes. If there is none, say how many runs that rests on.",
    ],
  },
];

const ANSWERS = [
  "`action_required`: run `instructions` in order, unchanged, and stop at a failure. Then make `next_call`, if any.",
  "`running`: call `get_job` with the `job_id` until the job is done.",
  "`error`: show its message. An error never means that no test is affected.",
];

/** What an agent is told to do. `input` is what the user typed after the command, or the agent's placeholder for it. */
export function taskPrompt(task: Task, input?: string): string {
  return [
    `${task.description} Use the tools of the \`tia\` MCP server.`,
    task.steps.map((step, index) => `${index + 1}. ${step}`).join("\n"),
    `Act on each answer's \`status\`:\n${ANSWERS.map((answer) => `- ${answer}`).join("\n")}`,
    ...(input ? [`The user's arguments, ${task.argumentHint}: ${input}`] : []),
  ].join("\n\n");
}
