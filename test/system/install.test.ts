import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { createRepository, temporaryFolder, writeFiles } from "../support/repository.ts";
import { startServerProcess } from "../support/server-process.ts";
import { NEW_TAX, SHOP } from "../support/shop.ts";
import { createEnvironment } from "../support/store.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const run = (cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });

function packed() {
  const folder = temporaryFolder();
  // A copy, since packing builds, and other tests are using this checkout's build.
  run(ROOT, "cp", "-r", "package.json", "dist", "prisma", folder);
  run(folder, "npm", "pkg", "delete", "scripts.prepare");
  run(folder, "npm", "pack");
  return join(
    folder,
    readdirSync(folder).find((name) => name.endsWith(".tgz")),
  );
}

test.each([
  ["a tarball", packed],
  ["a git URL", () => `git+file://${ROOT}#${run(ROOT, "git", "rev-parse", "HEAD").trim()}`],
])("installed from %s outside the checkout, tia affected and tia serve work", async (_, source) => {
  const folder = temporaryFolder("installed");
  writeFiles(folder, { "package.json": "{}" });
  run(folder, "npm", "install", "--prefer-offline", "--no-audit", source());
  const bin = join(folder, "node_modules/.bin/tia");

  const mixed = createRepository({ ...SHOP, "test_a.py": "def test_a():\n    assert 1\n" });
  mixed.write({ ...NEW_TAX, "test_a.py": "def test_a():\n    assert 2\n" });
  expect(run(mixed.path, bin, "affected", "--format", "names")).toBe(
    "test/checkout.test.js\ntest/tax.test.js\ntest/total.test.js\ntest_a.py::test_a\n",
  );
  const { url } = await startServerProcess(await createEnvironment(), bin);
  expect((await fetch(`${url}/ready`)).status).toBe(200);
});
