import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { revokeKey } from "../../apps/core/access/keys.ts";
import { writeFiles } from "../support/repository.ts";
import { startTestServer } from "../support/server.ts";
import { createTeammate } from "./teammate.ts";

const server = await startTestServer();

async function findings({ tia }, args = [], env = {}) {
  const { stdout, exitCode } = await tia(["doctor", ...args], env);
  const of = (level) => stdout.split("\n").flatMap((line) => (line.startsWith(level) ? line.slice(8) : []));
  return { exitCode, problems: of("problem"), notes: of("note") };
}
const like = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));

test("a new machine has no problem, and is told how to connect its agent", async () => {
  expect(await findings(createTeammate({ programs: ["codex"] }))).toEqual({
    exitCode: 0,
    problems: [],
    notes: ['Codex: it is not connected to TIA. Run "tia setup --server URL".'],
  });
});

test("it names each fault of the config, and one does not hide the next", async () => {
  const repositories = [
    {
      name: "orders",
      platform: "github",
      url: "https://git.example/a/b.git",
      auth: { type: "token", tokenEnv: "TIA_B" },
    },
    { name: "shop", platform: "local", localPath: "gone" },
  ];
  const teammate = createTeammate({
    programs: [],
    files: { "tia/monitors.conf.json": JSON.stringify({ repositories }) },
  });
  teammate.project.write({
    "impact-rules.conf.json": '{\n"rulez": []}',
    "src/config/server.conf.json": '{"port": "x"}',
  });

  expect(await findings(teammate)).toEqual({
    exitCode: 1,
    problems: like(
      /^orders: TIA_B is not set/,
      /^shop: .*gone/,
      /rules.conf.json, line 2: unknown name/,
      /server.conf.json, line 1: port/,
    ),
    notes: like(/TIA_CONFIG_DIR=\. checks/),
  });
  expect((await findings(teammate, [], { TIA_PORT: "x" })).problems).toEqual(like(/^Settings: TIA_PORT/));
});

test("it tells a missing key, a revoked key and a server that is down apart", async () => {
  const own = await startTestServer();
  const teammate = createTeammate({ programs: ["claude"] });
  expect((await findings(teammate, ["--server", own.url])).problems).toEqual(like(/^Key: There is no API key/));

  await teammate.tia(["setup", "--server", own.url, "--key-name", "mine"]);
  await revokeKey(await own.service.store(), "mine", "test");
  expect((await findings(teammate)).problems).toEqual(like(/^Key: .* refuses/, /^Claude Code: .* refuses/));

  await own.close(0);
  expect((await findings(teammate)).problems).toEqual(
    like(/^Server: .* does not answer/, /^Claude Code: .* not answer/),
  );
});

test("it names a readable key, a project's own entry and missing commands", async () => {
  const teammate = createTeammate({ programs: ["opencode"] });
  await teammate.tia(["setup", "--server", server.url]);
  chmodSync(join(teammate.home, ".config/opencode/opencode.jsonc"), 0o644);
  teammate.project.write({
    "opencode.json": JSON.stringify({ mcp: { tia: { url: `${server.url}/other`, headers: { "X-API-Key": "k" } } } }),
    ".opencode/commands/risk.md": null,
  });

  expect(await findings(teammate)).toEqual({
    exitCode: 1,
    problems: like(/other users can read the key/, /opencode.json holds a key/, /opencode.json sends .* another URL/),
    notes: like(/lacks 1 current command file/),
  });
});

test("it names a local entry whose program is gone", async () => {
  const teammate = createTeammate({ programs: ["claude"] });
  await teammate.tia(["setup", "--local"]);
  expect((await findings(teammate)).exitCode).toBe(0);

  writeFiles(teammate.home, { ".claude.json": teammate.read(".claude.json").replace("tia.cjs", "gone.cjs") });
  expect((await findings(teammate)).problems).toEqual(like(/gone.cjs, which does not exist. Run "tia setup --local"/));
});

test("it names an entry that Claude Code keeps for this project, which hides the key", async () => {
  const teammate = createTeammate({ programs: ["claude"] });
  const mcpServers = { tia: { type: "http", url: `${server.url}/mcp` } };
  writeFiles(teammate.home, {
    ".claude.json": JSON.stringify({ projects: { [teammate.project.path]: { mcpServers } } }),
  });

  expect((await teammate.tia(["setup", "--server", server.url])).stdout).toContain("has its own entry for TIA");
  expect((await findings(teammate)).problems).toEqual(like(/This project's section of .* sends no key/));
});

test("an entry whose URL is a variable is no problem", async () => {
  const files = { ".claude.json": JSON.stringify({ mcpServers: { tia: { type: "http", url: "${TIA_URL}/mcp" } } }) };

  expect(await findings(createTeammate({ programs: [], files }))).toMatchObject({
    exitCode: 0,
    notes: like(/a variable/),
  });
});
