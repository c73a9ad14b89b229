import { describe, expect, test } from "vitest";
import { tia } from "./support/cli.ts";
import { HOSTILE_NAME, recordShopRun } from "./support/dashboard.ts";
import { createRepository } from "./support/repository.ts";
import { startTestServer } from "./support/server.ts";
import { NEW_TAX, SHOP } from "./support/shop.ts";
import { createEnvironment } from "./support/store.ts";

async function onServer() {
  const { url, key } = await startTestServer();
  return { ...(await createEnvironment()), TIA_URL: url, TIA_API_KEY: key };
}

describe.each([
  ["on its own", createEnvironment],
  ["with a server", onServer],
])("tia report, %s", async (_, environment) => {
  const env = await environment();
  const shop = createRepository(SHOP);
  shop.git("remote", "add", "origin", "https://git.example.com/shop.git");
  await recordShopRun(shop.path, env);
  await recordShopRun(shop.path, env, { failing: [HOSTILE_NAME] });
  shop.git("checkout", "--quiet", "-b", "work");
  shop.commit({ "src/tax.js": NEW_TAX["src/tax.js"].replace("return 1", "return 2") });
  const report = (...flags) => tia(["report", ...flags], { cwd: shop.path, env });

  test("a coverage threshold fails while nothing is measured", async () => {
    expect(await report("--min-coverage", "1")).toMatchObject({
      exitCode: 1,
      stderr: "Changed lines need 1% coverage, and none was measured.\n",
    });
  });

  test("it has the risk, the tests, the coverage of changed lines and the flaky tests", async () => {
    await recordShopRun(shop.path, env);
    expect(await report("--max-risk", "18", "--min-coverage", "50")).toEqual({
      exitCode: 0,
      stderr: "",
      stdout: `<!-- tia-report -->
## Test impact: low risk, 18 of 100

1 file changed since \`${shop.git("rev-parse", "--short=7", "main")}\`. The score is 10 for files, 8 for modules and 0 for low confidence.

### Selected tests

3 of 4 test files.

| Test | Risk | Confidence | Why |
| --- | --- | --- | --- |
| \`test/tax.test.js\` | high | 95 | \`tax (src/tax.js) changed → the test refers to it\` |
| \`test/total.test.js\` | medium | 85 | \`tax (src/tax.js) changed → total (src/total.js) → the test\` |
| \`test/checkout.test.js\` | medium | 80 | \`tax (src/tax.js) changed → total (src/total.js) → checkout (src/checkout.js) → the test\` |

### No test reaches

| File | Declaration |
| --- | --- |
| \`src/tax.js:5\` | \`unused\` |

### Coverage of changed lines

50%: 1 of 2 executable lines.

| File | Covered | Lines not covered |
| --- | --- | --- |
| \`src/tax.js\` | 50% | \`6\` |

### Flaky tests

| Selected, and known to be flaky |
| --- |
| \`test/checkout.test.js::${HOSTILE_NAME}\` |
`,
    });
  });

  test("a crossed threshold exits with 1, and a bad one with 2", async () => {
    expect(await report("--max-risk", "17", "--min-coverage", "50.5")).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining("**The risk score of 18 is over the limit of 17.**"),
      stderr:
        "The risk score of 18 is over the limit of 17.\n50% of the changed lines is covered, under the limit of 50.5%.\n",
    });
    expect(await report("--max-risk", "high")).toMatchObject({ exitCode: 2, stdout: "" });
  });
});

test("a file's name stays text in the Markdown, and a large change fits in one comment", async () => {
  const shop = createRepository(SHOP);
  const many = Array.from({ length: 300 }, (_, index) => [`${"long/".repeat(50)}${index}.yaml`, "1"]);
  shop.write({ "`a``|@all\n# <b>.yaml": "1", ...Object.fromEntries(many) });
  const { stdout } = await tia(["report"], { cwd: shop.path });
  expect(stdout).toContain("| ``` `a``¦@all # <b>.yaml ``` | `no analyser reads it");
  expect(stdout).toContain("And 281 more.");
  expect(stdout.length).toBeLessThan(65_536);
});
