import { accessSync, constants } from "node:fs";
import { homeFolder, locate } from "../../core/config/locations.ts";
import { messageOf } from "../../core/errors.ts";
import { git } from "../../core/git/git.ts";
import { VERSION } from "../../core/installation.ts";
import { withLocal } from "../local.ts";
import type { Terminal } from "../terminal.ts";
import type { Report } from "./report.ts";

export async function checkInstallation(project: string, report: Report, terminal: Terminal): Promise<void> {
  await report.check("Programs", async () => {
    return `tia ${VERSION}, Node ${process.versions.node}, ${await git(project, ["--version"])}.`;
  });
  await report.check("Data folder", () => {
    const { home } = locate(terminal.env);
    try {
      accessSync(homeFolder(home), constants.W_OK);
    } catch (error) {
      throw new Error(`cannot write to ${home}: ${messageOf(error)}. Set TIA_HOME to a folder of your own.`);
    }
    return home;
  });
  await report.check("Settings", () =>
    withLocal(terminal, async ({ context }) => {
      report.ok("Settings", `read from ${context.settings.configDir}.`);
      await report.check("Database", async () => {
        await context.store();
        return `${context.settings.databaseUrl ? "PostgreSQL" : "SQLite"} is up to date.`;
      });
      return undefined;
    }),
  );
}
