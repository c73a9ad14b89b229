import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { parse as parseYaml } from "yaml";
import { localTools, startTestServer } from "../support/server.ts";

const server = await startTestServer();
const NAMES = [
  "repo-status",
  "repo-check",
  "repo-reset",
  "repo-clone",
  "impact",
  "affected-tests",
  "risk",
  "flaky-tests",
];
const init = async (options, args = {}) => (await server.connect(options)).call("tia_init", args);
const keyCount = async () => (await server.service.store()).db.apiKey.count();

test.each([
  ["claude-code", "ClaudeCode", ".claude/commands/NAME.md", ["description", "argument-hint"]],
  ["codex-mcp-client", "CodeX", ".agents/skills/NAME/SKILL.md", ["name", "description"]],
  ["opencode", "OpenCode", ".opencode/commands/NAME.md", ["description"]],
])("%s gets a key and its own kind of files, within 10 KB", async (client, type, path, frontMatter) => {
  const result = await init({ name: client, headers: { "User-Agent": `${client}/1.0` } });

  expect(result.agent_type).toBe(type);
  expect(result.files.map((file) => file.path)).toEqual(NAMES.map((name) => path.replace("NAME", name)));
  for (const { content } of result.files) {
    expect(Object.keys(parseYaml(content.split("---\n")[1]))).toEqual(frontMatter);
    expect(content.includes("$ARGUMENTS")).toBe(type !== "CodeX");
    expect(content).not.toContain(result.api_key);
  }
  expect(JSON.stringify(result).length).toBeLessThan(10_000);
  expect(
    (await (await server.connect({ key: result.api_key })).call("repo_monitor", { action: "status" })).status,
  ).toBe("ok");
});

test("the answer holds the entry for the private config", async () => {
  const { api_key, private_config } = await init({}, { agentType: "codex" });

  expect(private_config.path).toBe("~/.codex/config.toml");
  expect(parseToml(private_config.merge)).toEqual({
    mcp_servers: { tia: { url: `${server.url}/mcp`, http_headers: { Authorization: `Bearer ${api_key}` } } },
  });
});

test("the header comes before the argument, and a valid key gets files only", async () => {
  const before = await keyCount();
  const result = await init({ key: server.key, headers: { "X-Agent-Type": "OPENCODE" } }, { agentType: "CodeX" });

  expect([result.agent_type, result.api_key, result.files.length]).toEqual(["OpenCode", undefined, 8]);
  expect(await keyCount()).toBe(before);
});

test("an unknown agent type costs no key", async () => {
  const before = await keyCount();

  expect((await init({}, { agentType: "vim" })).message).toBe(
    'There is no agent type "vim". Use one of ClaudeCode, CodeX, OpenCode.',
  );
  expect(await keyCount()).toBe(before);
});

test("a local caller gets files and no key, and is told which agent was assumed", async () => {
  const result = await (await localTools()).call("tia_init");

  expect([result.agent_type, result.api_key]).toEqual(["ClaudeCode", undefined]);
  expect(result.message).toContain("The files are for Claude Code");
});

test("the prompts say what the command files say, and name only tools and fields that exist", async () => {
  const { client, call } = await server.connect({ key: server.key });
  const { files } = await call("tia_init", { agentType: "ClaudeCode" });
  const catalogue = JSON.stringify((await client.listTools()).tools);

  expect((await client.listPrompts()).prompts.map(({ name }) => name)).toEqual(NAMES);
  for (const [index, name] of NAMES.entries()) {
    const { text } = (await client.getPrompt({ name, arguments: { arguments: "$ARGUMENTS" } })).messages[0].content;
    expect(files[index].content).toContain(text);
    const words = [...text.matchAll(/`(\w+)/g)].map(([, word]) => word);
    expect(words.filter((word) => word !== "tia" && !catalogue.includes(`"${word}"`))).toEqual([]);
  }
});
