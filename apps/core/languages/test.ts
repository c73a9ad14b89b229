/** What can be selected: a test method, or a whole file where the runner works by file. */
export interface Test {
  /** `com.example.UserTest.saves`, `tests/test_calc.py::test_divide`, `example.com/m/pkg.TestSave`, or the file's path. */
  name: string;
  file: string;
  /** The class that holds it, as its name starts with it: `com.example.UserTest`, `tests/test_calc.py::TestCalc`. */
  suite?: string;
  /**
   * How the runner names the test, where the name does not tell: Django's dotted label, a JVM class with `$` and
   * `#method`, or the file of a pytest test that may not exist.
   */
  selector?: string;
  /** It drives a browser, so it reaches its app through `anythingIn` unless a rule names it. */
  browser?: boolean;
  harness: Harness;
}

export type RunnerName =
  | "vitest"
  | "jest"
  | "mocha"
  | "node:test"
  | "playwright"
  | "pytest"
  | "django"
  | "go"
  | "gradle"
  | "maven"
  /** Another runner, which the package's `test` script starts. */
  | "script"
  | "unknown";

/** How a test is run. Tests with equal harnesses share a command. */
export interface Harness {
  runner: RunnerName;
  /** The folder to run in: a package, a Go module, the folder of `manage.py`, or the root of a Gradle or Maven build. */
  root: string;
  /** What starts the runner, if the project says: `npm`, `pnpm`, `yarn`, `bun`, `uv`, `poetry`, or `wrapper` for gradlew and mvnw. */
  launcher?: string;
  /** The runner's config file, relative to the repository. */
  config?: string;
  /** The folder of a Gradle or Maven module, relative to the repository. */
  module?: string;
  /** Gradle's task, with its project: `:core:data:testDemoDebugUnitTest`. */
  task?: string;
  /** Arguments that the project's own set-up gives the runner: `--import tsx`, `-tags=integration`. */
  flags?: string[];
}
