import { selects } from "../../../../test/support/typescript.ts";

const source = (name: string) => `export const value = () => "${name}";`;
const using = (specifier: string) => `import { value } from "${specifier}"; value();`;
const edit = (path: string) => ({ [path]: ['() => "', '() => "new'] });

selects(
  "aliases",
  {
    "package.json": JSON.stringify({
      name: "app",
      imports: { "#internal/*": { node: "./src/internal/*.js" }, "#fs": "node:fs" },
      exports: { "./public/*": "./out/public/*.js" },
      devDependencies: { vitest: "4" },
    }),
    "config/base.json": '{"compilerOptions": {"strict": true}}',
    "config/tsconfig.paths.json":
      '{ // shared\n"compilerOptions": {"baseUrl": "../src", "paths": {"@/*": ["none/*", "a/*"], "@/deep/*": ["b/*"],},},}',
    "tsconfig.json":
      '\uFEFF{"extends": ["./config/base", "./config/tsconfig.paths.json"], "compilerOptions": {"outDir": "out", "rootDir": "src"}}',
    "vitest.config.ts": `import path from "node:path"; const here = path.dirname(fileURLToPath(import.meta.url));
      export default defineConfig(() => ({ resolve: { alias: [{ find: /^lib-(.*)$/, replacement: path.resolve(here, "src/c/$1") }] },
        test: { alias: { "~d": fileURLToPath(new URL("./src/d", import.meta.url)) } } }));`,
    ...Object.fromEntries(
      ["a", "b", "c", "d", "e", "internal", "public", "lib"].map((name) => [`src/${name}/x.ts`, source(name)]),
    ),
    "paths.test.ts": using("@/x"),
    "longest.test.ts": using("@/deep/x"),
    "regex.test.ts": using("lib-x"),
    "alias.test.ts": using("~d/x"),
    "base.test.ts": using("e/x"),
    "imports.test.ts": `${using("#internal/x")} import "#fs";`,
    "self.test.ts": using("app/public/x"),
    "guess.test.ts": using("$lib/x"),
  },
  [
    ["tsconfig paths, through extends", edit("src/a/x.ts"), "paths"],
    ["the longest pattern wins", edit("src/b/x.ts"), "longest"],
    ["a regular expression in the runner's config", edit("src/c/x.ts"), "regex"],
    ["a folder in the runner's config", edit("src/d/x.ts"), "alias"],
    ["baseUrl", edit("src/e/x.ts"), "base"],
    ["package imports", edit("src/internal/x.ts"), "imports"],
    ["the package's own name, not built", edit("src/public/x.ts"), "self"],
    ["an alias that no config shows", edit("src/lib/x.ts"), "guess"],
    ["a comment in tsconfig", { "config/tsconfig.paths.json": ["shared", "common"] }, ""],
    ["a comment in the runner's config", { "vitest.config.ts": ["import path", "// why\nimport path"] }, ""],
    ["a description in the manifest", { "package.json": ['"name"', '"description": "x", "name"'] }, ""],
    ...[
      { "config/tsconfig.paths.json": ['"baseUrl"', '"target": "es5", "baseUrl"'] },
      { "config/base.json": ["true", "false"] },
      { "tsconfig.json": "{" },
      { "vitest.config.ts": ["test: {", "test: { globals: true,"] },
      { "package.json": ['"name"', '"type": "module", "name"'] },
      { "package.json": ['"4"', '"5"'] },
      { "babel.config.js": "module.exports = {};" },
    ].map((edits) => [`${Object.keys(edits)} picks all`, edits, "alias base guess imports longest paths regex self"]),
  ],
);

selects(
  "workspaces that are not built",
  {
    "package.json": '{"workspaces": ["packages/*"]}',
    "packages/core/package.json":
      '{"name": "@x/core", "exports": {".": {"types": "./dist/index.d.ts", "import": "./dist/esm/index.mjs"}, "./extra": "./dist/extra.cjs"}}',
    "packages/core/src/index.ts": source("core"),
    "packages/core/src/extra.ts": source("extra"),
    "packages/bundle/package.json": '{"name": "bundle", "module": "dist/bundle.esm.js", "main": "index.js"}',
    "packages/bundle/index.js":
      "if (dev) module.exports = require('./dist/bundle.cjs.js'); else module.exports = require('./dist/bundle.cjs.prod.js');",
    "packages/bundle/src/index.ts": `${source("bundle")} export const spare = () => 'spare';`,
    "packages/odd/package.json": '{"name": "odd", "main": "made.js"}',
    "packages/odd/code/main.ts": source("odd"),
    "packages/app/package.json": '{"name": "app", "dependencies": {"@x/core": "workspace:*"}}',
    "packages/app/core.test.ts": using("@x/core"),
    "packages/app/extra.test.ts": using("@x/core/extra"),
    "packages/app/barrel.ts": "export { value } from 'bundle';",
    "packages/app/bundle.test.ts": using("./barrel"),
    "packages/app/odd.test.ts": using("odd"),
    "packages/lost/package.json": "{}",
    "packages/lost/code.ts": source("lost"),
    "packages/lost/generated.test.ts": using("./generated/client"),
    "packages/lost/unknown.test.ts": using("%alias/code"),
  },
  [
    ["an export's source", edit("packages/core/src/index.ts"), "core"],
    ["a subpath's source", edit("packages/core/src/extra.ts"), "extra"],
    ["a bundle's entry", edit("packages/bundle/src/index.ts"), "bundle"],
    ["an entry that chooses a build uses none of it", { "packages/bundle/src/index.ts": ["'spare'", "''"] }, ""],
    ["a package whose entry is not found", edit("packages/odd/code/main.ts"), "odd"],
    ["imports that do not resolve reach their whole package", edit("packages/lost/code.ts"), "generated unknown"],
    [
      "a manifest picks its dependants",
      { "packages/core/package.json": ['"name"', '"type": "module", "name"'] },
      "core extra",
    ],
  ],
);

selects(
  "files that tests use",
  {
    "package.json":
      '{"scripts": {"test": "jest"}, "jest": {"setupFilesAfterEnv": ["<rootDir>/setup.js"], "moduleNameMapper": {"^@/(.*)$": "<rootDir>/src/$1", "\\\\.svg$": "<rootDir>/stub.js"}}}',
    "setup.js": "import { value } from './src/clock'; beforeEach(value);",
    "stub.js": "module.exports = 'stub';",
    "src/clock.js": source("clock"),
    "src/db.js": source("db"),
    "src/__mocks__/db.js": source("mock"),
    "__mocks__/axios.js": source("axios"),
    "src/data.json": "[1]",
    "src/look.css": "a {}",
    "src/locales/en.js": source("en"),
    "src/pages/home.vue": "<template>home</template>",
    "src/routes/list.js": source("route"),
    "src/models/user.entity.js": source("entity"),
    "src/plugins/one.js": source("plugin"),
    "src/worker.js": "postMessage('work');",
    "bin/tool": "#!/usr/bin/env node\nrequire('../src/db').value();",
    "bin/tool-sub.js": "console.log('sub');",
    "docs/guide.md": "# Guide",
    "docs/other.md": "# Other",
    "test/fixtures/a.txt": "a",
    "test/fixtures/b.txt": "b",
    "test/cases/one.txt": "1",
    "test/mock.test.js": `jest.mock("@/db"); ${using("../src/db")} require("axios").value();`,
    "test/real.test.js": "jest.requireActual('../src/db').value();",
    "test/assets.test.js":
      "import data from '../src/data.json'; import '../src/look.css'; import logo from './logo.svg'; show(logo); import text from '../src/worker.js?raw';",
    "test/__snapshots__/assets.test.js.snap": "exports[`a`] = `1`;",
    "test/named.test.js": "read(path.join(__dirname, 'fixtures', 'a.txt')); read('docs/guide.md');",
    "test/other.test.js": "read(new URL('./fixtures/b.txt', import.meta.url));",
    "test/scan.test.js": "for (const name of readdirSync(join(__dirname, 'cases'))) run(name);",
    "test/locale.test.js":
      "await import(`../src/locales/${name}.js`); import.meta.glob(['../src/pages/**/*.vue', '!**/x.vue']);",
    "test/library.test.js":
      "autoload({ dir: join(root, 'src/routes') }); connect({ entities: ['src/**/*.entity.{js,ts}'] });",
    "test/plugin.test.js":
      "const dir = join(__dirname, '../src/plugins'); for (const f of names) require(join(dir, f));",
    "test/spawn.test.js": "const { execSync } = require('child_process'); execSync(`node bin/tool ${word}`);",
    "test/worker.test.js": "new Worker(new URL('../src/worker.js', import.meta.url));",
  },
  [
    ["a module, mocked or not", edit("src/db.js"), "mock real spawn"],
    ["a hand-written mock", edit("src/__mocks__/db.js"), "mock"],
    ["a package's mock", edit("__mocks__/axios.js"), "mock"],
    ["a mapped stub", { "stub.js": ["'stub'", "''"] }, "assets"],
    ["imported JSON", { "src/data.json": "[2]" }, "assets"],
    ["an imported asset", { "src/look.css": "b {}" }, "assets"],
    ["a snapshot", { "test/__snapshots__/assets.test.js.snap": ["1", "2"] }, "assets"],
    ["a fixture that a path names", { "test/fixtures/a.txt": "A" }, "named"],
    ["a fixture that a URL names", { "test/fixtures/b.txt": "B" }, "other"],
    ["a document that a test reads", { "docs/guide.md": "# Manual" }, "named"],
    ["a document that none reads", { "docs/other.md": "# Else" }, ""],
    ["a new file in a folder that is scanned", { "test/cases/two.txt": "2" }, "scan"],
    ["a computed import", edit("src/locales/en.js"), "locale"],
    ["a new file for a computed import", { "src/locales/de.js": source("de") }, "locale"],
    ["a glob import", { "src/pages/home.vue": ["home", "start"] }, "locale"],
    ["a folder that a library loads", edit("src/routes/list.js"), "library"],
    ["a glob that a library loads", edit("src/models/user.entity.js"), "library"],
    ["a folder whose files are required", edit("src/plugins/one.js"), "plugin"],
    ["a script with no extension", { "bin/tool": [".value()", ".value(1)"] }, "spawn"],
    ["a script beside one that is started", { "bin/tool-sub.js": ["sub", "other"] }, "spawn"],
    ["a worker", { "src/worker.js": ["work", "rest"] }, "assets worker"],
    ["a comment in a source that is read as text", { "src/worker.js": ["post", "// why\npost"] }, "assets"],
    [
      "what a set-up file uses",
      edit("src/clock.js"),
      "assets library locale mock named other plugin real scan spawn worker",
    ],
  ],
);

selects(
  "code that cannot be followed",
  {
    "lib.js": "export class Tool { run() { return 'run'; } } export const spare = () => 'spare';",
    "eval.test.js": "import { Tool } from './lib'; eval(code);",
    "import.test.js": "await import(process.env.PLUGIN);",
    "constant.test.js": "const name = 'cloudflare:workers'; await import(name);",
    "script.test.js": "import { execSync } from 'node:child_process'; execSync('npm run build');",
  },
  [
    ["eval uses any name in scope", { "lib.js": ["'run'", "''"] }, "eval import script"],
    ["an unknown import and a package script use anything", { "lib.js": ["'spare'", "''"] }, "import script"],
  ],
);

selects(
  "code that only a string names",
  {
    "package.json":
      '{"name": "kit", "bin": {"kit-cli": "dist/cli.js"}, "dependencies": {"pino-pretty": "1", "pino": "1"}}',
    "package-lock.json": "{}",
    "src/cli.ts": "console.log('cli');",
    "src/load.ts":
      "export const load = (name) => require(name); export const usual = () => load('./plugins/usual.js');",
    "src/plugins/usual.js": "module.exports = 1;",
    "src/extras/report.js": "module.exports = class { onDone() { return 'done'; } };",
    "test/bin.test.ts": "import { execa } from 'execa'; execa('kit-cli');",
    "test/load.test.ts": "import { load } from '../src/load'; load('./extras/report');",
    "test/log.test.ts": "import pino from 'pino'; pino({ transport: { target: 'pino-pretty' } });",
  },
  [
    ["a package's command", { "src/cli.ts": ["'cli'", "''"] }, "bin"],
    ["a class in a module that a loader is told of", { "src/extras/report.js": ["'done'", "''"] }, "load"],
    ["a package that a library is told of", { "package.json": ['"1"', '"2"'] }, "log"],
  ],
);

const LOCKFILES = {
  "package-lock.json": JSON.stringify({
    packages: {
      "": { name: "app" },
      "node_modules/@s/top": { version: "1.0.0", dependencies: { deep: "^2" } },
      "node_modules/@s/top/node_modules/deep": { version: "2.0.0" },
      "node_modules/side": { version: "3.0.0" },
      "node_modules/lint": { version: "4.0.0" },
      "node_modules/vitest": { version: "5.0.0" },
    },
  }),
  "npm-shrinkwrap.json": JSON.stringify({
    dependencies: {
      "@s/top": { version: "1.0.0", requires: { deep: "^2" }, dependencies: { deep: { version: "2.0.0" } } },
      side: { version: "3.0.0" },
      lint: { version: "4.0.0" },
      vitest: { version: "5.0.0" },
    },
  }),
  "yarn.lock": `# yarn lockfile v1\n\n\n"@s/top@^1", "@s/top@1":\n  version "1.0.0"\n  dependencies:\n    deep "^2"\n
deep@^2:\n  version "2.0.0"\n\nside@^3:\n  version "3.0.0"\n\nlint@^4:\n  version "4.0.0"\n\nvitest@^5:\n  version "5.0.0"\n`,
  "berry/yarn.lock": `__metadata:\n  version: 8\n\n"@s/top@npm:^1":\n  version: 1.0.0\n  dependencies:\n    other: "npm:^1"\n  peerDependencies:\n    deep: ^2\n  linkType: hard\n
"deep@npm:^2":\n  version: 2.0.0\n\n"side@npm:^3":\n  version: 3.0.0\n\n"lint@npm:^4":\n  version: 4.0.0\n\n"vitest@npm:^5":\n  version: 5.0.0\n`,
  "pnpm-lock.yaml": `lockfileVersion: '9.0'\n\nimporters:\n\n  .:\n    dependencies:\n      side:\n        specifier: ^3\n        version: 3.0.0\n
packages:\n\n  '@s/top@1.0.0':\n    resolution: {integrity: a}\n\n  lint@4.0.0:\n    resolution: {integrity: b}\n\n  vitest@5.0.0:\n    resolution: {integrity: c}\n
snapshots:\n\n  deep@2.0.0: {}\n\n  '@s/top@1.0.0(peer@1.1.1)':\n    dependencies:\n      other: 1.1.1\n    optionalDependencies:\n      deep: 2.x\n`,
  "bun.lock": `{"packages": {"@s/top": ["@s/top@1.0.0", "", {"dependencies": {"deep": "^2"}}], "@s/top/deep": ["deep@2.0.0"],
    "side": ["side@3.0.0"], "lint": ["lint@4.0.0"], "vitest": ["vitest@5.0.0"],},}`,
};

for (const [title, text] of Object.entries(LOCKFILES)) {
  const lockfile = title.replace("berry/", "");
  const bump = (version: string) => ({ [lockfile]: text.replace(version, "9.9.9") });
  selects(
    title,
    {
      "package.json":
        '{"dependencies": {"@s/top": "^1", "side": "^3"}, "devDependencies": {"lint": "^4", "vitest": "^5"}}',
      [lockfile]: text.replaceAll("\n", "\r\n"),
      "lib.js": "import top from '@s/top/sub'; export const value = () => top();",
      "top.test.js": using("./lib"),
      "side.test.js": "import 'side';",
    },
    [
      ["a package picks its users", { ...bump("3.0.0"), "package.json": ["^3", "^9"] }, "side"],
      ["a dependency's dependency picks its users", bump("2.0.0"), "top"],
      ["a package that no test loads picks nothing", bump("4.0.0"), ""],
      ["the runner picks all", bump("5.0.0"), "side top"],
      ["a merge conflict picks all", { [lockfile]: `<<<<<<< ours\n${text}` }, "side top"],
    ],
  );
}

selects(
  "a page that imports code and is not read",
  {
    "package.json": '{"scripts": {"test": "vitest"}}',
    "button.js": source("button"),
    "page.mdx": 'import { value } from "./button";\n\n# {value()}',
    "page.test.js": "import page from './page.mdx'; render(page);",
    "other.test.js": "run();",
  },
  [["is picked for any code of its package", edit("button.js"), "page"]],
);
