import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { tia } from "./support/cli.ts";
import { send } from "./support/http.ts";
import { writeFiles } from "./support/repository.ts";
import { startTestServer } from "./support/server.ts";

const CONFIG = "config/server.conf.json";
const LIST_TOOLS = { jsonrpc: "2.0", id: 1, method: "tools/list" };
const serverWith = (config) => startTestServer({ files: { [CONFIG]: JSON.stringify(config) } });
const init = (server, options = {}) => send(`${server.url}/api/tools/tia_init`, { body: {}, ...options });
const listTools = (server, options = {}) => send(`${server.url}/mcp`, { body: LIST_TOOLS, ...options });

describe("a caller with no key", () => {
  test("gets the tool list and tia_init from loopback, and the key then works", async () => {
    const server = await startTestServer();
    const stranger = await server.connect();

    expect(await stranger.call("get_job", { job_id: "x" })).toEqual({
      status: "error",
      code: "api_key_required",
      message: "get_job needs an API key. Call tia_init to get one.",
    });
    const { api_key: key } = await stranger.call("tia_init", { agentType: "codex" });
    const member = await server.connect({ key });
    expect((await member.call("get_job", { job_id: "x" })).code).toBe("unknown_job");
    expect(await member.client.listTools()).toEqual(await stranger.client.listTools());
  });

  test.each(["Bearer", "Bearer ${TIA_API_KEY}", "Bearer ${TIA_API_KEY:-}", "Bearer {env:TIA_API_KEY}"])(
    "may send %s",
    async (Authorization) => {
      expect((await listTools(await startTestServer(), { headers: { Authorization } })).status).toBe(200);
    },
  );

  test("is told whom to ask from an address that is not allowed, where a key still works", async () => {
    const server = await serverWith({ allowedIps: ["10.0.0.0/8", "fd00::/8"], contactInfo: "Write to the QA team." });

    for (const { status, json } of [await listTools(server), await init(server)]) {
      expect([status, json.code, json.contactInfo]).toEqual([403, "address_not_allowed", "Write to the QA team."]);
    }
    expect((await send(server.url)).text).toContain("Write to the QA team.");
    expect((await send(`${server.url}/health`)).json).toEqual({ status: "ok", version: expect.any(String) });
    expect((await listTools(server, { key: server.key })).status).toBe(200);
    expect((await listTools(server, { headers: { "X-API-Key": server.key } })).status).toBe(200);
  });

  test("is not let in as loopback once publicUrl is set", async () => {
    expect((await init(await serverWith({ publicUrl: "https://tia.example.com/" }))).status).toBe(403);
  });

  test.each(["X-Forwarded-For", "Forwarded", "X-Real-IP", "Via"])("is refused with an untrusted %s", async (name) => {
    const { status, json } = await init(await startTestServer(), { headers: { [name]: "127.0.0.1" } });
    expect([status, json.message]).toEqual([403, expect.stringContaining("trustedProxies")]);
  });

  test("is known by the address that a trusted proxy adds, not by one that it claims", async () => {
    const server = await serverWith({ trustedProxies: ["127.0.0.1"], allowedIps: ["10.0.0.0/8", "127.0.0.1"] });
    const statusFor = async (headers) => (await listTools(server, { headers })).status;

    expect(await statusFor({ "X-Forwarded-For": "10.1.2.3" })).toBe(200);
    expect(await statusFor({ "X-Forwarded-For": "::ffff:10.1.2.3" })).toBe(200);
    expect(await statusFor({ "X-Forwarded-For": "10.1.2.3, 203.0.113.9" })).toBe(403);
    expect(await statusFor({ "X-Forwarded-For": "unknown" })).toBe(403);
    expect(await statusFor({ "X-Forwarded-Proto": "https" })).toBe(403);
  });

  test("gets only so many keys an hour", async () => {
    const server = await serverWith({ limits: { newKeysPerHour: 2 } });
    const body = { agentType: "ClaudeCode" };
    const answers = await Promise.all([1, 2, 3, 4].map(() => init(server, { body })));

    expect(answers.map(({ status }) => status).sort()).toEqual([200, 200, 429, 429]);
    expect(answers.find(({ status }) => status === 429).json.message).toContain("limits.newKeysPerHour");
  });

  test("meets an edited allowlist at once, and the last good one after a bad edit", async () => {
    const server = await startTestServer();
    const { configDir } = server.service.settings;
    writeFiles(configDir, { [CONFIG]: '{ "allowedIps": [] }' });
    expect((await listTools(server)).status).toBe(403);

    writeFiles(configDir, { [CONFIG]: '{\n "allowedIps": ["everyone"] }' });
    expect([(await listTools(server)).status, (await listTools(server)).status]).toEqual([403, 403]);
    expect(server.service.logs.filter((line) => line.includes(`${join(configDir, CONFIG)}, line 2`))).toHaveLength(1);
  });
});

describe("tia keys", () => {
  test("makes, lists, rotates and revokes keys, and a running server follows at once", async () => {
    const server = await startTestServer();
    const keys = (...args) => tia(["keys", ...args], { env: server.service.env });
    const statusFor = async (key) => (await listTools(server, { key })).status;

    const first = (await keys("create", "build", "--scopes", "CI, read", "--expires-in", "30")).stdout.trim();
    expect(await statusFor(first)).toBe(200);
    const listed = JSON.parse((await keys("list", "--json")).stdout).at(-1);
    expect(listed).toMatchObject({ name: "build", scopes: ["read", "ci"], state: "active" });
    expect(Date.parse(listed.expires_at) - Date.parse(listed.last_used_at)).toBeCloseTo(30 * 86_400_000, -6);

    const second = JSON.parse((await keys("rotate", "build", "--json")).stdout);
    expect([await statusFor(first), await statusFor(second.api_key), second.scopes]).toEqual([401, 200, listed.scopes]);
    expect((await keys("revoke", second.id)).stdout).toBe(`Revoked the key ${second.id} of build.\n`);
    expect(await statusFor(second.api_key)).toBe(401);

    expect((await keys("list")).stdout).toMatch(new RegExp(`^${second.id}  build  read,ci +revoked`, "m"));
    const events = JSON.parse((await keys("audit", "--json", "--limit", "4")).stdout);
    expect(events.map(({ action, subject }) => `${action} ${subject}`)).toEqual([
      `key.revoke ${second.id}`,
      `key.create ${second.id}`,
      `key.revoke ${listed.id}`,
      `key.create ${listed.id}`,
    ]);
    expect((await keys("audit")).stdout).toContain("build: read, ci");
  });

  test("an expired key stops working", async () => {
    const server = await startTestServer();
    await (await server.service.store()).db.apiKey.updateMany({ data: { expiresAt: new Date(Date.now() - 1) } });
    const { status, json } = await listTools(server, { key: server.key });
    expect([status, json.code]).toEqual([401, "invalid_api_key"]);
  });

  test("says what is wrong with its arguments, and changes nothing", async () => {
    const server = await startTestServer();
    await server.newKey();
    for (const [args, message] of [
      [["revoke", "test"], "Several keys have that name"],
      [["rotate", "nobody"], "No key that is still in use"],
      [["create", "a", "--scopes", "admin"], "Use read, write, ci"],
      [["create", "a", "--expires-in", "0"], "whole number"],
      [["create", "two\nlines"], "one line"],
    ]) {
      const result = await tia(["keys", ...args], { env: server.service.env });
      expect(result).toEqual({ exitCode: 2, stdout: "", stderr: expect.stringContaining(message) });
    }
    expect(await (await server.service.store()).db.apiKey.count({ where: { revokedAt: null } })).toBe(2);
  });
});

describe("a browser", () => {
  test("cannot reach the server under another host name, or from another site", async () => {
    const server = await serverWith({ allowedHosts: ["Buildbox"], allowedOrigins: ["https://ide.example.com/"] });
    const answerTo = async (headers) => {
      const { status, json } = await listTools(server, { headers });
      return json?.code ?? status;
    };

    expect(await answerTo({ Host: "evil.example.com" })).toBe("host_not_allowed");
    expect(await answerTo({ Host: "evil.example.com", "X-Forwarded-Host": "localhost" })).toBe("host_not_allowed");
    expect(await answerTo({ Origin: "http://evil.example.com" })).toBe("origin_not_allowed");
    expect(await answerTo({ Origin: "http://127.0.0.1:1" })).toBe("origin_not_allowed");
    expect(await answerTo({ Origin: "null" })).toBe("origin_not_allowed");
    for (const headers of [{ Host: "BUILDBOX:3100" }, { Host: "[::1]:3100" }, { Origin: server.url }]) {
      expect(await answerTo(headers)).toBe(200);
    }
    expect((await send(`${server.url}/health`, { headers: { Host: "any.example.com" } })).status).toBe(200);

    const headers = { Origin: "https://ide.example.com", "Access-Control-Request-Headers": "authorization" };
    const preflight = await send(`${server.url}/mcp`, { method: "OPTIONS", headers });
    expect(preflight.headers["access-control-allow-headers"]).toBe("authorization");
    expect((await listTools(server, { headers })).headers["access-control-allow-origin"]).toBe(headers.Origin);
  });
});

test("each key has its own rate limit, and wrong keys count against their address", async () => {
  const server = await serverWith({ limits: { requestsPerMinute: 2 } });
  const three = async (key) => {
    const answers = [];
    for (const index of [1, 2, 3]) answers.push(await listTools(server, { key: key ?? `tia_wrong${index}` }));
    return answers;
  };
  const statuses = (answers) => answers.map(({ status }) => status);

  expect(statuses(await three())).toEqual([401, 401, 429]);
  expect(statuses(await three(await server.newKey()))).toEqual([200, 200, 429]);
  const [, , refused] = await three(server.key);
  expect(refused.json.message).toContain("limits.requestsPerMinute");
  expect(Number(refused.headers["retry-after"])).toBeGreaterThan(0);
  expect((await send(`${server.url}/health`)).status).toBe(200);
});

test("each message of a batch counts against the rate limit", async () => {
  const { url, key } = await serverWith({ limits: { requestsPerMinute: 4 } });
  const batch = (length) =>
    send(`${url}/mcp`, { key, body: Array.from({ length }, (_, id) => ({ jsonrpc: "2.0", id, method: "ping" })) });

  expect((await batch(3)).status).toBe(200);
  expect(await batch(2)).toMatchObject({ status: 429, json: { code: "rate_limited" } });
});
