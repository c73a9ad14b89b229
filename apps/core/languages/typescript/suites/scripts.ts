import type { RunnerName } from "../../test.ts";
import { entriesAt, type Value } from "../value.ts";
import { texts } from "./suite.ts";

/** A command of a package's script that starts a test runner. */
export interface Invocation {
  runner: RunnerName;
  /** Its arguments, and the options that the script gives Node. */
  words: string[];
}

const RUNNERS: [RegExp, RunnerName][] = [
  [/(^|\/)vitest(\.mjs)?$/, "vitest"],
  [/(^|\/)jest(\.js)?$/, "jest"],
  [/(^|\/)(_|ts-)?mocha(\.js)?$/, "mocha"],
  [/(^|\/)playwright$/, "playwright"],
];
const OTHER_RUNNER =
  /^(ava|tap|tape|uvu|jasmine|karma|qunit|borp|lab|wtr|web-test-runner|poku|tsd)$|^(bun|deno|ng|react-scripts|craco|vue-cli-service|ember|stencil) test/;

function invocationOf(command: string[]): Invocation | undefined {
  if (command.some((word) => /^(install|bench|add|codegen|show-report)$/.test(word))) return undefined;
  for (const [index, word] of command.entries()) {
    const rest = command.slice(index + 1);
    const runner = RUNNERS.find(([name]) => name.test(word))?.[1];
    if (runner && command[index - 1] !== "run")
      return {
        runner,
        words: [...rest, ...command.slice(0, index).filter((before) => before.includes("-vm-modules"))],
      };
    if ((word === "node" || word === "tsx") && rest.includes("--test"))
      return { runner: "node:test", words: word === "tsx" ? ["--import", "tsx", ...rest] : rest };
    if (OTHER_RUNNER.test(word) || OTHER_RUNNER.test(`${word} ${rest[0]}`)) return { runner: "script", words: [] };
  }
  return undefined;
}

/** The runners that a package's scripts start, those of `test` first. */
export function invocationsIn(manifest: Value): Invocation[] {
  const rank = (name: string) => (name === "test" ? 0 : name.startsWith("test") ? 1 : 2);
  return entriesAt(manifest, "scripts")
    .sort(([a], [b]) => rank(a) - rank(b))
    .flatMap(([name, commands]) =>
      (Array.isArray(commands) ? commands : []).flatMap((command) => {
        const invocation = Array.isArray(command) ? invocationOf(texts(command)) : undefined;
        // Only the `test` script can be asked to start another runner.
        return invocation && (invocation.runner !== "script" || name === "test") ? [invocation] : [];
      }),
    );
}
