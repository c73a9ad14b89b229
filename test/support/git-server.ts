import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { runStep } from "../../apps/core/steps/run.ts";
import { createRepository, type Files, temporaryFolder } from "./repository.ts";
import { atEnd } from "./store.ts";

export const GIT_TOKEN = "forge-token-5d1c9e";

/** An HTTP server on loopback, until the test file ends. Gives its origin. */
export async function listenOnLoopback(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  atEnd(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

async function runBackend(root: string, request, response) {
  const { pathname, search } = new URL(request.url, "http://localhost");
  const env = {
    ...process.env,
    GIT_PROJECT_ROOT: root,
    GIT_HTTP_EXPORT_ALL: "1",
    PATH_INFO: pathname.replace(/\.git\//, "/"),
    QUERY_STRING: search.slice(1),
    REQUEST_METHOD: request.method,
    CONTENT_TYPE: request.headers["content-type"],
    HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
    HTTP_GIT_PROTOCOL: request.headers["git-protocol"],
  };
  const backend = spawn("git", ["http-backend"], { env, stdio: ["pipe", "pipe", "ignore"] });
  request.pipe(backend.stdin.on("error", () => {}));
  const output = await buffer(backend.stdout);
  const end = output.indexOf("\r\n\r\n");
  const lines = output.subarray(0, end).toString().split("\r\n");
  const { Status = "200", ...headers } = Object.fromEntries(lines.map((line) => line.split(": ")));
  response.writeHead(Number.parseInt(Status, 10), headers).end(output.subarray(end + 4));
}

/** A repository that is served at `url` to whoever has `GIT_TOKEN`. What is committed in it is at once on the remote. */
export async function serveRepository(files?: Files, path = "team/shop") {
  const root = temporaryFolder("forge");
  const repository = createRepository(files, join(root, path));
  const server = {
    /** Replaces the git server, to make it fail. */
    fault: undefined as RequestListener | undefined,
    /** Of each request that had the token: the client's name, and the path. */
    requests: [] as string[],
  };
  const origin = await listenOnLoopback((request, response) => {
    if (server.fault) return server.fault(request, response);
    const login = Buffer.from(request.headers.authorization?.replace("Basic ", "") ?? "", "base64").toString();
    if (!login.endsWith(`:${GIT_TOKEN}`))
      return response.writeHead(401, { "WWW-Authenticate": 'Basic realm="git"' }).end();
    server.requests.push(`${request.headers["user-agent"]} ${request.url}`);
    return runBackend(root, request, response);
  });
  const url = `${origin}/${path}.git`;
  const monitor = { name: "shop", platform: "generic", url, auth: { type: "token", tokenEnv: "TIA_SHOP_TOKEN" } };
  return { ...repository, url, server, monitor };
}

/** The options of a service that monitors these repositories, and has the git server's token. */
export const monitoring = (...repositories: object[]) => ({
  files: { "monitors.conf.json": JSON.stringify({ repositories }) },
  env: { TIA_SHOP_TOKEN: GIT_TOKEN },
});

/** Changes the first repository's entry in a running service, as an edit of the file would. */
export function reconfigure({ settings }, change: object) {
  const path = join(settings.configDir, "monitors.conf.json");
  const config = JSON.parse(readFileSync(path, "utf8"));
  Object.assign(config.repositories[0], change);
  writeFileSync(path, JSON.stringify(config));
}

/** Runs a result's instructions as an agent would, from `cwd`. Gives what each printed. */
export async function carryOut({ instructions }, cwd: string, env = {}) {
  const outputs: string[] = [];
  for (const step of instructions) {
    const options = { env: { ...process.env, GIT_TERMINAL_PROMPT: "0", ...env } };
    outputs.push((await runStep({ cwd, ...step }, options)).output);
  }
  return outputs;
}
