import { createHmac } from "node:crypto";
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { monitorSchedules } from "../../apps/core/monitoring/refresh.ts";
import { GIT_TOKEN, listenOnLoopback, monitoring, reconfigure, serveRepository } from "../support/git-server.ts";
import { createRepository, temporaryFolder, writeFiles } from "../support/repository.ts";
import { localTools, startTestServer } from "../support/server.ts";

afterEach(() => vi.unstubAllEnvs());

const shas = ({ new_commits }) => new_commits.map(({ sha }) => sha);
const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));

/** A private repository that has been checked once. */
async function mirrored(settings = {}) {
  const shop = await serveRepository({ "a.js": "export const a = 1;" });
  const { call, service } = await localTools(monitoring({ ...shop.monitor, ...settings }));
  const check = () => call("repo_monitor", { action: "check" });
  expect((await check()).status).toBe("ok");
  const mirrors = join(service.settings.home, "mirrors");
  return { shop, call, service, check, mirror: join(mirrors, readdirSync(mirrors)[0], "mirror.git") };
}

/** A program that comes first on the PATH. */
function installProgram(name: string, script: string) {
  const folder = temporaryFolder("bin");
  writeFileSync(join(folder, name), `#!/bin/sh\nPATH='${process.env.PATH}'\n${script}\n`, { mode: 0o755 });
  vi.stubEnv("PATH", folder + delimiter + process.env.PATH);
}

function spoilPacks(mirror: string) {
  for (const pack of filesIn(mirror).filter((path) => path.endsWith(".pack"))) {
    chmodSync(pack, 0o600);
    const bytes = readFileSync(pack);
    writeFileSync(pack, bytes.fill(0x55, 12, bytes.length - 20));
  }
}

test("a mirror is repaired whatever is wrong with it, and a repository around TIA_HOME is left alone", async () => {
  const { shop, call, service, check, mirror } = await mirrored();
  const around = createRepository(undefined, service.settings.configDir);
  const damages = [
    () => rmSync(mirror, { recursive: true }),
    () => rmSync(join(mirror, "HEAD")),
    () => writeFiles(mirror, { "refs/heads/main": "nonsense" }),
    () => writeFiles(mirror, { "refs/heads/main.lock": "" }),
    () => writeFiles(mirror, { config: "[[[" }),
    () => spoilPacks(mirror),
  ];
  for (const [index, damage] of damages.entries()) {
    damage();
    const sha = shop.commit({ "a.js": `export const a = ${index + 2};` });
    expect(await check(), String(damage)).toMatchObject({ new_commits: [{ sha }] });
  }
  spoilPacks(mirror);
  expect((await call("impact_analysis", { name: "shop" })).changed_files).toEqual(["a.js"]);
  expect([around.git("for-each-ref"), readdirSync(join(mirror, ".."))]).toEqual(["", ["mirror.git"]]);
});

test("a watermark that a force push and a lost mirror have taken away asks for a reset", async () => {
  const { shop, call, check, mirror } = await mirrored();
  shop.git("commit", "--amend", "--message", "Rewritten");
  shop.git("reflog", "expire", "--expire=now", "--all");
  shop.git("gc", "--prune=now");
  expect((await call("impact_analysis", { name: "shop" })).changed_files).toEqual([]);
  rmSync(mirror, { recursive: true });
  expect([(await check()).code, (await call("impact_analysis", { name: "shop" })).code]).toEqual([
    "unknown_base",
    "unknown_base",
  ]);
  const { snapshot } = await call("repo_monitor", { action: "reset" });
  expect((await check()).status).toBe("ok");
  expect((await call("repo_monitor", { action: "reset", snapshot: snapshot.id })).code).toBe("unknown_base");
});

test("a remote that fails or hangs is an error, never a stale answer, and loses no commit", async () => {
  const { shop, call, service, check } = await mirrored();
  const sha = shop.commit();
  const answering = (status: number) => (_, response) => response.writeHead(status).end();
  for (const [fault, code] of [
    [answering(503), "remote_unreachable"],
    [answering(404), "remote_unreachable"],
    [answering(403), "remote_denied"],
  ]) {
    shop.server.fault = fault;
    expect(await call("impact_analysis", { name: "shop" })).toMatchObject({
      code,
      message: expect.stringContaining(shop.url),
    });
  }
  shop.server.fault = () => {};
  reconfigure(service, { silenceSeconds: 0.3 });
  expect(await check()).toMatchObject({ code: "remote_unreachable", message: expect.stringContaining("too slow") });
  reconfigure(service, { silenceSeconds: 30 });
  shop.server.fault = undefined;
  expect(shas(await check())).toEqual([sha]);
});

test("a token that is missing or wrong is named as the cause", async () => {
  const shop = await serveRepository({ a: "" });
  const named = (name: string) => ({ ...shop.monitor, name, auth: { type: "token", tokenEnv: `TIA_${name}` } });
  const { files, env } = monitoring(shop.monitor, named("UNSET"), named("WRONG"), named("BROKEN"));
  const { call } = await localTools({ files, env: { ...env, TIA_WRONG: "not-the-token", TIA_BROKEN: "two\nlines" } });
  expect((await call("repo_monitor", { action: "check" })).repositories).toMatchObject([
    { status: "ok" },
    { code: "invalid_config", message: expect.stringContaining("TIA_UNSET is not set") },
    { code: "remote_denied" },
    { code: "invalid_config", message: expect.not.stringContaining("lines") },
  ]);
});

test("the token is in no argument, file, log or credential store, and follows no redirect", async () => {
  const kept = temporaryFolder();
  installProgram("git", `echo "$@" >> '${kept}/arguments'; exec git "$@"`);
  writeFiles(kept, { config: `[credential]\nhelper = store --file '${kept}/credentials'` });
  vi.stubEnv("GIT_CONFIG_GLOBAL", join(kept, "config"));
  const { shop, call, service, check } = await mirrored();
  shop.commit();
  const results = [await check(), await call("repo_clone", { mode: "full", name: "shop" })];

  const received = [];
  const elsewhere = await listenOnLoopback((request, response) => {
    received.push(request.headers.authorization);
    response.writeHead(401, { "WWW-Authenticate": 'Basic realm="git"' }).end();
  });
  shop.server.fault = (request, response) => response.writeHead(302, { Location: elsewhere + request.url }).end();
  results.push(await check());
  expect([results.map(({ status }) => status), new Set(received)]).toEqual([
    ["ok", "ok", "error"],
    new Set([undefined]),
  ]);

  const stored = [...filesIn(kept), ...filesIn(service.settings.configDir)].map((path) => readFileSync(path, "latin1"));
  const everything = [...stored, ...service.logs, JSON.stringify(results)].join();
  expect(everything).toContain("fetch --quiet --prune");
  expect([everything.includes(GIT_TOKEN), everything.includes(btoa(`x-access-token:${GIT_TOKEN}`))]).toEqual([
    false,
    false,
  ]);
});

test("ssh gets the configured key, and one that hangs is ended at the time limit", async () => {
  const shop = createRepository({ a: "" });
  const folder = temporaryFolder("my keys");
  // Stands in for the network: it runs the remote's command here.
  installProgram(
    "ssh",
    `[ -e '${folder}/hang' ] && exec sleep 30; printf '%s\\n' "$@" > '${folder}/arguments'; for last; do :; done; exec sh -c "$last"`,
  );
  const auth = { type: "ssh", keyPath: join(folder, "deploy key") };
  const { call, service } = await localTools(
    monitoring({ name: "shop", platform: "generic", url: `git@localhost:${shop.path}`, auth }),
  );
  expect((await call("repo_monitor", { action: "check" })).watermark.base).toBe(shop.git("rev-parse", "HEAD"));
  expect(readFileSync(join(folder, "arguments"), "utf8")).toContain(
    `ServerAliveInterval=30\n-o\nIdentitiesOnly=yes\n-i\n${auth.keyPath}\n`,
  );
  writeFiles(folder, { hang: "" });
  reconfigure(service, { fetchSeconds: 0.3 });
  expect((await call("repo_monitor", { action: "check" })).message).toContain("time limit of 0.3 s");
});

test("a schedule fetches and indexes, and leaves the commits for a check", async () => {
  const { shop, call, service, check } = await mirrored({ schedule: "*/15 * * * *" });
  const sha = shop.commit({ "a.js": "export const a = 2;" });
  const schedules = monitorSchedules(service);
  expect(schedules).toMatchObject([{ name: "fetch shop", cron: "*/15 * * * *" }]);
  await schedules[0].run(service, new AbortController().signal);

  shop.server.requests.length = 0;
  expect((await call("impact_analysis", { name: "shop", to: sha })).changed_files).toEqual(["a.js"]);
  expect(shop.server.requests).toEqual([]);
  expect(shas(await check())).toEqual([sha]);
});

test("a webhook fetches only if it proves a secret that is set", async () => {
  const shop = await serveRepository({ a: "" });
  const hooked = (name: string, webhookSecretEnv?: string) => ({ ...shop.monitor, name, webhookSecretEnv });
  const { files, env } = monitoring(hooked("shop", "TIA_HOOK"), hooked("plain"), hooked("empty", "TIA_EMPTY"));
  const { url, call } = await startTestServer({ files, env: { ...env, TIA_HOOK: "shared secret", TIA_EMPTY: "" } });
  const body = '{ "ref": "refs/heads/main" }';
  const signed = (secret: string, text = body) => createHmac("sha256", secret).update(text).digest("hex");
  const post = async (name: string, headers: object) =>
    (
      await fetch(`${url}/webhooks/${name}`, {
        method: "POST",
        body,
        headers: { "Content-Type": "application/json", ...headers },
      })
    ).status;

  for (const [name, headers] of [
    ["shop", {}],
    ["shop", { "X-Gitlab-Token": "guess" }],
    ["shop", { "X-Hub-Signature-256": `sha256=${signed("shared secret", "another body")}` }],
    ["plain", { "X-Gitlab-Token": "" }],
    ["empty", { "X-Gitea-Signature": signed("") }],
    ["unknown", { "X-Gitlab-Token": "shared secret" }],
  ]) {
    expect(await post(name, headers)).toBe(403);
  }
  expect(shop.server.requests).toEqual([]);

  await call("repo_monitor", { action: "check", name: "shop" });
  const sha = shop.commit();
  for (const headers of [
    { "X-Hub-Signature-256": `sha256=${signed("shared secret")}` },
    { "X-Gitea-Signature": signed("shared secret") },
    { "X-Gitlab-Token": "shared secret" },
  ]) {
    expect(await post("shop", headers)).toBe(202);
  }
  const lastFetch = async () => (await call("repo_monitor", { action: "status", name: "shop" })).last_fetch;
  await expect.poll(lastFetch, { timeout: 20_000, interval: 200 }).toMatchObject({ outcome: "ok" });
  expect(shas(await call("repo_monitor", { action: "check", name: "shop" }))).toEqual([sha]);
});
