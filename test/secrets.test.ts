import { execFileSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { tia } from "./support/cli.ts";
import { GIT_TOKEN, monitoring, serveRepository } from "./support/git-server.ts";
import { send } from "./support/http.ts";
import { temporaryFolder, writeFiles } from "./support/repository.ts";
import { connectOverHttp } from "./support/server.ts";
import { startServerProcess } from "./support/server-process.ts";
import { NEW_TAX, SHOP } from "./support/shop.ts";
import { createEnvironment, queryPostgres } from "./support/store.ts";

const WRONG_TOKEN = "wrong-token-77aa41";
const WEBHOOK_SECRET = "webhook-secret-90b3e2";

/** A folder for the front of PATH, whose `git` writes its arguments to `argv` there. */
function watchedGit() {
  const folder = temporaryFolder();
  const git = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  writeFiles(folder, { git: `#!/bin/sh\necho "$@" >> '${folder}/argv'\nexec '${git}' "$@"\n` });
  chmodSync(join(folder, "git"), 0o755);
  return folder;
}

async function everythingStored({ TIA_HOME, TIA_DATABASE_URL }) {
  const files = readdirSync(TIA_HOME, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const tables =
    TIA_DATABASE_URL && (await queryPostgres("SELECT schema_to_xml('public', true, false, '')", TIA_DATABASE_URL));
  return JSON.stringify(tables?.rows) + files.map((file) => readFileSync(join(file.parentPath, file.name), "latin1"));
}

test("no key or token is in a log, a result, a command line or anything stored", async () => {
  const remote = await serveRepository(SHOP);
  const locked = { ...remote.monitor, name: "locked", branch: "other", auth: { type: "token", tokenEnv: "TIA_WRONG" } };
  const { files } = monitoring({ ...remote.monitor, repoType: "backend", webhookSecretEnv: "TIA_HOOK" }, locked);
  const watcher = watchedGit();
  const env = await createEnvironment({
    files: {
      ...files,
      ".env": `TIA_SHOP_TOKEN=${GIT_TOKEN}\nTIA_WRONG=${WRONG_TOKEN}\nTIA_HOOK=${WEBHOOK_SECRET}\nTIA_LOG_LEVEL=trace`,
      // Every call becomes a job, whose request and result are stored.
      "config/server.conf.json": '{ "jobAfterSeconds": 0.001 }',
    },
  });
  const server = await startServerProcess({ ...env, PATH: watcher + delimiter + process.env.PATH });
  const { api_key: key } = await (await connectOverHttp(server.url)).call("tia_init", { agentType: "OpenCode" });
  const client = await connectOverHttp(server.url, { key });
  const results = [];
  async function call(tool, args) {
    let result = await client.call(tool, args);
    while (result.status === "running") result = await client.call("get_job", { job_id: result.job_id });
    results.push(result);
    return result;
  }

  const checked = await call("repo_monitor", { action: "check" });
  expect(checked.repositories.map(({ status }) => status)).toEqual(["ok", "error"]);
  const base_sha = remote.commit(NEW_TAX);
  expect((await call("impact_analysis", { name: "shop" })).head_sha).toBe(base_sha);
  const { upload_url, next_call } = await call("get_affected_tests", { name: "shop", base_sha });
  results.push(await send(upload_url, { method: "PUT", body: "" }));
  await call(next_call.tool, next_call.arguments);
  await call("repo_clone", { name: "shop", mode: "full" });
  await call("repo_monitor", { action: "reset", name: "shop", sinceMrId: 1 });
  await call("repo_monitor", { action: "status" });
  await call("tia_init", { agentType: "ClaudeCode" });
  results.push(
    await send(`${server.url}/webhooks/shop`, { body: {}, headers: { "X-Gitlab-Token": WEBHOOK_SECRET } }),
    await send(`${server.url}/api/tools/get_job`, { key: `${key}x`, body: {} }),
    await send(`${server.url}/nothing?key=${key}`),
    await send(`${server.url}/metrics`, { key }),
    await tia(["keys", "list", "--json"], { env }),
    await tia(["keys", "audit"], { env }),
  );
  server.child.kill();
  await server.exited;

  const places = {
    logs: server.logs.join("\n"),
    results: JSON.stringify(results),
    argv: readFileSync(join(watcher, "argv"), "utf8"),
    stored: await everythingStored(env),
  };
  expect([places.logs, places.argv, places.stored]).toEqual(
    ["repo_monitor", remote.url, base_sha].map((text) => expect.stringContaining(text)),
  );
  for (const secret of [key, GIT_TOKEN, WRONG_TOKEN, WEBHOOK_SECRET]) {
    // In Basic authentication it is in base64, at any of three alignments.
    const encoded = [0, 1, 2].map((shift) => btoa(secret.slice(shift)).slice(0, 16));
    const leaks = Object.keys(places).filter((name) =>
      [secret, ...encoded].some((form) => places[name].includes(form)),
    );
    expect(leaks).toEqual([]);
  }
  expect(places.logs).not.toContain(upload_url.split(".").at(-1));
});
