import type { Test } from "../languages/test.ts";
import type { CustomCommand } from "../runners/commands.ts";

export type RiskLevel = "high" | "medium" | "low";

/** The one answer that all analyses share. */
export interface Selection {
  changedFiles: ChangedFile[];
  /** Most confident first. */
  picks: Pick[];
  /** Every test of the new snapshot. */
  allTests: Test[];
  modules: AffectedModule[];
  /** Changed code that no test reaches. */
  untested: { file: string; name?: string; line?: number }[];
  widened: { file: string; cause: string }[];
  /** Tests that reach the change, but whose trace shows that they do not run it. */
  dropped: { test: Test; reason: string }[];
  /** Such as a rule that names no test, or a language that no analyser reads. */
  warnings: string[];
  /** Set when there are no picks. */
  emptyBecause?: string;
  /** From the rules file: how this repository runs its tests, where TIA cannot tell. */
  testCommand?: CustomCommand;
}

export interface ChangedFile {
  path: string;
  status: "added" | "modified" | "deleted";
  /** `source` is code or data that is not a test; `inert` is documentation, ignored, or changed only in comments and layout. */
  role: "source" | "test" | "inert";
  /** That of its best test, or 0 if no test reaches it. */
  confidence: number;
}

export interface Pick {
  test: Test;
  confidence: number;
  riskLevel: RiskLevel;
  reason: string;
  /** The declarations from the change to the test, where the graph gave the reason. */
  chain: string[];
  /** The changed files behind the pick. */
  changes: string[];
}

/** A rule that matched, or else the package or build module of a changed file. */
export interface AffectedModule {
  name: string;
  ruleId?: string;
  riskLevel: RiskLevel;
  files: string[];
}
