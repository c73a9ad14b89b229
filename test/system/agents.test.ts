import { join } from "node:path";
import { createInterface } from "node:readline";
import { execa } from "execa";
import { beforeAll, describe, expect, test } from "vitest";
import { tasks } from "../../apps/core/onboarding/tasks.ts";
import { catalogue } from "../../apps/core/tools/catalogue.ts";
import { folderFrom } from "../onboarding/installed.ts";
import { TIA_BIN } from "../support/cli.ts";
import { createRepository, temporaryFolder } from "../support/repository.ts";
import { atEnd, createEnvironment } from "../support/store.ts";

// The agents call home when they start, so they and the server run in a network that has only loopback.

const URL = "http://127.0.0.1:3100";
const TOOLS = catalogue.map(({ name }) => name).sort();
const COMMANDS = tasks.map(({ name }) => name).sort();
const PATH = `${join(folderFrom("TIA_TEST_AGENTS"), "bin")}:${process.env.PATH}:/usr/sbin:/sbin`;
let network;

beforeAll(async () => {
  const serve = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", process.execPath, TIA_BIN, "serve"];
  const server = execa("unshare", ["--map-root-user", "--net", ...serve], {
    env: { ...(await createEnvironment()), PATH },
    all: true,
    reject: false,
  });
  atEnd(() => server.kill() && server);
  const started = new Promise((resolve) =>
    server.all.on("data", (text) => String(text).includes(URL) && resolve(undefined)),
  );
  expect(await Promise.race([started, server.then(({ all }) => all)])).toBeUndefined();
  network = ["--target", String(server.pid), "--user", "--net", "--preserve-credentials"];
});

/** A teammate who has nothing but the agents. */
function newTeammate() {
  const project = createRepository({ "a.js": "" }).path;
  const env = {
    PATH,
    HOME: temporaryFolder("home"),
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
  };
  const start = (argv, stdin = "pipe") =>
    execa("nsenter", [...network, ...argv], { cwd: project, env, extendEnv: false, stdin, timeout: 120_000 });

  /** A program that takes and gives JSON lines. `send` waits for the first line that `wanted` accepts. */
  function converse(...argv) {
    const program = start(argv);
    const ended = program.catch((error) => error);
    atEnd(() => program.kill() && ended);
    const lines = createInterface({ input: program.stdout })[Symbol.asyncIterator]();
    return async function send(message, wanted) {
      program.stdin.write(`${JSON.stringify(message)}\n`);
      while (wanted) {
        const { done, value } = await lines.next();
        if (done) throw await ended;
        if (wanted(JSON.parse(value))) return JSON.parse(value);
      }
    };
  }
  return { project, converse, run: (...argv) => start(argv, "ignore") };
}

describe.each([
  ["the team's server", ["--server", URL]],
  ["a local TIA", ["--local"]],
])("after tia setup for %s", (_, options) => {
  let teammate;
  beforeAll(async () => {
    teammate = newTeammate();
    await teammate.run(process.execPath, TIA_BIN, "setup", ...options);
  });

  test("Claude Code connects, and lists the tools and commands", async () => {
    const send = teammate.converse(
      "claude",
      "--print",
      "--verbose",
      "--input-format=stream-json",
      "--output-format=stream-json",
    );
    const ask = async (subtype) => {
      const request = { type: "control_request", request_id: subtype, request: { subtype } };
      return (await send(request, ({ response }) => response?.request_id === subtype)).response.response;
    };

    expect((await ask("initialize")).commands.map(({ name }) => name)).toEqual(expect.arrayContaining(COMMANDS));
    const server = async () => (await ask("mcp_status")).mcpServers.find(({ name }) => name === "tia");
    await expect.poll(async () => (await server())?.status, { timeout: 60_000, interval: 500 }).toBe("connected");
    expect((await server()).tools.map(({ name }) => name).sort()).toEqual(TOOLS);
  });

  test("Codex lists the tools and skills, and calls a tool with its key", async () => {
    const send = teammate.converse("codex", "app-server");
    const ask = async (method, params = {}) => {
      const answer = await send({ id: method, method, params }, ({ id }) => id === method);
      expect(answer.error).toBeUndefined();
      return answer.result;
    };
    await ask("initialize", { clientInfo: { name: "test", version: "1" } });
    await send({ method: "initialized" });

    const server = (await ask("mcpServerStatus/list")).data.find(({ name }) => name === "tia");
    expect([server.toolsError, Object.keys(server.tools).sort()]).toEqual([null, TOOLS]);
    const [{ skills }] = (await ask("skills/list", { cwds: [teammate.project] })).data;
    expect(skills.flatMap(({ name, scope }) => (scope === "repo" ? name : [])).sort()).toEqual(COMMANDS);
    const { thread } = await ask("thread/start", { cwd: teammate.project });
    const call = { threadId: thread.id, server: "tia", tool: "repo_monitor", arguments: { action: "status" } };
    expect((await ask("mcpServer/tool/call", call)).structuredContent).toMatchObject({
      status: "ok",
      repositories: [],
    });
  });

  test("OpenCode connects, which takes a list of tools, and reads the commands", async () => {
    expect((await teammate.run("opencode", "mcp", "list")).stdout).toMatch(/tia \S*connected/);
    const { command } = JSON.parse((await teammate.run("opencode", "debug", "config")).stdout);
    expect(Object.keys(command).sort()).toEqual(COMMANDS);
  });

  test("tia doctor finds nothing wrong, also after the agents have rewritten their files", async () => {
    expect((await teammate.run(process.execPath, TIA_BIN, "doctor")).stdout).not.toMatch(/^(note|problem)/m);
  });
});
