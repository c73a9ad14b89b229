import { globsIn, readWords, SOURCE, type Start, type Suite, suiteOf, withFlags } from "./suite.ts";

const DEFAULT_GLOBS = ["**/*[._-]test", "**/test-*", "**/test", "**/test/**/*"].map((stem) => `${stem}.${SOURCE}`);
const VALUED =
  /^(-[rC]|--(require|import|loader|experimental-loader|conditions|env-file|test-(reporter|reporter-destination|name-pattern|skip-pattern|concurrency|timeout|global-setup|shard)))$/;
const LOADS = /^(-r|--(require|import|loader|experimental-loader|test-global-setup|env-file))$/;

export function nodeTestSuites(start: Start): Suite[] {
  const words = readWords(start.words, VALUED);
  const globs = words.operands.flatMap((operand) => [
    operand,
    ...DEFAULT_GLOBS.map((glob) => `${operand.replace(/\/$/, "")}/${glob}`),
    ...(/(^|\/)test\/?$/.test(operand) ? [`${operand.replace(/\/$/, "")}/**/*.${SOURCE}`] : []),
  ]);
  // A script may run what the build makes of the tests.
  const sources = globs
    .filter((glob) => /^(\.\/)?(dist|build|out|lib)\//.test(glob))
    .flatMap((glob) =>
      ["src/", ""].map((folder) => glob.replace(/^(\.\/)?\w+\//, folder).replace(/\.([cm]?)js$/, ".$1ts")),
    );
  const flags = words.flags(/^(?!--(test$|test-(reporter|coverage|name|only|shard)|watch|experimental-test-coverage))/);
  const matches = globsIn(start.harness.root, globs.length > 0 ? [...globs, ...sources] : DEFAULT_GLOBS);
  return [suiteOf(withFlags(start, flags), { matches, setUp: words.values(LOADS) })];
}
