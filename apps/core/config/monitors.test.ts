import { homedir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { temporaryFolder, writeFiles } from "../../../test/support/repository.ts";
import { monitorsReader } from "./monitors.ts";

const folder = temporaryFolder();
function read(config: unknown) {
  writeFiles(folder, { "monitors.conf.json": typeof config === "string" ? config : JSON.stringify(config, null, 2) });
  return monitorsReader(folder)();
}
const orders = { name: "orders", platform: "github", url: "https://example.com/team/orders.git" };

test("a file as users save it gives absolute paths and defaults", () => {
  const text = `\uFEFF{\r\n// Ours\r\n"baseDir": "~/work", "repositories": [
    { "name": "shop", "platform": "Local", "repoType": "FRONTEND", "localPath": "..\\\\shop" },
    { "name": "orders", "platform": "gitea", "url": "https://me@example.com/team/orders.git", "branch": "release/2" },
  ]}`;
  expect(read(text)).toMatchObject({
    baseDir: join(homedir(), "work"),
    repositories: [
      { platform: "local", repoType: "frontend", url: join(folder, "../shop"), branch: "main", auth: { type: "none" } },
      { url: orders.url, branch: "release/2" },
    ],
  });
});

test.each([
  ...["../up", "a/b", "a\\b", "-x", ".git", "..", "shop.mrs", "dot.", ""].map((name) => [
    { name },
    "name: use letters",
  ]),
  ...["--force", "a..b", "a b", "x*", "a:b", "HEAD", "", "a/.b", "x.lock"].map((branch) => [
    { branch },
    "branch: write the name",
  ]),
  ...["--upload-pack=x", "ext::sh -c x", "ftp://example.com/a", "https://"].map((url) => [
    { url },
    "url: write a git URL",
  ]),
  [{ url: "https://me:hunter2@example.com/a.git" }, "url: remove the password"],
  [{ url: undefined }, "url: missing"],
  [{ platform: "local" }, "localPath: missing"],
  [{ auth: { type: "token" } }, "auth.tokenEnv: missing"],
  [{ auth: { type: "token", tokenEnv: "AWS_SECRET_ACCESS_KEY" } }, "auth.tokenEnv: write the name"],
  [{ auth: { type: "none", tokenEnv: "TIA_X" } }, 'auth.type: write "token"'],
  [{ auth: { type: "ssh" } }, "url: for ssh"],
  [{ schedule: "every hour" }, "schedule: write a cron pattern"],
  [{ genericConfig: { mrApiTemplate: "/pulls" } }, "genericConfig.apiBase: missing"],
  [{ genericConfig: { mrApiTemplate: "https://example.com/{projectId}" } }, "genericConfig.projectId: missing"],
  [{ genericConfig: { mrApiTemplate: "https://example.com/{project}" } }, "genericConfig.mrApiTemplate: use only"],
])("%j is refused with %s", (change, message) => {
  const reading = () => read({ repositories: [{ ...orders, ...change }] });
  expect(reading).toThrow(/monitors\.conf\.json, line \d+: repositories\[0\]/);
  expect(reading).toThrow(message);
  expect(reading).not.toThrow("hunter2");
});

test("two names that would share a folder are refused", () => {
  expect(() => read({ repositories: [orders, { ...orders, name: "Orders" }] })).toThrow(
    "repositories[1].name: used twice",
  );
});

test("any value in any field gives a config or an error that names the file", () => {
  const key = fc.constantFrom(
    "name",
    "branch",
    "url",
    "localPath",
    "apiBase",
    "schedule",
    "auth",
    "genericConfig",
    "platform",
  );
  const value = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.webUrl(),
    fc.string({ unit: "binary" }),
    fc.stringMatching(/^[\d*/, -]+$/),
  );
  const property = fc.property(fc.dictionary(key, value, { maxKeys: 2 }), (change) => {
    try {
      expect(read({ repositories: [{ ...orders, ...change }] }).repositories).toHaveLength(1);
    } catch (error) {
      expect(error).toMatchObject({ code: "invalid_config", message: expect.stringContaining("monitors.conf.json") });
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
