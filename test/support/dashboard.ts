import { tia } from "./cli.ts";
import { createRepository, temporaryFolder, writeFiles } from "./repository.ts";
import { startTestServer } from "./server.ts";
import { NEW_TAX, SHOP } from "./shop.ts";

export const HOSTILE_NAME = "<script>alert(1)</script>";

const escaped = (text: string) => text.replaceAll("<", "&lt;");

/** Records a run of the checkout from reports. `failing` are the names of the cases that fail. */
export async function recordShopRun(cwd, env, { failing = [], seconds = 1, hits = 1 } = {}) {
  const cases = [
    ["tax", "works"],
    ["total", "works"],
    ["checkout", HOSTILE_NAME],
    ["sign-in", "signs in"],
  ].map(
    ([subject, name], index) =>
      `<testcase classname="test/${subject}.test.js" file="test/${subject}.test.js" name="${escaped(name)}" time="${seconds * (index + 1)}">${failing.includes(name) ? "<failure/>" : ""}</testcase>`,
  );
  const folder = temporaryFolder();
  writeFiles(folder, {
    "junit.xml": `<testsuite timestamp="${folder}">${cases.join("")}</testsuite>`,
    "lcov.info": `TN:${folder}\nSF:src/tax.js\nDA:2,1\nDA:6,0\nend_of_record\nSF:src/total.js\nDA:4,${hits}\nend_of_record\n`,
  });
  const { exitCode, stderr } = await tia(["record", `${folder}/junit.xml`, `${folder}/lcov.info`], { cwd, env });
  if (exitCode !== 0) throw new Error(stderr);
}

/** A server with a monitored shop that has a change, recorded runs and a flaky test with a hostile name. */
export async function startShopServer(runs = 3) {
  const shop = createRepository(SHOP);
  const monitor = { module: "Orders", branch: "main", platform: "local" };
  const repositories = [
    { ...monitor, name: "shop", localPath: shop.path },
    { ...monitor, name: "billing", localPath: createRepository({ "a.txt": "1" }).path },
  ];
  const rules = [{ id: "auth", name: "Sign-in", riskLevel: "high", filePatterns: ["src/auth/*"] }];
  const server = await startTestServer({
    files: {
      "monitors.conf.json": JSON.stringify({ repositories }),
      "impact-rules.conf.json": JSON.stringify({ rules }),
    },
  });
  await server.call("repo_monitor", { action: "check", name: "shop" });
  for (let run = 0; run < runs; run++) {
    await recordShopRun(shop.path, server.service.env, {
      failing: run % 4 === 1 ? [HOSTILE_NAME] : [],
      seconds: 1 + (run % 5) / 8,
      hits: run,
    });
  }
  shop.commit({
    "src/tax.js": NEW_TAX["src/tax.js"].replace("return 1", "return 2"),
    "src/auth/sign-in.js": SHOP["src/auth/sign-in.js"].replace("===", "=="),
  });
  await recordShopRun(shop.path, server.service.env, { failing: ["works"] });
  await server.call("impact_analysis", { name: "shop" });
  return { ...server, shop };
}
