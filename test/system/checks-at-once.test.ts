import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { TIA_BIN } from "../support/cli.ts";
import { monitoring, serveRepository } from "../support/git-server.ts";
import { localTools } from "../support/server.ts";
import { createPostgresDatabase } from "../support/store.ts";

test.each(["SQLite", "PostgreSQL"])(
  "on %s, a check that is killed loses nothing, and eight processes then report each commit once",
  async (database) => {
    const shop = await serveRepository({ a: "" });
    const options = monitoring(shop.monitor);
    if (database === "PostgreSQL") options.env.TIA_DATABASE_URL = await createPostgresDatabase();
    const { call, service } = await localTools(options);
    await call("repo_monitor", { action: "check" });
    const made = [shop.commit(), shop.commit()];
    const args = [TIA_BIN, "call", "repo_monitor", '{"action":"check"}'];
    const env = { ...process.env, ...service.env };

    const doomed = spawn(process.execPath, args, { env });
    shop.server.fault = (request) => {
      doomed.kill("SIGKILL");
      request.destroy();
    };
    await once(doomed, "exit");
    shop.server.fault = undefined;
    const mirrors = join(service.settings.home, "mirrors");
    expect(readdirSync(join(mirrors, readdirSync(mirrors)[0]))).toEqual(["mirror.git", "mirror.git.lock"]);

    const outputs = await Promise.all(
      Array.from({ length: 8 }, () => promisify(execFile)(process.execPath, args, { env })),
    );
    expect(outputs.flatMap(({ stdout }) => JSON.parse(stdout).new_commits.map(({ sha }) => sha))).toEqual(
      made.toReversed(),
    );
  },
);
