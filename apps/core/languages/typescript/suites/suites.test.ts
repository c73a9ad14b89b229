import { expect, test } from "vitest";
import { createProject } from "../../../../../test/support/selection.ts";
import { selects } from "../../../../../test/support/typescript.ts";

const manifest = (fields: object) => ({ "package.json": JSON.stringify(fields) });
const script = (test: string) => manifest({ scripts: { test } });
const empty = (paths: string) => Object.fromEntries(paths.split(" ").map((path) => [path, "run();"]));

/** By harness: the paths of its tests. */
async function testsIn(files) {
  const found = {};
  for (const { name, harness, browser } of (await createProject(files).analyse({})).allTests) {
    const { runner, root, config, launcher, flags = [] } = harness;
    const key = [runner, root && `in ${root}`, config, launcher, ...flags, browser && "(browser)"]
      .filter(Boolean)
      .join(" ");
    found[key] = [...(found[key]?.split(" ") ?? []), name].sort().join(" ");
  }
  return found;
}

test.each([
  [
    "with no set-up, the usual names and folders",
    empty(
      "a.test.js b.spec.tsx test/c.js src/__tests__/d.ts test/helpers/e.js test/fixtures/f.test.js test/_g.js src/h.js test/i.d.ts",
    ),
    { unknown: "a.test.js b.spec.tsx src/__tests__/d.ts test/c.js" },
  ],
  [
    "another runner",
    { ...script("xo && ava"), ...empty("test.js test/a.js index.js") },
    { script: "test.js test/a.js" },
  ],
  [
    "a runner that is only a dependency",
    { ...manifest({ devDependencies: { vitest: "4" }, packageManager: "pnpm@9" }), ...empty("a.test.ts test/b.ts") },
    { "vitest pnpm": "a.test.ts" },
  ],
  [
    "vitest's include and exclude, with shared settings",
    {
      "yarn.lock": "",
      "vitest.shared.ts":
        "export const shared = { patterns: ['checks/*.ts'] }; export default { test: { exclude: ['**/skip.*'] } };",
      "vitest.config.ts": `import base, { shared } from './vitest.shared'; import { configDefaults } from 'vitest/config';
        export default mergeConfig(base, defineConfig({ test: { include: [...configDefaults.include, 'checks/*.ts'], includeSource: ['src/*.ts'] } }));`,
      "src/inline.ts": "if (import.meta.vitest) run();",
      ...empty("a.test.ts checks/b.ts checks/skip.ts src/plain.ts"),
    },
    { "vitest vitest.config.ts yarn": "a.test.ts checks/b.ts src/inline.ts" },
  ],
  [
    "an exclude that depends on a condition leaves nothing out",
    {
      "vite.config.js": "export default { test: { dir: 'src', exclude: process.env.CI ? ['slow.*'] : [] } };",
      ...empty("src/slow.test.js b.test.js"),
    },
    { "vitest vite.config.js": "src/slow.test.js" },
  ],
  [
    "vitest's projects",
    {
      "vitest.config.ts":
        "export default { test: { projects: ['packages/*', { extends: './vitest.base.ts', test: { root: 'tools' } }] } };",
      "vitest.base.ts": "export default { test: { include: ['*.check.ts'], typecheck: { enabled: true } } };",
      "packages/a/vitest.config.ts": "export default { test: { include: ['unit/*.ts'] } };",
      ...empty(
        "packages/a/unit/a.ts packages/a/no.test.ts packages/b/b.test.ts tools/c.check.ts tools/d.test-d.ts no.test.ts",
      ),
    },
    { "vitest vitest.config.ts": "packages/a/unit/a.ts packages/b/b.test.ts tools/c.check.ts tools/d.test-d.ts" },
  ],
  [
    "a config that a script names",
    {
      ...script("vitest run -c config/vitest.config.ts --globals"),
      "config/vitest.config.ts": "export default { test: { include: ['src/*.t.ts'] } };",
      ...empty("src/a.t.ts"),
    },
    { "vitest config/vitest.config.ts --globals": "src/a.t.ts" },
  ],
  [
    "each package's own runner",
    {
      "a/package.json": '{"scripts": {"test": "NODE_OPTIONS=--experimental-vm-modules jest --coverage"}}',
      "b/package.json": '{"scripts": {"test": "vitest"}}',
      ...empty("a/__tests__/a.js a/test/no.js b/b.spec.ts"),
    },
    { "jest in a --experimental-vm-modules": "a/__tests__/a.js", "vitest in b": "b/b.spec.ts" },
  ],
  [
    "jest's regular expressions, roots and second config",
    {
      ...manifest({
        scripts: { test: "jest", "test:e2e": "jest --config ./test/jest-e2e.json" },
        jest: { rootDir: "src", testRegex: "\\.spec\\.ts$", testPathIgnorePatterns: ["<rootDir>/old/", "("] },
      }),
      "test/jest-e2e.json": '{"rootDir": ".", "testRegex": ".e2e-spec.ts$"}',
      ...empty("src/a.spec.ts src/old/no.spec.ts no.spec.ts test/b.e2e-spec.ts"),
    },
    { jest: "src/a.spec.ts", "jest test/jest-e2e.json": "test/b.e2e-spec.ts" },
  ],
  [
    "jest's projects and presets",
    {
      "jest.config.js":
        "const base = { testMatch: ['<rootDir>/web/**/*.it.js', '!**/no.*'] }; module.exports = async () => ({ projects: [{ ...base, displayName: 'web' }, '<rootDir>/libs/*'] });",
      "jest.preset.js": "module.exports = { testMatch: ['**/*.unit.js'] };",
      "libs/a/jest.config.js": "module.exports = { preset: '../../jest.preset.js' };",
      ...empty("web/a.it.js web/no.it.js web/no2.test.js libs/a/b.unit.js libs/a/no.test.js libs/c/c.test.js"),
    },
    { "jest jest.config.js": "libs/a/b.unit.js libs/c/c.test.js web/a.it.js" },
  ],
  [
    "jest's projects from a function, in a config outside the root",
    {
      ...script("jest -c scripts/jest.config.js"),
      "scripts/jest.config.js": `const web = { rootDir: '.', roots: ['<rootDir>/src'] };
        const getProjects = () => { switch (mode) { case 'web': return [{ ...web, testMatch: ['**/*.web.js'] }]; } };
        module.exports = { projects: getProjects() };`,
      ...empty("src/a.web.js other/no.web.js"),
    },
    { "jest scripts/jest.config.js": "src/a.web.js" },
  ],
  [
    "a package whose script is not known, inside another's set-up",
    {
      ...script("mocha"),
      "a/package.json": '{"scripts": {"test": "node run.js"}}',
      "b/package.json": '{"scripts": {"test": "echo none"}}',
      ...empty("a/a.test.js b/no.test.js"),
    },
    { "script in a": "a/a.test.js" },
  ],
  [
    "mocha's default",
    { ...script("nyc mocha"), ...empty("test/a.js test/deep/no.js test/no.ts") },
    { mocha: "test/a.js" },
  ],
  [
    "mocha's arguments",
    {
      ...script("mocha -r tsx/cjs --reporter dot --recursive --extension ts --ignore spec/no.ts spec 'src/**/*.m.js'"),
      ...empty("spec/deep/a.ts spec/no.ts src/b.m.js test/no.js"),
    },
    { "mocha -r tsx/cjs": "spec/deep/a.ts src/b.m.js" },
  ],
  [
    "mocha's config",
    {
      ".mocharc.yml": "spec:\n  - checks\nrecursive: true\nfile: checks/no.js\n",
      ...empty("checks/deep/a.js checks/no.js"),
    },
    { "mocha .mocharc.yml": "checks/deep/a.js" },
  ],
  [
    "Node's runner",
    {
      ...script("node --import ./setup.js --test-reporter=spec --test"),
      ...empty("a.test.js b_test.mjs test-c.js test/d.js no.spec.js"),
    },
    { "node:test --import ./setup.js": "a.test.js b_test.mjs test-c.js test/d.js" },
  ],
  [
    "Node's runner through tsx",
    { ...script("tsx --test src/*.spec.ts"), ...empty("src/a.spec.ts no.test.ts") },
    { "node:test --import tsx": "src/a.spec.ts" },
  ],
  [
    "Playwright and Cypress beside a unit runner",
    {
      ...script("vitest"),
      "playwright.config.ts":
        "export default defineConfig({ testDir: './e2e', testIgnore: 'no.*', projects: [{ name: 'setup', testMatch: /\\.setup\\.ts/ }, { name: 'chrome' }] });",
      "tools/d.test.js": "import test from 'node:test';",
      ...empty("e2e/a.spec.ts e2e/b.setup.ts e2e/page.ts src/c.test.ts cypress/e.cy.ts"),
    },
    {
      "playwright playwright.config.ts (browser)": "e2e/a.spec.ts e2e/b.setup.ts",
      "unknown (browser)": "cypress/e.cy.ts",
      "node:test": "tools/d.test.js",
      vitest: "src/c.test.ts",
    },
  ],
])("%s", async (_, files, expected) => {
  expect(await testsIn(files)).toEqual(expected);
});

selects(
  "what a runner sets up",
  {
    "unit/package.json": "{}",
    "unit/vitest.config.ts":
      "export default { test: { projects: [{ test: { include: ['dom.*'], setupFiles: './setup' } }, { test: { include: ['plain.*'] } }] } };",
    "unit/setup.ts": "beforeEach(() => 'setup');",
    "unit/app.ts": "export const app = () => 'app';",
    "typed/package.json": '{"jest": {"preset": "ts-jest"}}',
    "typed/shape.ts": "export type Shape = string;",
    "typed/typed.test.ts": "import type { Shape } from './shape';",
    "hooks/package.json": '{"scripts": {"test": "mocha"}}',
    "hooks/test/root.js": "beforeEach(() => 'hook');",
    "hooks/test/inner.js": "describe('a', () => { beforeEach(() => 'inner'); });",
    "cra/package.json": '{"scripts": {"test": "react-scripts test"}}',
    "cra/src/setupTests.js": "prepare('cra');",
    "cra/src/cra.test.js": "run();",
    "karma/package.json": '{"scripts": {"test": "grunt"}, "devDependencies": {"karma": "6"}}',
    "karma/lib.js": "function lib() { return 'global'; }",
    "karma/page.spec.js": "lib();",
    "e2e/playwright.config.ts": "export default {};",
    ...empty("unit/dom.test.ts unit/plain.test.ts e2e/browser.spec.ts"),
  },
  [
    ["a set-up file picks its project", { "unit/setup.ts": ["'setup'", "''"] }, "browser dom"],
    ["a browser test is picked when any code changes", { "unit/app.ts": ["'app'", "''"] }, "browser"],
    ["but not for a comment", { "unit/app.ts": ["export", "/* why */ export"] }, ""],
    ["another runner's usual set-up file", { "cra/src/setupTests.js": ["'cra'", "''"] }, "browser cra"],
    ["Karma's scripts share their globals", { "karma/lib.js": ["'global'", "''"] }, "browser page"],
    ["ts-jest checks types", { "typed/shape.ts": ["string", "number"] }, "browser typed"],
    ["mocha's root hooks run for every file", { "hooks/test/root.js": ["'hook'", "''"] }, "inner root"],
    ["other hooks do not", { "hooks/test/inner.js": ["'inner'", "''"] }, "inner"],
  ],
);
