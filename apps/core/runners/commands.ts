import { join } from "node:path";
import { groupBy } from "../collections.ts";
import type { Harness, Test } from "../languages/test.ts";
import { isInside, joinPath } from "../paths.ts";
import { listed } from "../text.ts";
import { type CustomCommand, customRunner } from "./custom.ts";
import type { Batch, Runner, Site } from "./runner.ts";
import { RUNNERS } from "./runners.ts";
import { collapse, type ScopeTree, scopeTree, unique } from "./scopes.ts";

export type { CustomCommand };

export interface Command {
  argv: string[];
  cwd: string;
}

export interface CommandOptions {
  /** A bound on all the commands together, as JSON. Filters widen to meet it, as far as each runner allows. */
  maxBytes?: number;
  /** Where the commands will run; by default, here. */
  platform?: string;
  /** The repository's path on this machine. With it `cwd` is absolute, and a virtual environment is found. */
  checkout?: string;
  custom?: CustomCommand;
}

/** One start of a runner, before it is known whether it will write reports. */
export interface Invocation {
  runner: Runner;
  harness: Harness;
  tests: Test[];
  filter: string[];
}

/**
 * Package managers hand the whole line to a shell, which takes 8,191 characters on Windows and 128 KiB on Linux. The
 * rest is left for the program and its options.
 */
const filterLimit = (site: Site) => (site.windows ? 6000 : 100_000);

/** Each try collapses the scopes of which this share is selected. */
const SHARES = [1, ...Array.from({ length: 24 }, (_, step) => 0.9 * 0.75 ** step), 0];

/** Below it, more than twice the selected tests would run, and one more command costs less. */
const LEAST_SHARE_FOR_A_LINE = 0.5;

const bytesOf = (value: unknown) => Buffer.byteLength(JSON.stringify(value));

const isApart = (test: Test) => RUNNERS[test.harness.runner]?.isApart?.(test) ?? false;

/** One build runs the tests of all its modules. */
function batchKey(test: Test): string {
  const { runner, root, launcher, config, flags } = test.harness;
  return [runner, root, launcher, config, flags, isApart(test)].join("\n");
}

interface Group extends Batch {
  runner: Runner;
  tree: ScopeTree;
  /** How many other harnesses of this runner lie below the root. */
  strangers: number;
}

function groupOf(runner: Runner, batch: Batch, strangers: number): Group {
  const tree = scopeTree(batch.selected, batch.all, runner.scopes);
  for (const node of tree.children.values()) if (node.kind === "all") node.size += strangers;
  return { ...batch, runner, tree, strangers };
}

function groupsOf(selected: Test[], allTests: Test[], custom?: CustomCommand): Group[] {
  if (selected.length === 0) return [];
  if (custom) {
    const harness: Harness = { runner: "script", root: joinPath("", custom.cwd ?? "") };
    return [groupOf(customRunner(custom), { harness, selected, all: allTests }, 0)];
  }
  const inOrder = [...selected.filter((test) => !isApart(test)), ...selected.filter(isApart)];
  const everything = groupBy(allTests, batchKey);
  return [...groupBy(inOrder, batchKey)].flatMap(([key, tests]) => {
    const harness = tests[0]?.harness;
    const runner = harness && RUNNERS[harness.runner];
    if (!runner) return [];
    // With no filter, the runner would also find the tests of the packages below its root.
    const strangers = [...everything.values()].filter(
      ([other]) =>
        other?.harness.runner === harness.runner &&
        other.harness.root !== harness.root &&
        isInside(other.harness.root, harness.root),
    );
    return groupOf(runner, { harness, selected: tests, all: everything.get(key) ?? tests }, strangers.length);
  });
}

function invocationsAt(group: Group, share: number): Invocation[] {
  const { runner, harness, selected: tests } = group;
  return runner.filters(collapse(group.tree, share), group).map((filter) => ({ runner, harness, tests, filter }));
}

/** Widens a little to fit on a line, and where that is not enough, splits the tests. */
function fittingLines(group: Group, site: Site, share: number): Invocation[] {
  const { runner, selected } = group;
  for (const wider of [share, ...SHARES.filter((other) => other < share && other >= LEAST_SHARE_FOR_A_LINE)]) {
    const invocations = invocationsAt(group, wider);
    if (selected.length === 1 || invocations.every(({ filter }) => bytesOf(filter) <= filterLimit(site)))
      return invocations;
  }
  const half = selected.length >> 1;
  return [selected.slice(0, half), selected.slice(half)].flatMap((tests) =>
    fittingLines(groupOf(runner, { ...group, selected: tests }, group.strangers), site, share),
  );
}

/** The largest share at which the commands fit the bound, or else the one at which they are shortest. */
function shareWithin(maxBytes: number, groups: Group[], site: Site): number {
  let shortest = { share: 1, bytes: Number.POSITIVE_INFINITY };
  for (const share of SHARES) {
    const bytes = bytesOf(groups.flatMap((group) => invocationsAt(group, share).map((each) => commandOf(each, site))));
    if (bytes <= maxBytes) return share;
    if (bytes < shortest.bytes) shortest = { share, bytes };
  }
  return shortest.share;
}

export const siteOf = ({ platform = process.platform, checkout }: CommandOptions): Site => ({
  windows: /^win/i.test(platform),
  checkout,
});

export function invocationsFor(selected: Test[], allTests: Test[], options: CommandOptions = {}): Invocation[] {
  const site = siteOf(options);
  const groups = groupsOf(selected, allTests, options.custom);
  const share = options.maxBytes === undefined ? 1 : shareWithin(options.maxBytes, groups, site);
  return groups.flatMap((group) => fittingLines(group, site, share));
}

const commandOf = ({ runner, harness, filter }: Invocation, site: Site): Command => ({
  argv: [...runner.start(harness, site), ...filter],
  cwd: join(site.checkout ?? "", harness.root).replaceAll("\\", "/"),
});

/** Commands that run the selected tests, in the given order where the runner allows. An `unknown` runner has none. */
export const commandsFor = (selected: Test[], allTests: Test[], options: CommandOptions = {}): Command[] =>
  invocationsFor(selected, allTests, options).map((invocation) => commandOf(invocation, siteOf(options)));

/** Says which of the tests no command runs, if there are any. */
export function unrunnableNotes(tests: Test[], custom: CustomCommand | undefined): string[] {
  const files = unique(tests.flatMap(({ file, harness }) => (custom || RUNNERS[harness.runner] ? [] : file)));
  const advice = 'In impact-rules.conf.json, set testCommand, or take the file out with "!PATH" in testPatterns.';
  return files.length > 0 ? [`No runner is known for ${listed(files)}. ${advice}`] : [];
}
