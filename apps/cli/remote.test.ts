import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { z } from "zod";
import { createRepository, temporaryFolder, writeFiles } from "../../test/support/repository.ts";
import { startTestServer } from "../../test/support/server.ts";
import { atEnd } from "../../test/support/store.ts";
import { keepKey } from "../core/onboarding/kept-keys.ts";
import { isUnavailable, keyFor, withRemote } from "./remote.ts";
import { chosenServer } from "./server-choice.ts";

const terminal = (env = {}) => ({ env: { TIA_HOME: temporaryFolder(), ...env }, interactive: false });
const STATUS = ["repo_monitor", { action: "status" }];
const failureOf = (url, env = {}) =>
  withRemote(url, terminal(env), (remote) => remote.call(...STATUS)).then(
    () => "none",
    (error) => `${error.code}${isUnavailable(error) ? ", can go on" : ""}`,
  );

async function startStub(handle) {
  const stub = createServer(handle).listen(0, "127.0.0.1");
  await once(stub, "listening");
  atEnd(() => stub.close().closeAllConnections());
  return `http://127.0.0.1:${stub.address().port}`;
}

test("a server's address has one spelling, and holds no password", () => {
  expect(chosenServer({}, {})).toBeUndefined();
  expect(chosenServer({ server: "HTTPS://Tia.example:443/x/mcp/" }, { TIA_URL: "http://b" })).toBe(
    "https://tia.example/x",
  );
  expect(chosenServer({}, { TIA_URL: "http://mcp/" })).toBe("http://mcp");
  for (const server of ["tia.example", "localhost:3100", "https://me:secret@tia.example"]) {
    expect(() => chosenServer({ server }, {})).toThrow(/^The server's URL must look like/);
  }
});

test("a kept key is for its own server only, and TIA_API_KEY comes first", () => {
  const { env } = terminal();
  keepKey(env.TIA_HOME, "https://a.example", "kept");

  expect(["https://a.example", "http://a.example", "https://a.example/b"].map((url) => keyFor(url, env))).toEqual([
    "kept",
    undefined,
    undefined,
  ]);
  expect(keyFor("https://a.example", { ...env, TIA_API_KEY: "given\n" })).toBe("given");
});

test("it waits for a job, joins all pages, and uploads to the chosen server", async () => {
  const files = Object.fromEntries(Array.from({ length: 150 }, (_, index) => [`src/case-${index}.test.js`, ""]));
  const repository = createRepository({ "package.json": '{"scripts": {"test": "node --test"}}' });
  const from = repository.git("rev-parse", "HEAD");
  repository.commit(files);
  const monitors = { repositories: [{ name: "shop", platform: "local", localPath: repository.path }] };
  const server = await startTestServer({
    files: {
      "monitors.conf.json": JSON.stringify(monitors),
      "config/server.conf.json": '{"jobAfterSeconds": 0.001, "publicUrl": "https://tia.example"}',
    },
  });
  const folder = temporaryFolder();
  writeFiles(folder, { diff: repository.git("diff", from) });

  await withRemote(server.url, terminal({ TIA_API_KEY: server.key }), async (remote) => {
    const whole = await remote.call("impact_analysis", { name: "shop", from });
    expect([whole.affected_tests.length, whole.next_cursor]).toEqual([150, undefined]);
    expect((await remote.call("impact_analysis", { name: "shop", from, limit: 2 })).next_cursor).toBe("2");
    await expect(remote.ask("impact_analysis", { name: "x" }, z.object({}))).rejects.toThrow("not monitored");

    const signed = z.object({ upload_url: z.string().startsWith("https://tia.example/") });
    const { upload_url } = await remote.ask("impact_analysis", { name: "shop", base_sha: from }, signed);
    await remote.upload(upload_url, join(folder, "diff"));
    await expect(remote.upload(upload_url, new Uint8Array(1))).rejects.toMatchObject({ code: "upload_used" });
  });
});

test("no key and a server that is down let a command go on, and a wrong key does not", async () => {
  const server = await startTestServer();

  expect(await failureOf(server.url)).toBe("api_key_required, can go on");
  expect(await failureOf(server.url, { TIA_API_KEY: "tia_wrong" })).toBe("invalid_api_key");
  expect(await failureOf(server.url, { TIA_API_KEY: "two\nlines" })).toBe("invalid_api_key");
  await server.close(0);
  expect(await failureOf(server.url)).toBe("server_unreachable, can go on");
});

test("a proxy's error, a redirect and another site's page each get their own error", async () => {
  const answers = {
    down: [502],
    moved: [307, { location: "/down/mcp" }],
    page: [200, { "content-type": "text/html" }],
  };
  const url = await startStub((request, response) =>
    response.writeHead(...answers[request.url.split("/")[1]]).end("<p>"),
  );

  expect(await Promise.all(Object.keys(answers).map((path) => failureOf(`${url}/${path}`)))).toEqual([
    "server_unreachable, can go on",
    "server_refused",
    "unexpected_answer",
  ]);
});

test("a server that dies during a call is down at once", async () => {
  const url = await startStub(async (request, response) => {
    const { id, method, params } = request.method === "POST" ? await json(request) : {};
    if (id === undefined) return response.writeHead(method ? 202 : 405).end();
    response.writeHead(200, { "content-type": "text/event-stream" });
    if (method !== "initialize") return response.write(": working\n\n", () => setTimeout(() => response.destroy(), 50));
    const result = { ...params, serverInfo: params.clientInfo };
    response.end(`data: ${JSON.stringify({ jsonrpc: "2.0", id, result })}\n\n`);
  });

  expect(await failureOf(url)).toBe("server_unreachable, can go on");
}, 30_000);
