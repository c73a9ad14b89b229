import picomatch from "picomatch";
import { folderOf, isInside } from "../../paths.ts";
import { CONFIDENCE } from "../confidence.ts";
import type { RepositoryTraits, Rule, Rules } from "./rules.ts";
import type { RulesFile } from "./rules-file.ts";

type WrittenRule = RulesFile["rules"][number];

const withoutSlash = (pattern: string) => pattern.replace(/\/$/, "");

/** A pattern is a file, a folder or a glob. A path such as `app/[id]/page.tsx` also counts as written. */
function matcher(pattern: string): (path: string) => boolean {
  const plain = withoutSlash(pattern);
  if (plain === "" || plain === ".") return () => true;
  const matches = picomatch(pattern.endsWith("/") ? `${pattern}**` : pattern, { dot: true });
  return (path) => isInside(path, plain) || matches(path);
}

const exclusionsIn = (patterns: string[]) =>
  patterns.flatMap((pattern) => (pattern.startsWith("!") ? pattern.slice(1) : []));

/** Matches what any pattern matches, less what those that start with `!` do. */
function anyOf(patterns: string[]): ((path: string) => boolean) | undefined {
  const included = patterns.filter((pattern) => !pattern.startsWith("!")).map(matcher);
  const excluded = exclusionsIn(patterns).map(matcher);
  if (included.length === 0) return undefined;
  return (path) => included.some((matches) => matches(path)) && !excluded.some((matches) => matches(path));
}

/** A checkout that is not monitored has no module, type or platform. Its own rules apply to it all the same. */
function applies({ appliesTo = {} }: WrittenRule, repository: RepositoryTraits, isOwn: boolean): boolean {
  const allows = (wanted: string[] | undefined, value: string | undefined) =>
    !wanted?.length ||
    (isOwn && value === undefined) ||
    wanted.some((entry) => entry.toLowerCase() === value?.toLowerCase());
  return (
    allows(appliesTo.names, repository.name) &&
    allows(appliesTo.modules, repository.module) &&
    allows(appliesTo.repoTypes, repository.repoType) &&
    allows(appliesTo.platforms, repository.platform)
  );
}

function compile({ id, name = id, riskLevel, filePatterns, testPaths }: WrittenRule, current: boolean): Rule {
  const watches = anyOf(filePatterns);
  const fits = filePatterns.map((pattern) => ({
    pattern,
    matches: matcher(pattern),
    base: picomatch.scan(pattern).base,
  }));
  return {
    id,
    name,
    riskLevel,
    current,
    testPaths: testPaths.map((text) => ({ text, matches: matcher(text) })),
    confidenceFor(path) {
      if (!watches?.(path)) return 0;
      const fitting = fits.filter(({ pattern, matches }) => !pattern.startsWith("!") && matches(path));
      if (fitting.some(({ pattern }) => pattern === path)) return CONFIDENCE.exactRule;
      const namesFolder = fitting.some(({ base }) => base !== "" && withoutSlash(base) === folderOf(path));
      return namesFolder ? CONFIDENCE.ownFolderRule : CONFIDENCE.otherRule;
    },
  };
}

/** An edit of the rules can only add tests to its own selection, so it must not switch off what would check it. */
export function combineRules(
  { configured, current, earlier }: Record<"configured" | "current" | "earlier", RulesFile | undefined>,
  repository: RepositoryTraits,
): Omit<Rules, "warnings" | "identity"> {
  const files = [...new Set([configured, current, earlier])].filter((file) => file !== undefined);
  const rules = new Map<string, Rule>();
  for (const file of files) {
    for (const rule of file.rules.filter((written) => applies(written, repository, file !== configured))) {
      const key = JSON.stringify(rule);
      if (!rules.has(key)) rules.set(key, compile(rule, file === configured || file === current));
    }
  }
  const inAny = (list: "alwaysRun" | "testPatterns") => {
    const matchers = files.flatMap((file) => anyOf(file[list]) ?? []);
    return matchers.length > 0 ? (path: string) => matchers.some((matches) => matches(path)) : undefined;
  };
  const agreed = (patternsIn: (file: RulesFile) => string[]) => {
    const [always, now, before] = [configured, current, earlier].map((file) => file && anyOf(patternsIn(file)));
    return always || now ? (path: string) => Boolean(always?.(path) || (now?.(path) && before?.(path))) : undefined;
  };
  // The repository's own setting counts once it is in the base too.
  const own =
    JSON.stringify(current?.autoInfer) === JSON.stringify(earlier?.autoInfer) ? current?.autoInfer : undefined;
  return {
    rules: [...rules.values()],
    autoInfer: own ?? configured?.autoInfer,
    alwaysRun: inAny("alwaysRun"),
    isTest: inAny("testPatterns"),
    isNoTest: agreed(({ testPatterns }) => exclusionsIn(testPatterns)),
    ignores: agreed(({ ignore }) => ignore) ?? (() => false),
    testCommand: current?.testCommand ?? configured?.testCommand,
  };
}
