import { join } from "node:path";
import type { Harness, Test } from "../languages/test.ts";
import { nameOf } from "../paths.ts";
import { configOption, directProgram, packageProgram } from "./programs.ts";
import type { Batch, Runner } from "./runner.ts";
import { fileScopes, fromRoot, pathArgument, unique } from "./scopes.ts";

const options = (harness: Harness) => [...(harness.flags ?? []), ...configOption(harness)];

/** `.spec.js` for `test/cart.spec.js`. */
const suffixOf = (test: Test) => nameOf(test.file).replace(/^.*?((?:[._-](?:test|spec))?\.[^.]*)$/i, "$1");

/** Mocha's globs have no escapes. */
const asGlob = (text: string) => text.replace(/[*()[\]{}!|+@#]/g, "?");

/** Mocha adds its arguments to the `spec` of its config, so the other test files must be ignored. */
function ignoreOthers({ harness, selected, all }: Batch): string[] {
  const files = new Set(selected.map((test) => test.file));
  const others = all.filter((test) => !files.has(test.file));
  const names = new Set(selected.map((test) => nameOf(test.file)));
  const butSelected = (suffix: string) => {
    const stems = [...names].filter((name) => name.endsWith(suffix)).map((name) => name.slice(0, -suffix.length));
    return `**/${stems.length > 0 ? `!(${stems.map(asGlob).join("|")})` : "*"}${suffix}`;
  };
  const namesakes = others.filter((test) => names.has(nameOf(test.file))).map((test) => fromRoot(harness, test.file));
  return [...unique(others.map(suffixOf)).map(butSelected), ...namesakes.filter((file) => asGlob(file) === file)].map(
    (glob) => `--ignore=${glob}`,
  );
}

export const mocha: Runner = {
  scopes: fileScopes,
  start: (harness) => [...packageProgram("mocha", harness), ...options(harness)],
  filters(parts, batch) {
    const specs = parts.flatMap(({ kind, name, tests }) =>
      kind === "file" ? name : unique(tests.map(suffixOf)).map((suffix) => `${asGlob(name)}/**/*${suffix}`),
    );
    const isExact = parts.every((part) => part.kind === "file");
    return [[...(isExact ? ignoreOthers(batch) : []), ...specs.map(pathArgument)]];
  },
  record: ({ harness, site, folder, reports, asset, coverage, seed }) => ({
    start: [
      ...directProgram("mocha", harness, site),
      ...options(harness),
      `--reporter=${asset("mocha-reporter.cjs", "junit.cjs")}`,
    ],
    env: {
      RECORD_JUNIT: join(reports, "junit.xml"),
      ...(seed !== undefined && { RECORD_SEED: seed }),
      ...(coverage && { NODE_V8_COVERAGE: folder, RECORD_COVERAGE: join(reports, "lcov.info") }),
    },
  }),
};
