import { existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listKeys, revokeKey } from "../../apps/core/access/keys.ts";
import { TIA_BIN } from "../support/cli.ts";
import { createRepository, temporaryFolder } from "../support/repository.ts";
import { startTestServer } from "../support/server.ts";
import { CONFIGS, createTeammate } from "./teammate.ts";

const server = await startTestServer({ files: { "config/server.conf.json": '{"limits": {"newKeysPerHour": 99}}' } });
const store = await server.service.store();
const SETUP = ["setup", "--server", server.url];

test("it gets one key, connects each agent and the CLI, and can be repeated", async () => {
  const { tia, read, home, project, keptKeys } = createTeammate({
    files: { ".claude.json": '\uFEFF{\r\n  "theme": "dark"\r\n}\r\n' },
  });
  const first = await tia(["setup", "--server", `${server.url}/mcp/`, "--key-name", "laptop"]);
  const key = keptKeys()[server.url];
  const configs = CONFIGS.map(read);

  expect([first.exitCode, first.stderr]).toEqual([0, ""]);
  expect(first.stdout).not.toContain(key);
  expect(JSON.parse(configs[0])).toEqual({
    theme: "dark",
    mcpServers: { tia: { type: "http", url: `${server.url}/mcp`, headers: { Authorization: `Bearer ${key}` } } },
  });
  expect(configs[0]).not.toMatch(/[^\r]\n/);
  for (const path of [...CONFIGS, "tia/keys.json"]) {
    expect([read(path).includes(key), statSync(join(home, path)).mode & 0o777]).toEqual([true, 0o600]);
  }
  expect(project.git("ls-files", "--others").split("\n")).toHaveLength(24);
  expect((await tia(["call", "repo_monitor", '{"action":"status"}'], { TIA_URL: server.url })).exitCode).toBe(0);

  expect((await tia(SETUP)).stdout).toContain("accepts the key");
  expect(CONFIGS.map(read)).toEqual(configs);
  expect((await listKeys(store)).map(({ name }) => name)).toEqual(["test", "laptop"]);
  expect(await tia(["doctor"])).toMatchObject({ exitCode: 0, stdout: expect.not.stringMatching(/^(note|problem)/m) });
});

test("it takes a given key, refuses a wrong one, and replaces a kept one that was revoked", async () => {
  const { tia, keptKeys, read } = createTeammate({ programs: ["codex"] });
  const given = await server.newKey(["read"], "given");
  await tia(SETUP, { TIA_API_KEY: given });
  const wrong = await tia(SETUP, { TIA_API_KEY: "tia_wrong" });

  expect([wrong.exitCode, wrong.stderr]).toEqual([2, expect.stringContaining("refuses the API key")]);
  expect(keptKeys()).toEqual({ [server.url]: given });

  await revokeKey(store, "given", "test");
  expect((await tia(SETUP)).stdout).toContain("refuses the kept key");
  expect(read(".codex/config.toml")).toContain(keptKeys()[server.url]);
  expect(read(".codex/config.toml")).not.toContain(given);
});

test("a server that issues no key to this address names its contact, and nothing is written", async () => {
  const config = JSON.stringify({ allowedIps: [], contactInfo: "Ask in #testing." });
  const closed = await startTestServer({ files: { "config/server.conf.json": config } });
  const { tia, home } = createTeammate();
  const result = await tia(["setup", "--server", closed.url]);

  expect([result.exitCode, result.stderr]).toEqual([2, expect.stringContaining("Ask in #testing.")]);
  expect(readdirSync(home)).toEqual(["bin"]);
});

test("it sets up only the agents that are installed or named", async () => {
  const { tia, home } = createTeammate({ programs: [] });

  expect((await tia(SETUP)).stdout).toContain("No coding agent is installed");
  await tia([...SETUP, "--agent", "codex"]);
  expect(CONFIGS.map((path) => existsSync(join(home, path)))).toEqual([false, true, false]);
  expect((await tia(["setup"])).stderr).toContain("Give --server URL");
});

test("a broken config stays as it is, and does not stop the other agents", async () => {
  const { tia, read } = createTeammate({ files: { ".claude.json": '{\n"a": }' } });
  const result = await tia(SETUP);

  expect([result.exitCode, result.stderr]).toEqual([2, expect.stringContaining(".claude.json, line 2")]);
  expect(read(".claude.json")).toBe('{\n"a": }');
  expect(read(".codex/config.toml")).toContain(server.url);
});

test("a config that is linked into a repository of dotfiles stays a link, and gets no key", async () => {
  const { tia, read, home } = createTeammate({ programs: ["claude"] });
  symlinkSync(join(createRepository({ "claude.json": "{}" }).path, "claude.json"), join(home, ".claude.json"));

  expect((await tia(SETUP)).stdout).toContain("Git tracks that file");
  expect(JSON.parse(read(".claude.json")).mcpServers.tia.headers).toEqual({ Authorization: "Bearer ${TIA_API_KEY:-}" });
  expect(lstatSync(join(home, ".claude.json")).isSymbolicLink()).toBe(true);
});

test("it renews its own command files, keeps the user's, and follows no link out of the project", async () => {
  const { tia, project } = createTeammate({ programs: ["claude", "opencode"] });
  const outside = temporaryFolder();
  const command = (name) => readFileSync(join(project.path, `.claude/commands/${name}.md`), "utf8");
  symlinkSync(outside, join(project.path, ".opencode"));
  project.write({ ".claude/commands/risk.md": "Mine." });
  const result = await tia(SETUP);
  const impact = command("impact");
  project.edit(".claude/commands/impact.md", "impact_analysis", "older_tool");
  await tia(SETUP);

  expect([command("risk"), command("impact")]).toEqual(["Mine.", impact]);
  expect(result.stdout).toContain(".claude/commands/risk.md is your own file");
  expect([result.stderr, readdirSync(outside)]).toEqual([expect.stringContaining("link out of the project"), []]);
});

test("--local has the agents start TIA themselves, in place of a server", async () => {
  const { tia, read } = createTeammate();
  await tia(SETUP);

  expect((await tia(["setup", "--local"])).exitCode).toBe(0);
  expect(JSON.parse(read(CONFIGS[2])).mcp.tia).toEqual({
    type: "local",
    command: [process.execPath, TIA_BIN, "stdio"],
  });
  expect(CONFIGS.filter((path) => read(path).includes("Bearer"))).toEqual([]);
});
