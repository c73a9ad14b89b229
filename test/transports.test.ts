import { once } from "node:events";
import { PassThrough } from "node:stream";
import { describe, expect, test } from "vitest";
import { VERSION } from "../apps/core/installation.ts";
import { taskPrompt, tasks } from "../apps/core/onboarding/tasks.ts";
import { catalogue } from "../apps/core/tools/catalogue.ts";
import { serveOverStdio } from "../apps/server/stdio.ts";
import { tia } from "./support/cli.ts";
import { send } from "./support/http.ts";
import { createRepository } from "./support/repository.ts";
import { connectOverStdio, startTestServer } from "./support/server.ts";

const server = await startTestServer({ files: { "config/server.conf.json": '{"limits":{"requestBytes":2000}}' } });
const { client } = await server.connect({ key: server.key });
const api = (tool, options = {}) => send(`${server.url}/api/tools/${tool}`, { key: server.key, body: {}, ...options });

describe("MCP", () => {
  test("HTTP and stdio list the same tools and prompts", async () => {
    const stdio = await connectOverStdio();
    const { tools } = await client.listTools();

    expect(tools.map(({ name }) => name)).toEqual(catalogue.map(({ name }) => name));
    expect((await stdio.client.listTools()).tools).toEqual(tools);
    expect(await stdio.client.listPrompts()).toEqual(await client.listPrompts());
    expect((await stdio.call("get_job", { job_id: "x" })).code).toBe("unknown_job");
  });

  test("the catalogue keeps to what the agents' clients accept", async () => {
    const { tools } = await client.listTools();
    expect(new Set(tools.map(({ name }) => name)).size).toBe(tools.length);
    for (const { name, title, description, annotations, inputSchema, outputSchema } of tools) {
      // With Claude Code's prefix, a model takes 64 characters.
      expect(`mcp__tia__${name}`).toMatch(/^[a-z_]{1,64}$/);
      expect(title, name).not.toBe("");
      expect(Buffer.byteLength(description), name).toBeLessThan(2000);
      expect(annotations.readOnlyHint && annotations.destructiveHint, name).toBe(false);
      expect(Object.keys(inputSchema), name).not.toContainEqual(expect.stringMatching(/Of$|^\$/));
      expect([outputSchema.$schema, outputSchema.required], name).toEqual([undefined, ["status"]]);
      for (const [field, schema] of Object.entries(inputSchema.properties)) {
        // Codex shows the model only the description.
        const bound = schema.maximum < 2 ** 31 - 1 && schema.maximum;
        const facts = [schema.default, bound].filter((fact) => /^(string|number)$/.test(typeof fact));
        expect(schema.description, `${name}.${field}`).toBeTruthy();
        for (const fact of facts)
          expect(schema.description.replaceAll(",", ""), `${name}.${field}`).toContain(`${fact}`);
      }
    }
  });

  test("an error is whole both as text and as structure, and names the bad arguments", async () => {
    const result = await client.callTool({ name: "get_job", arguments: { jobId: "x" } });
    const message = 'get_job: job_id: missing; add it (string); unknown name "jobId"; use one of job_id, wait_seconds';

    expect(result).toMatchObject({
      isError: true,
      structuredContent: { status: "error", code: "invalid_input", message },
    });
    expect(JSON.parse(result.content[0].text)).toEqual(result.structuredContent);
    await expect(client.callTool({ name: "nothing" })).rejects.toThrow('There is no tool "nothing"');
  });

  test("each task is a prompt", async () => {
    const { messages } = await client.getPrompt({ name: tasks[0].name, arguments: { arguments: "orders" } });

    expect(messages).toEqual([{ role: "user", content: { type: "text", text: taskPrompt(tasks[0], "orders") } }]);
    await expect(client.getPrompt({ name: "nothing" })).rejects.toThrow('There is no prompt "nothing"');
  });

  test("a client of the revision with no handshake is served, and known by its name", async () => {
    const _meta = {
      "io.modelcontextprotocol/protocolVersion": "2026-07-28",
      "io.modelcontextprotocol/clientInfo": { name: "opencode", version: "1" },
      "io.modelcontextprotocol/clientCapabilities": {},
    };
    const { json } = await send(`${server.url}/mcp`, {
      key: server.key,
      headers: { "MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/call", "Mcp-Name": "tia_init" },
      body: { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "tia_init", _meta } },
    });
    expect(json.result.structuredContent).toMatchObject({ status: "ok", agent_type: "OpenCode" });
  });

  test("stdio may read the work tree that it starts in, and what --allow adds", async () => {
    const [own, added, other] = [1, 2, 3].map(() => createRepository({ "src/a.js": "" }).path);
    const { call } = await connectOverStdio({ cwd: `${own}/src`, args: ["--allow", added] });
    const results = await Promise.all(
      [own, added, other].map((project_path) => call("get_affected_tests", { project_path })),
    );

    expect(results.map(({ code, status }) => code ?? status)).toEqual(["ok", "ok", "path_not_allowed"]);
  });

  test("stdio outlives a line that is no message, and ends with its input", async () => {
    const [input, output] = [new PassThrough(), new PassThrough()];
    const caller = { kind: "local", cwd: "/", allowedPaths: [] };
    const ended = serveOverStdio(server.service, caller, { input, output, stop: new Promise(() => {}) });
    input.write('Not JSON\n{"jsonrpc":"2.0","id":1,"method":"ping"}\n');

    expect(JSON.parse(await once(output, "data"))).toEqual({ jsonrpc: "2.0", id: 1, result: {} });
    input.end();
    await ended;
  });

  test("a body that is no message gets a JSON-RPC error", async () => {
    const codeFor = async (body) =>
      (await send(`${server.url}/mcp`, { body, headers: { "Content-Type": "application/json" } })).json.error.code;
    expect([await codeFor("{"), await codeFor(""), await codeFor("{}")]).toEqual([-32700, -32700, -32600]);
  });

  test("no client is led into a session or an OAuth flow", async () => {
    const statusOf = async (path) => (await send(server.url + path)).status;
    expect([await statusOf("/mcp"), await statusOf("/.well-known/oauth-protected-resource")]).toEqual([405, 404]);
  });
});

describe("the JSON API", () => {
  test("needs a key, and gives each error an HTTP status", async () => {
    const answers = [
      await api("get_job", { key: "" }),
      await api("get_job", { body: { job_id: "x" } }),
      await api("get_job", {
        body: '{"job_id":"x"}',
        headers: { "Content-Type": "application/x-www-form-urlencoded" },
      }),
      await api("get_job", { body: "" }),
      await api("get_job", { body: "[]" }),
      await api("get_job", { body: "{" }),
      await api("nothing"),
      await api("get_job", { body: { job_id: "x".repeat(2000) } }),
    ];
    expect(answers.map(({ status, json }) => `${status} ${json.code}`)).toEqual([
      "401 api_key_required",
      "404 unknown_job",
      "404 unknown_job",
      "400 invalid_input",
      "400 invalid_input",
      "400 invalid_request",
      "404 unknown_tool",
      "413 limit_exceeded",
    ]);
    expect(answers.at(-1).json.message).toContain("limits.requestBytes");
  });

  test("takes null for an argument that is left out", async () => {
    const { json } = await api("repo_monitor", { body: { action: "status", name: null, limit: null } });
    expect(json).toMatchObject({ status: "ok", repositories: [] });
  });

  test("holds a key to its scopes, action by action", async () => {
    const [reader, writer] = [await server.newKey(["read"]), await server.newKey(["write"])];
    const codeFor = async (key, action) => (await api("repo_monitor", { key, body: { action, name: "x" } })).json.code;

    expect([await codeFor(reader, "status"), await codeFor(reader, "reset")]).toEqual([
      "unknown_repository",
      "scope_required",
    ]);
    expect([await codeFor(writer, "status"), await codeFor(writer, "reset")]).toEqual([
      "scope_required",
      "unknown_repository",
    ]);
  });

  test("is described by OpenAPI, with the schemas that MCP lists", async () => {
    const { json } = await send(`${server.url}/api/openapi.json`);
    expect([json.openapi, json.servers]).toEqual(["3.1.0", [{ url: server.url }]]);
    for (const { name, inputSchema, outputSchema } of (await client.listTools()).tools) {
      expect(json.paths[`/api/tools/${name}`].post.requestBody.content["application/json"].schema).toEqual(inputSchema);
      expect(json.components.schemas[`${name}_result`]).toEqual(outputSchema);
    }
  });
});

test("/health and /ready are open, and /metrics counts calls for a key", async () => {
  const { url, key, call } = await startTestServer();
  await call("get_job", { job_id: "x" });

  expect((await send(`${url}/health`)).json).toEqual({ status: "ok", version: VERSION });
  expect((await send(`${url}/ready`)).json).toEqual({ status: "ok" });
  expect((await send(`${url}/metrics`)).status).toBe(401);
  const { text } = await send(`${url}/metrics`, { key });
  expect(text).toContain('tia_tool_call_seconds_count{tool="get_job",status="error"} 1\n');
  expect(text).toContain('tia_http_responses_total{route="/metrics",status="401"} 1\n');
  expect(text).toContain("process_resident_memory_bytes");
});

describe("tia call", () => {
  const env = { ...server.service.env, TIA_API_KEY: server.key };

  test.each([[[]], [["--server", server.url]]])(
    "prints a result, and exits with 2 on an error: %j",
    async (options) => {
      const failed = await tia(["call", "get_job", '{"job_id":"x"}', ...options], { env });
      expect([failed.exitCode, JSON.parse(failed.stdout).code]).toEqual([2, "unknown_job"]);

      const done = await tia(["call", "tia_init", '{"agentType":"codex"}', ...options], { env });
      expect([done.exitCode, JSON.parse(done.stdout).agent_type]).toEqual([0, "CodeX"]);
    },
  );

  test.each(["{job_id:x}", "[]"])("shows how to write arguments when given %s", async (json) => {
    expect((await tia(["call", "get_job", json], { env })).stderr).toContain("Give one JSON object in quotes");
  });
});

test("tia serve says when its port is taken", async () => {
  const { exitCode, stderr } = await tia(["serve", "--port", new URL(server.url).port], { env: server.service.env });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("the port is in use. Set TIA_HOST or TIA_PORT.")]);
});
