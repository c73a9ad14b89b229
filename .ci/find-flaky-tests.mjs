// Reruns this project's tests under a path through `tia stdio`, as an agent would, and prints the result.
// usage: node .ci/find-flaky-tests.mjs TEST_PATH
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const client = new Client({ name: "flaky-check", version: "1" });
await client.connect(
  new StdioClientTransport({ command: process.execPath, args: ["dist/tia.cjs", "stdio"], env: process.env }),
);
const call = async (name, args) => (await client.callTool({ name, arguments: args })).structuredContent;

let result = await call("detect_flaky_tests", { repo_path: ".", test_path: process.argv[2], runs: 3 });
while (result.status === "running") {
  await sleep(2000);
  result = await call("get_job", { job_id: result.job_id });
}
await client.close();
console.log(JSON.stringify(result, null, 2));
process.exitCode = result.status === "ok" && result.flaky_test_count === 0 ? 0 : 1;
