import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test, vi } from "vitest";
import { openQueue } from "../../apps/core/jobs/queue.ts";
import { tia } from "../support/cli.ts";
import { monitoring, serveRepository } from "../support/git-server.ts";
import { send } from "../support/http.ts";
import { startRelay } from "../support/relay.ts";
import { temporaryFolder, writeFiles } from "../support/repository.ts";
import { startServerProcess } from "../support/server-process.ts";
import { NEW_TAX, SHOP } from "../support/shop.ts";
import { atEnd, createEnvironment, createPostgresDatabase, createService } from "../support/store.ts";

const run = promisify(execFile);

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** nginx with the shipped config, but for its addresses and its certificate. */
async function startProxy(port, upstreams) {
  const folder = temporaryFolder("nginx");
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout privkey.pem -out fullchain.pem";
  const name = ["-subj", "/CN=tia", "-addext", "subjectAltName=IP:127.0.0.1"];
  execFileSync("openssl", [...request.split(" "), ...name], { cwd: folder, stdio: "ignore" });
  const site = readFileSync("deploy/nginx.conf", "utf8")
    .replace("server 127.0.0.1:3100;", upstreams.map((url) => `server ${new URL(url).host};`).join(" "))
    .replace("listen 443", `listen 127.0.0.1:${port}`)
    .replaceAll("/etc/ssl/tia", folder);
  const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path ${name};`);
  writeFiles(folder, {
    "nginx.conf": `daemon off; pid pid; events {} http { access_log log; ${paths.join(" ")}\n${site} }`,
  });
  const nginx = spawn("nginx", ["-p", folder, "-c", "nginx.conf", "-e", "log"], { stdio: "inherit" });
  atEnd(() => nginx.kill() && once(nginx, "exit"));
  const env = { ...process.env, CURL_CA_BUNDLE: join(folder, "fullchain.pem") };
  await vi.waitFor(() => run("curl", ["-fsS", `https://127.0.0.1:${port}/ready`], { env }), 10_000);
  return { env, log: () => readFileSync(join(folder, "log"), "utf8") };
}

const remote = await serveRepository(SHOP);
const slowRemote = await startRelay(remote.url);
const port = await freePort();
const publicUrl = `https://127.0.0.1:${port}`;
const config = { publicUrl, trustedProxies: ["127.0.0.1"], allowedIps: ["127.0.0.2"], jobAfterSeconds: 8 };
const shared = monitoring(remote.monitor, { ...remote.monitor, name: "slow", url: slowRemote.url });
shared.files["config/server.conf.json"] = JSON.stringify(config);
shared.env.TIA_DATABASE_URL = await createPostgresDatabase();
const environments = [await createEnvironment(shared), await createEnvironment(shared)];
const replicas = await Promise.all(environments.map((env) => startServerProcess(env)));
const proxy = await startProxy(
  port,
  replicas.map(({ url }) => url),
);

async function throughProxy(tool, args, ...options) {
  const url = `${publicUrl}/api/tools/${tool}`;
  return JSON.parse((await run("curl", ["-sS", "-d", JSON.stringify(args), ...options, url], proxy)).stdout);
}
const newKey = async () => (await throughProxy("tia_init", { agentType: "CodeX" }, "--interface", "127.0.0.2")).api_key;
const key = await newKey();
const call = (tool, args) => throughProxy(tool, args, "-H", `X-API-Key: ${key}`);
const callOn = async ({ url }, tool, body) => (await send(`${url}/api/tools/${tool}`, { key, body })).json;

test("the allowlist sees the caller behind the proxy, and a key and its revocation hold on both replicas", async () => {
  expect((await throughProxy("tia_init", {}, "-H", "X-Forwarded-For: 127.0.0.2")).code).toBe("address_not_allowed");

  const key = await newKey();
  const statuses = () => Promise.all(replicas.map(async ({ url }) => (await send(`${url}/metrics`, { key })).status));
  expect(await statuses()).toEqual([200, 200]);
  const env = environments[0];
  await tia(["keys", "revoke", JSON.parse((await tia(["keys", "list", "--json"], { env })).stdout).at(-1).id], { env });
  expect(await statuses()).toEqual([401, 401]);
});

test("checks on both replicas at once report each commit once", async () => {
  const check = () => call("repo_monitor", { action: "check", name: "shop" });
  await check();
  const [pushed, reported] = [[], []];
  for (let round = 0; round < 4; round++) {
    pushed.push(remote.commit({}, `First of ${round}`), remote.commit({}, `Second of ${round}`));
    const results = await Promise.all([check(), check(), check(), check()]);
    reported.push(...results.flatMap(({ new_commits }) => new_commits.map(({ sha }) => sha)));
  }

  expect(reported.sort()).toEqual(pushed.sort());
  for (const { logs } of replicas) expect(logs.join()).toContain('"tool":"repo_monitor"');
});

test("a diff that is uploaded through the proxy is analysed on either replica, and its URL is not logged", async () => {
  const request = { name: "shop", repo_path: remote.path, base_sha: remote.git("rev-parse", "HEAD") };
  remote.write(NEW_TAX);
  const { instructions, next_call } = await call("impact_analysis", {
    ...request,
    client_temp_dir: temporaryFolder(),
  });
  for (const { argv, cwd, env } of instructions)
    await run(argv[0], argv.slice(1), { cwd, env: { ...proxy.env, ...env } });

  for (const replica of replicas) {
    const { changed_files } = await callOn(replica, next_call.tool, next_call.arguments);
    expect(changed_files).toMatchObject(["src/tax.js"]);
  }
  expect(proxy.log()).toContain("/api/tools/impact_analysis");
  expect(proxy.log()).not.toContain("/uploads/");
});

test("a job whose replica is killed finishes on the other", async () => {
  const release = slowRemote.hold();
  const { status, job_id } = await callOn(replicas[0], "repo_monitor", { action: "check", name: "slow" });
  expect(status).toBe("running");
  replicas[0].child.kill("SIGKILL");
  await replicas[0].exited;
  release();

  const head = remote.git("rev-parse", "HEAD");
  await expect
    .poll(() => call("get_job", { job_id }), { timeout: 90_000 })
    .toMatchObject({ status: "ok", watermark: { base: head, seen: head } });
  expect(replicas[1].logs.join()).toContain("Resuming a job");
});

test("a tick that every replica submits is given to one", async () => {
  const env = { TIA_DATABASE_URL: await createPostgresDatabase() };
  const taken = [];
  const open = async () => openQueue(await createService({ env }), ({ at }) => taken.push(at));
  const queues = await Promise.all([open(), open()]);
  for (const queue of queues) atEnd(queue.close);
  const submit = (at) => Promise.all(queues.map((queue) => queue.submit({ kind: "schedule", name: "fetch", at })));

  await submit(1);
  await vi.waitUntil(() => taken.includes(1), 20_000);
  await submit(1);
  await submit(2);
  await vi.waitUntil(() => taken.includes(2), 20_000);
  expect(taken).toEqual([1, 2]);
});
