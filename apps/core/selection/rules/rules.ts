import { existsSync } from "node:fs";
import { join } from "node:path";
import { keepRecent, valueFor } from "../../collections.ts";
import { messageOf, TiaError } from "../../errors.ts";
import type { Snapshot } from "../../git/snapshot.ts";
import type { CustomCommand } from "../../runners/commands.ts";
import { decodeText } from "../../text.ts";
import type { RiskLevel } from "../selection.ts";
import type { RulesFile } from "./rules-file.ts";

export const RULES_FILE = "impact-rules.conf.json";

/** What a rule's `appliesTo` is compared with. */
export interface RepositoryTraits {
  name?: string;
  module?: string;
  repoType?: string;
  platform?: string;
}

export interface Rule {
  id: string;
  name: string;
  riskLevel: RiskLevel;
  /** How well the rule fits a changed file, or 0. */
  confidenceFor(path: string): number;
  testPaths: { text: string; matches(path: string): boolean }[];
  /** Whether a test path that names no test is worth a warning: not in a rule that the change removed. */
  current: boolean;
}

/** All rules files that judge a change, as one. */
export interface Rules {
  rules: Rule[];
  /** Undefined when no file says. */
  autoInfer?: RulesFile["autoInfer"];
  alwaysRun?(path: string): boolean;
  ignores(path: string): boolean;
  isTest?(path: string): boolean;
  /** Takes out a test that a language found. */
  isNoTest?(path: string): boolean;
  testCommand?: CustomCommand;
  warnings: string[];
  /** Equal for equal rules. */
  identity: string;
}

export interface RulesOptions {
  /** May hold a rules file of its own. */
  configDir: string;
  repository?(): Promise<RepositoryTraits>;
}

const LARGEST_FILE = 2 ** 22;

/** Kept, so that a running server has its last good rules. */
const readers = new Map<string, { read(): RulesFile; problems: string[] }>();

async function configuredRules(path: string, warnings: string[]): Promise<RulesFile> {
  const { rulesReader } = await import("./rules-file.ts");
  const { read, problems } = valueFor(readers, path, () => {
    const problems: string[] = [];
    return { read: rulesReader(path, (problem) => problems.push(problem)), problems };
  });
  const rules = read();
  warnings.push(...problems.splice(0));
  return rules;
}

/** By content id, since reading one starts git. */
const parsed = new Map<string, RulesFile>();
const MOST_PARSED = 32;

async function committedRules(snapshot: Snapshot): Promise<RulesFile | undefined> {
  const id = snapshot.files.get(RULES_FILE);
  if (!id) return undefined;
  const known = parsed.get(id);
  if (known) return known;
  const [[bytes], { parseRules }] = await Promise.all([
    snapshot.read([RULES_FILE], LARGEST_FILE),
    import("./rules-file.ts"),
  ]);
  if (!bytes) throw new TiaError("invalid_config", `${RULES_FILE} is over ${LARGEST_FILE} bytes. Shorten it.`);
  return keepRecent(parsed, id, parseRules(decodeText(bytes), RULES_FILE), MOST_PARSED);
}

/** The config folder's rules, and the repository's own before and after the change. */
export async function loadRules(before: Snapshot, after: Snapshot, options: RulesOptions): Promise<Rules> {
  const warnings: string[] = [];
  const path = join(options.configDir, RULES_FILE);
  const configured = existsSync(path) ? await configuredRules(path, warnings) : undefined;
  const current = await committedRules(after);
  const earlier =
    before.files.get(RULES_FILE) === after.files.get(RULES_FILE)
      ? current
      : await committedRules(before).catch(
          (error) => void warnings.push(`The base's rules are left out. ${messageOf(error)}`),
        );
  if (!configured && !current && !earlier) return { rules: [], ignores: () => false, warnings, identity: "" };
  const { combineRules } = await import("./combine.ts");
  const isScoped = [configured, current, earlier].some((file) => file?.rules.some((rule) => rule.appliesTo));
  const repository = (isScoped && (await options.repository?.())) || {};
  const identity = JSON.stringify([configured, current, earlier, repository, warnings]);
  return { ...combineRules({ configured, current, earlier }, repository), warnings, identity };
}
