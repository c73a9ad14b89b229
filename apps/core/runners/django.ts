import { python } from "./programs.ts";
import { pythonSettings } from "./pytest.ts";
import type { Runner } from "./runner.ts";
import { ALL, fromRoot, isEverything, prefixesOf, type Scope } from "./scopes.ts";

const COMMAND = ["manage.py", "test", "--noinput"];

export const django: Runner = {
  scopes(test) {
    const inside = test.name.split("::").slice(1);
    const module = fromRoot(test.harness, test.file)
      .replace(/(\/__init__)?\.py$/, "")
      .replaceAll("/", ".");
    const labels = prefixesOf(test.selector ?? [module, ...inside].join("."), ".");
    const packages = labels.length - inside.length - 1;
    return [ALL, ...labels.map((name, index): Scope => ({ kind: index < packages ? "folder" : "class", name }))];
  },
  start: (harness, site) => [...python(harness, site), ...COMMAND, ...(harness.flags ?? [])],
  filters: (parts) => [isEverything(parts) ? [] : parts.map((part) => part.name)],
  record: (job) => ({
    start: [
      ...python(job.harness, job.site),
      job.asset("tia_django.py", "tia_coverage.py"),
      ...COMMAND,
      ...(job.harness.flags ?? []),
    ],
    env: pythonSettings(job),
  }),
};
