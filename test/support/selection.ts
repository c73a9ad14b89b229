import { DEFAULT_LIMITS } from "../../apps/core/config/limits.ts";
import { select } from "../../apps/core/selection/select.ts";
import { createRepository, type Files, temporaryFolder } from "./repository.ts";

/** By path: the new text, `null` to delete the file, or `[before, after]` to replace a part of it. */
export type Edits = Record<string, Files[string] | [string, string]>;

/** A committed project, and what TIA selects for edits of it. Each call leaves the working tree as it was. */
export function createProject(files: Files, options = {}) {
  const repository = createRepository(files);
  const home = temporaryFolder("home");
  const selectOptions = { home, configDir: home, limits: DEFAULT_LIMITS, ...options };
  async function analyse(edits: Edits, extra = {}) {
    try {
      for (const [path, edit] of Object.entries(edits)) {
        if (Array.isArray(edit)) repository.edit(path, ...edit);
        else repository.write({ [path]: edit });
      }
      const range = { directory: repository.path, base: repository.git("rev-parse", "HEAD") };
      return await select(range, { ...selectOptions, ...extra });
    } finally {
      repository.discard();
    }
  }
  return {
    repository,
    options: selectOptions,
    analyse,
    select: async (edits: Edits, extra = {}) => (await analyse(edits, extra)).picks.map(({ test }) => test.name).sort(),
  };
}
