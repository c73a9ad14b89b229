import { expect, test } from "vitest";
import { createProject } from "../../../../test/support/selection.ts";
import { selects } from "../../../../test/support/typescript.ts";

selects(
  "ES modules",
  {
    "math.ts": `export const BASE = 10;
      export function add(a: number, b = zero()) { return a + b; }
      export const sub = (a: number, b: number) => a - b - BASE;
      function zero() { return 0; }
      export default function mul(a: number) { const add = 2; return a * add; }
      export type Unit = "m";`,
    "other.ts": "export const add = () => 'other'; export const sub = () => 'less';",
    "effects.ts":
      "import './first'; import './second'; const a = start(); const b = 1; function start() { return 'go'; } log(1); log(2);",
    "first.ts": "globalThis.x = 1;",
    "second.ts": "globalThis.x = 2;",
    "index.ts": "export * from './math'; export { default as mul } from './math'; export * as more from './other';",
    "outer.ts": "export * from './index'; export * from './outer';",
    "add.test.ts": "import { add } from './outer'; test('adds', () => add(1)); function unused() { return 1; }",
    "sub.test.ts": "import * as all from './index'; test('subtracts', () => all.sub(1, 2));",
    "mul.test.ts": "import { mul, BASE } from './index'; test('multiplies', () => mul(1));",
    "more.test.ts": "import { more } from './index'; test('more', () => more.add());",
    "every.test.ts": "import * as all from './other'; test('all', () => Object.values(all).map((f) => f()));",
    "lazy.test.ts":
      "test('lazy', async () => { const { sub } = await import('./other'); const m = await import('./other.js'); m.sub(sub()); });",
    "effects.test.ts": "import './effects';",
    "type.test.ts": "import type { Unit } from './math'; const u: Unit = 'm';",
  },
  [
    ["a function picks its users, through barrels", { "math.ts": ["a + b", "b + a"] }, "add"],
    ["a default argument is code", { "math.ts": ["return 0", "return 1"] }, "add"],
    ["a namespace's member is followed", { "math.ts": ["a - b", "b - a"] }, "sub"],
    ["a constant picks those who use it, not those who import it", { "math.ts": ["10", "11"] }, "sub"],
    ["a default export is followed", { "math.ts": ["= 2", "= 3"] }, "mul"],
    ["a namespace that is passed on uses all its exports", { "other.ts": ["'other'", "'else'"] }, "every more"],
    ["a dynamic import's members are followed", { "other.ts": ["'less'", "'fewer'"] }, "every lazy"],
    [
      "comments, layout and quotes pick nothing",
      { "other.ts": '// hi\nexport const add = () => ("other")\n/** x */ export const sub = () => "less"' },
      "",
    ],
    ["types pick nothing", { "math.ts": ["(a: number, b: number)", "<T>(a: T, b?: string): unknown"] }, ""],
    ["a new function picks nothing", { "math.ts": ["export type", "export const fresh = () => 1; export type"] }, ""],
    [
      "a new export picks those who use them all",
      { "other.ts": ["export const sub", "export const c = 1; export const sub"] },
      "every",
    ],
    [
      "load-time code picks every importer",
      { "math.ts": ["export type", "console.log(1); export type"] },
      "add more mul sub",
    ],
    [
      "a value that throws at load picks every importer",
      { "other.ts": ["export const sub", "const c = missing; export const sub"] },
      "add every lazy more mul sub",
    ],
    ["a function that runs at load picks the importers", { "effects.ts": ["'go'", "'stop'"] }, "effects"],
    [
      "reordered imports are a change",
      { "effects.ts": ["'./first'; import './second'", "'./second'; import './first'"] },
      "effects",
    ],
    ["reordered statements are a change", { "effects.ts": ["log(1); log(2);", "log(2); log(1);"] }, "effects"],
    ["a retargeted re-export picks its users", { "index.ts": ["default as mul", "sub as mul"] }, "mul"],
    [
      "a new name shadows a star export",
      { "index.ts": ["export * as", "export const add = () => 0; export * as"] },
      "add",
    ],
    ["a removed export breaks those who only import it", { "math.ts": ["export const BASE", "const BASE"] }, "mul"],
    ["a deleted file picks its importers", { "first.ts": null }, "effects"],
    ["a new file shadows another", { "first.js": "globalThis.x = 3;" }, "effects"],
    ["a moved file picks its importers", { "first.ts": null, "first/index.ts": "globalThis.x = 1;" }, "effects"],
    ["any code of a test file picks it", { "add.test.ts": ["return 1", "return 2"] }, "add"],
    ["a new test is picked", { "new.spec.js": "test('new', () => {});" }, "new"],
    ["a comment that acts is code", { "add.test.ts": ["import", "// @jsxImportSource preact\nimport"] }, "add"],
    ["a syntax error picks the file's importers", { "other.ts": ["=> 'less'", "=> ("] }, "add every lazy more mul sub"],
    [
      "a name that is declared twice stops the whole file",
      { "other.ts": ["'less'", "{ let a; let a; }"] },
      "add every lazy more mul sub",
    ],
    ["a syntax error in a test picks it", { "add.test.ts": ["test(", "test(("] }, "add"],
  ],
);

selects(
  "names that come to stand for something else",
  {
    "lib.js": "export const a = () => 1; export const b = () => 2;",
    "swap.js":
      "import { a as x, b as y } from './lib'; import { map as m } from 'lodash'; export const f = () => x() - y(); export const g = () => m();",
    "late.js": "const limit = 1; export const value = read(); function read() { return limit; }",
    "cfg.js": "export const cfg = { db: { url: 'a' } };",
    "reads.js":
      "import { cfg } from './cfg'; export const table = { url: cfg.db.url, run: () => 'run' }; export const idle = 1;",
    "broken.js": "import { a } from './lib'; export const use = () => a( ;",
    "f.test.js": "import { f } from './swap'; f();",
    "g.test.js": "import { g } from './swap'; g();",
    "late.test.js": "import './late';",
    "idle.test.js": "import { idle } from './reads'; idle;",
    "broken.test.js": "import { use } from './broken';",
  },
  [
    ["two imports swap their names", { "swap.js": ["a as x, b as y", "a as y, b as x"] }, "f"],
    ["another export of a package is imported", { "swap.js": ["map as", "filter as"] }, "g"],
    [
      "a constant moves past the code that needs it",
      { "late.js": "export const value = read(); const limit = 1; function read() { return limit; }" },
      "late",
    ],
    ["a member that is read at load may be gone", { "cfg.js": ["db:", "store:"] }, "idle"],
    ["a function that is only stored at load does not run", { "reads.js": ["'run'", "'walk'"] }, ""],
    ["a file with an old syntax error reaches all that it imports", { "lib.js": ["2", "3"] }, "broken f"],
  ],
);

selects(
  "CommonJS",
  {
    "package.json": '{"name": "self", "main": "index.js"}',
    "index.js": `const { one } = require("./named"); const Klass = require("./klass");
      exports.one = one; exports.two = require("./named").two; module.exports.make = () => new Klass();
      exports.both = function () { return exports.one() + this.two(); };`,
    "named.js": "function one() { return 1; } module.exports = { one, two() { return 2; }, three: () => 3 };",
    "klass.js": "module.exports = class Klass { used() { return 'used'; } spare() { return 'spare'; } };",
    "old.js": `function Old() {} Old.prototype.run = function () { return "old"; }; exports = module.exports = Old;`,
    "umd.js": "(function (root) { root.go = function () { return 'umd'; }; })(module.exports); if (!root) return;",
    "single.js": "module.exports = new (class { hello() { return 'hello'; } })();",
    "legacy.ts": "import named = require('./named'); export = () => named.three();",
    "test/one.test.js": "const lib = require('..'); lib.one();",
    "test/two.test.js": "test('two', () => require('self').two());",
    "test/both.test.js": "const { both } = require('../'); both();",
    "test/make.test.mjs": "import lib from '../index.js'; lib.make().used();",
    "test/old.test.js": "const Old = require('../old'); new Old().run(); require('../umd').go();",
    "test/single.test.js": "const { hello } = require('../single'); hello(); require('../legacy')();",
  },
  [
    ["an export of an object", { "named.js": ["return 1", "return 0"] }, "both one"],
    ["a method of the exports, and `this`", { "named.js": ["return 2", "return 0"] }, "both two"],
    ["TypeScript's own forms", { "named.js": ["3", "4"] }, "single"],
    ["a class as the whole export", { "klass.js": ["'used'", "''"] }, "make"],
    ["its method that nothing mentions", { "klass.js": ["'spare'", "''"] }, ""],
    ["a prototype's method", { "old.js": ['"old"', '""'] }, "old"],
    ["exports that code makes", { "umd.js": ["'umd'", "''"] }, "old"],
    ["an instance as the whole export", { "single.js": ["'hello'", "''"] }, "single"],
  ],
);

selects(
  "classes and objects",
  {
    "shapes.ts": `import { EventEmitter } from "node:events"; import { Writable } from "node:stream"; import type { Plugin } from "lib";
      import express from "express";
      export class Shape { size = 1; static made = 0; #secret() { return "secret"; } area() { return this.scale() + this.#secret(); }
        scale() { return "scale"; } idle() { return "idle"; } get label() { return "label"; } toString() { return "text"; }
        *[Symbol.iterator]() { yield "item"; } onSave = () => "saved"; }
      export class Square extends Shape { side() { return "side"; } }
      export class Visitor { visit(kind) { return this[kind](); } }
      export class Printer extends Visitor { leaf() { return "leaf"; } }
      export class Bus extends EventEmitter { quiet() { return "quiet"; } emit() { return "emit"; } }
      export class Sink extends Writable { _write() { return "written"; } }
      export class Hooks implements Plugin { setup() { return "setup"; } }
      export class Guard { check() { return "check"; } }
      export function serve() { const app = express(); const guard = new Guard(); app.use({ guard }); }
      export const api = { list() { return this.page(); }, page() { return "page"; }, drop: () => "drop" };
      export enum Mode { A, B }`,
    "service.ts":
      "import { Repo } from './repo'; @Injectable() export class Service { constructor(repo: Repo) {} hook() { return 'hook'; } }",
    "repo.ts": "export class Repo { constructor() { this.ready = 'ready'; } }",
    "kit.ts": "import * as tools from './tools'; export const kit = () => 0; Object.assign(kit, tools);",
    "tools.ts": "export const saw = () => 'saw'; export const drill = () => 'drill';",
    "area.test.ts": "import { Shape } from './shapes'; if (mode === 'idle') new Shape().area();",
    "square.test.ts": "import { Square } from './shapes'; new Square().area();",
    "named.test.ts":
      "import { Shape } from './shapes'; vi.spyOn(shape, 'idle'); call(Shape, `on${event}`); expect(s).toMatchObject({ label: 1 });",
    "visit.test.ts": "import { Printer } from './shapes'; new Printer().visit(kind);",
    "outside.test.ts": "import { Bus, Sink, Hooks, serve } from './shapes'; use(Bus, Sink, Hooks); serve();",
    "list.test.ts": "import { api, Mode } from './shapes'; api.list(Mode.A);",
    "whole.test.ts": "import { api } from './shapes'; register(api);",
    "service.test.ts": "import './service';",
    "saw.test.ts": "import { kit } from './kit'; kit.saw();",
    "kit.test.ts": "import { kit } from './kit'; kit[name]();",
  },
  [
    ["a method needs its class and a mention", { "shapes.ts": ['"scale"', '""'] }, "area square"],
    ["a private method", { "shapes.ts": ['"secret"', '""'] }, "area square"],
    ["a string is a mention, unless it is only compared", { "shapes.ts": ['"idle"', '""'] }, "named"],
    ["a built name mentions what it can match", { "shapes.ts": ['"saved"', '""'] }, "named"],
    ["a matcher reads getters", { "shapes.ts": ['"label"', '""'] }, "named"],
    ["a field runs with its class", { "shapes.ts": ["size = 1", "size = 2"] }, "area named square"],
    ["toString is called unnamed", { "shapes.ts": ['"text"', '""'] }, "area named square"],
    ["an iterator is called unnamed", { "shapes.ts": ['"item"', '""'] }, "area named square"],
    ["a method that nothing mentions", { "shapes.ts": ['"side"', '""'] }, ""],
    ["a new method that nothing mentions", { "shapes.ts": ["idle()", "fresh() {} idle()"] }, ""],
    ["a new override", { "shapes.ts": ["side()", "scale() {} side()"] }, "square"],
    ["a removed method", { "shapes.ts": ['idle() { return "idle"; }', ""] }, "named"],
    ["another base class", { "shapes.ts": ["Square extends Shape", "Square extends Object"] }, "square"],
    ["a call of this[key] keeps the hierarchy live", { "shapes.ts": ['"leaf"', '""'] }, "visit"],
    ["a well-known base calls only its own methods", { "shapes.ts": ['"quiet"', '""'] }, ""],
    ["a well-known base's own method", { "shapes.ts": ['"emit"', '""'] }, "outside"],
    ["any other base from outside calls anything", { "shapes.ts": ['"written"', '""'] }, "outside"],
    ["so does an interface from outside", { "shapes.ts": ['"setup"', '""'] }, "outside"],
    ["so does a library that is given an instance", { "shapes.ts": ['"check"', '""'] }, "outside"],
    ["an object's method, through this", { "shapes.ts": ['"page"', '""'] }, "list whole"],
    ["an object that is passed on has all its methods live", { "shapes.ts": ['"drop"', '""'] }, "whole"],
    ["reordered enum entries", { "shapes.ts": ["A, B", "B, A"] }, "list"],
    ["a decorated class may be called by anything", { "service.ts": ["'hook'", "''"] }, "service"],
    ["its parameters' types are values", { "repo.ts": ["'ready'", "''"] }, "service"],
    ["a namespace that is copied onto a function needs mentions", { "tools.ts": ["'drill'", "''"] }, "kit"],
    ["and gets them", { "tools.ts": ["'saw'", "''"] }, "kit saw"],
  ],
);

selects(
  "JSX",
  {
    "package.json": '{"name": "ui", "exports": {"./jsx-runtime": "./dist/runtime.js"}}',
    "tsconfig.json": '{"compilerOptions": {"jsxImportSource": "ui"}}',
    "src/runtime.ts": "export const jsx = () => 'automatic';",
    "src/dom/jsx-runtime.ts": "export const jsx = () => 'dom';",
    "src/make.ts": "export const make = () => 'classic';",
    "src/parts.tsx":
      "export const Button = () => <b>\n  Save\n  {/* why */}\n</b>; export const Icon = () => <></>; export const b = () => 'tag';",
    "src/button.test.tsx": "import { Button, b } from './parts'; <Button />;",
    "src/icon.test.tsx": "import * as parts from './parts'; <parts.Icon />;",
    "src/pragma.test.tsx": "/** @jsxImportSource ./dom */ <i />;",
    "src/classic.test.jsx": "/** @jsx make */ import { make } from './make'; <i />;",
  },
  [
    ["a component", { "src/parts.tsx": ["Save", "Send"] }, "button"],
    ["a namespace's component", { "src/parts.tsx": ["<></>", "<>!</>"] }, "icon"],
    ["layout and comments in markup", { "src/parts.tsx": ["\n  Save\n  {/* why */}\n", "Save"] }, ""],
    ["a tag in lower case is no reference", { "src/parts.tsx": ["'tag'", "''"] }, ""],
    ["the runtime that tsconfig names", { "src/runtime.ts": ["automatic", ""] }, "button classic icon"],
    ["the runtime that a pragma names", { "src/dom/jsx-runtime.ts": ["'dom'", "''"] }, "pragma"],
    ["a classic factory", { "src/make.ts": ["classic", ""] }, "classic"],
  ],
);

selects(
  "components and types",
  {
    "Card.vue": `<template>\n  <!-- note --><my-badge @click="open" /><AutoIcon /></template>
      <script setup lang="ts" generic="T extends Array<string>">import MyBadge from "./Badge.vue"; import { format } from "./format"; import type { Props } from "./props";
      defineProps<Props>(); function open() { return format(); }</script><style>a { color: red }</style>`,
    "Badge.vue": "<template>badge</template><script>export default { methods: { tap() { return 'tap'; } } }</script>",
    "AutoIcon.vue": "<template>icon</template>",
    "Counter.svelte":
      "<script>import { step } from './format'; export let count = 0; $: twice = count * 2;</script><b on:click={step}>{count}</b>",
    "format.ts":
      "export const format = () => 'format'; export const step = () => 'step'; export const spare = () => 'spare';",
    "props.ts": "export interface Props { title: string }",
    "units.ts": "const UNITS = ['m'] as const; export type Unit = (typeof UNITS)[number];",
    "globals.d.ts": "declare const BUILD: string;",
    "card.test.ts": "import Card from './Card.vue'; mount(Card);",
    "counter.test.ts": "import Counter from './Counter.svelte'; render(Counter);",
    "units.test.ts": "import type { Unit } from './units'; expectTypeOf<Unit>().toBeString();",
  },
  [
    ["a template", { "Badge.vue": ["badge", "pill"] }, "card"],
    ["a component's options", { "Badge.vue": ["'tap'", "''"] }, "card"],
    ["a comment in a template", { "Card.vue": ["note", "remark"] }, ""],
    ["a component that is imported for its tag", { "AutoIcon.vue": ["icon", "image"] }, "card"],
    ["what a Vue script uses", { "format.ts": ["'format'", "''"] }, "card"],
    ["what Svelte markup uses", { "format.ts": ["'step'", "''"] }, "counter"],
    ["what neither uses", { "format.ts": ["'spare'", "''"] }, ""],
    ["a script that does not parse", { "Counter.svelte": ["count = 0", "= 0"] }, "counter"],
    ["the type of defineProps", { "props.ts": ["title:", "title?:"] }, "card"],
    ["a type that a test asserts", { "units.ts": ["[number]", "[0]"] }, "units"],
    ["the value behind such a type", { "units.ts": ["'m'", "1"] }, "units"],
    ["a global type", { "globals.d.ts": ["string", "number"] }, "units"],
  ],
);

test("a pick names the chain of declarations, and a syntax error says why it widens", async () => {
  const project = createProject({
    "a.ts":
      "export class Cart { total() { const sum = () => price(); return sum(); } }\nfunction price() { return 1; }",
    "index.ts": "export * from './a';",
    "a.test.ts": "import { Cart } from './index'; new Cart().total();",
  });
  const { picks } = await project.analyse({ "a.ts": ["return 1", "return 2"] });
  expect(picks.map(({ confidence, chain }) => [confidence, chain.length])).toEqual([[80, 4]]);
  const { widened } = await project.analyse({ "a.ts": ["return 1", "return ("] });
  expect(widened).toEqual([{ file: "a.ts", cause: "it has a syntax error (Unexpected token)" }]);
});
