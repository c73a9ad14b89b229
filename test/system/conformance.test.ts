import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { folderFrom } from "../onboarding/installed.ts";
import { temporaryFolder } from "../support/repository.ts";
import { startTestServer } from "../support/server.ts";

/** The suite expects its own tools and prompts, which only its example servers have. */
const NEEDS_FIXTURE = /(tool|prompt) ["']test_|json_schema_2020_12_tool|no tool with x-mcp-header/;
/** These call a fixture tool too, but do not name it in their failure. */
const FIXTURE_SCENARIOS = /^(input-required-result-(multi-round|tampered-state)|tools-call-with-logging)$/;
/** It also tries optional capabilities that TIA does not declare. The protocol's answer to those is "Method not found". */
const UNDECLARED = /^(resources-|sep-2549-resources-|logging-|completion-)/;
/** An extension that no agent speaks. TIA has `get_job` in its place. */
const TASKS = /^tasks-/;

const isExpected = ({ scenario, id, errorMessage = "" }) =>
  NEEDS_FIXTURE.test(errorMessage) ||
  FIXTURE_SCENARIOS.test(scenario) ||
  TASKS.test(scenario) ||
  (UNDECLARED.test(id) && errorMessage.endsWith("Method not found"));

const EVERY_REVISION = ["tools-list", "prompts-list", "dns-rebinding-protection"];

test.each([
  ["2025-11-25", ["server-initialize", "ping"]],
  ["2026-07-28", ["server-stateless", "http-header-validation", "caching"]],
])("the server conforms to MCP %s", async (revision, scenarios) => {
  const server = await startTestServer();
  const output = temporaryFolder("conformance");
  const suite = join(folderFrom("TIA_TEST_AGENTS"), "bin/conformance");
  const args = [suite, "server", "--url", `${server.url}/mcp`, "--requirements", revision, "--output-dir", output];
  const { all } = await execa(join(folderFrom("TIA_TEST_NODE22"), "bin/node"), args, { all: true, reject: false });
  const checks = readdirSync(output).flatMap((folder) => {
    const scenario = folder.replace(/^server-|-\d{4}-\d\d-\d\dT.*$/g, "");
    return JSON.parse(readFileSync(join(output, folder, "checks.json"), "utf8")).map((check) => ({
      ...check,
      scenario,
    }));
  });

  expect(all).toContain("SUMMARY");
  expect(checks.filter((check) => check.status === "FAILURE" && !isExpected(check))).toEqual([]);
  const passed = checks.filter(({ status }) => status === "SUCCESS").map(({ scenario }) => scenario);
  expect(passed).toEqual(expect.arrayContaining([...EVERY_REVISION, ...scenarios]));
});
