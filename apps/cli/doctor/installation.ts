import { accessSync, constants, existsSync } from "node:fs";
import { join } from "node:path";
import { homeFolder, locate, readOptional, SERVER_CONFIG_FILE } from "../../core/config/locations.ts";
import { MONITORS_FILE, monitorsReader } from "../../core/config/monitors.ts";
import { serverConfigReader } from "../../core/config/server-config.ts";
import type { Settings } from "../../core/config/settings.ts";
import { messageOf } from "../../core/errors.ts";
import { git } from "../../core/git/git.ts";
import { VERSION } from "../../core/installation.ts";
import { accessOf, identifyMonitor } from "../../core/monitoring/monitors.ts";
import { RULES_FILE } from "../../core/selection/rules/rules.ts";
import { parseRules } from "../../core/selection/rules/rules-file.ts";
import { counted } from "../../core/text.ts";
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
      const { settings } = context;
      report.ok("Settings", `read from ${settings.configDir}.`);
      await report.check("Repositories", () => checkMonitors(settings, report));
      for (const folder of new Set([settings.configDir, project]))
        await report.check("Rules", () => checkRules(folder));
      if (settings.configDir !== terminal.cwd) await checkServerFolder(terminal.cwd, report);
      await report.check("Database", async () => {
        await context.store();
        return `${settings.databaseUrl ? "PostgreSQL" : "SQLite"} is up to date.`;
      });
      return undefined;
    }),
  );
}

async function checkMonitors(settings: Settings, report: Report) {
  const { repositories } = monitorsReader(settings.configDir)();
  for (const monitor of repositories) {
    await report.check(monitor.name, async () => {
      accessOf(monitor, settings);
      await identifyMonitor(monitor);
      return undefined;
    });
  }
  return repositories.length > 0 ? `${MONITORS_FILE} lists ${repositories.length}.` : undefined;
}

function checkRules(folder: string) {
  const path = join(folder, RULES_FILE);
  const text = readOptional(path);
  return text === undefined ? undefined : `${path} has ${counted(parseRules(text, path).rules.length, "rule")}.`;
}

/** `tia serve` would take its config from here. It may be someone else's project, so nothing that it names is used. */
async function checkServerFolder(folder: string, report: Report): Promise<void> {
  if (![MONITORS_FILE, SERVER_CONFIG_FILE].some((name) => existsSync(join(folder, name)))) return;
  for (const reader of [serverConfigReader, monitorsReader]) await report.check("Config", () => void reader(folder)());
  report.note(
    "Config",
    `only the form of the files in ${folder} was checked. TIA_CONFIG_DIR=. checks all that they name.`,
  );
}
