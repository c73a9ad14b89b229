import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

// Each test file gets its own temporary folder and TIA_HOME, and none of the developer's or the CI service's settings.
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "tia-test-")));
for (const name of Object.keys(process.env)) {
  if (/^(TIA_(?!TEST_)|GIT_|GITHUB_|GITLAB_|CI_|CI$)/.test(name)) delete process.env[name];
}
Object.assign(process.env, {
  TMPDIR: scratch,
  TIA_HOME: join(scratch, "home"),
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "Test",
  GIT_COMMITTER_EMAIL: "test@example.com",
});
afterAll(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));
