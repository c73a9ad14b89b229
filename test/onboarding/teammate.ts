import { readFileSync } from "node:fs";
import { join } from "node:path";
import { tia } from "../support/cli.ts";
import { createRepository, type Files, temporaryFolder, writeFiles } from "../support/repository.ts";

export const CONFIGS = [".claude.json", ".codex/config.toml", ".config/opencode/opencode.jsonc"];

/** A home folder and a project of their own, so that no test sees or edits the developer's agents. */
export function createTeammate({ programs = ["claude", "codex", "opencode"], files = {} as Files } = {}) {
  const home = temporaryFolder("home with spaces");
  const project = createRepository({ "src/a.ts": "" });
  writeFiles(home, { "bin/.keep": "", ...Object.fromEntries(programs.map((name) => [`bin/${name}`, ""])), ...files });
  const unset = { CLAUDE_CONFIG_DIR: "", CODEX_HOME: "", XDG_CONFIG_HOME: "" };
  const env = { ...unset, HOME: home, TIA_HOME: join(home, "tia"), PATH: join(home, "bin") };
  const read = (path: string) => readFileSync(join(home, path), "utf8");
  return {
    home,
    project,
    read,
    keptKeys: () => JSON.parse(read("tia/keys.json")),
    tia: (args: string[], more = {}) => tia(args, { cwd: join(project.path, "src"), env: { ...env, ...more } }),
  };
}
