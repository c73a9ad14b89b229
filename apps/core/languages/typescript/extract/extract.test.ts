import fc from "fast-check";
import { expect, test } from "vitest";
import { LOCKFILES } from "../dialects.ts";
import { language } from "../language.ts";

/** Each space is a place where layout or a comment may go. */
const SAMPLE = `import def , { a as b , type T } from "./a" ; import * as ns from "n" ;
export const table = { one : 1 , [ b ] : ( ) => ns . two ( ) , ... def } as const ;
export default class Box < T > extends ns . Base implements T { static n = 1 ; #p ? : string ; get size ( ) { return this . #p ?. length ; }
constructor ( private x : T , { y = 2 } : { y : 1 | 2 } ) { super ( ) ; } }
export function * run ( ... all : T [ ] ) { for ( const [ k , v ] of all ) { try { yield * k ; } catch ( e ) { v [ k ] ( e , \`a\${ k }\` ) ; } } }
enum E { A = 1 } switch ( b ) { case "x" : var z = < Box a = { 1 } /> ; default : z ||= - 1 ; } interface I { m ( ) : typeof table }`.replaceAll(
  "\n",
  " ",
);

const extract = await language.extractor("tsx");
const withoutLines = (text) => JSON.stringify(extract(text), (key, value) => (key === "lines" ? undefined : value));

test("layout and comments change no fact but lines", () => {
  expect(extract(SAMPLE).body.code.units[0].widens).toBeUndefined();
  const words = SAMPLE.split(" ");
  const gaps = fc.array(fc.constantFrom(" ", "  \t", " /* c */ ", "\n", " // c\n"), {
    minLength: words.length,
    maxLength: words.length,
  });
  fc.assert(
    fc.property(gaps, (chosen) => {
      // A line break is only layout where it cannot end a statement.
      const text = words.map(
        (word, index) => word + (chosen[index].includes("\n") && !/^[;,({]$/.test(word) ? " " : chosen[index]),
      );
      expect(withoutLines(text.join(""))).toBe(withoutLines(SAMPLE));
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("every edit of a token changes a fact", () => {
  const words = SAMPLE.split(" ");
  const swaps = {
    "||=": "&&=",
    "-": "+",
    "?.": ".",
    of: "in",
    get: "",
    static: "",
    var: "let",
    "*": "",
    "...": "",
    "?": "",
    private: "",
    "|": "&",
    1: "7",
    2: "7",
    k: "v",
    b: "c",
    T: "U",
    one: "uno",
    '"x"': '"y"',
  };
  const unseen = words.flatMap((word, index) => {
    if (!Object.hasOwn(swaps, word)) return [];
    return withoutLines(words.with(index, swaps[word]).join(" ")) === withoutLines(SAMPLE)
      ? [words.slice(index - 2, index + 2).join(" ")]
      : [];
  });
  expect(unseen).toEqual([]);
});

test.each([
  ["tsx", SAMPLE],
  ["dts", "export declare class A { m(): import('./b').B } declare global { var x: 1 }"],
  [
    "component",
    `<script lang="ts">import a from "./a"; let b = a;</script><p class="x">{b}</p><style src="./c.css"></style>`,
  ],
  ["script", "#!/usr/bin/env node\nmodule.exports = { a: require('./a').b };"],
  [
    "ts config",
    "const a = { b: c }, c = [a, ...a.b, /x/]; export default f(() => { if (a) return { ...a, d: join(__dirname, c) }; });",
  ],
  ["package.json", '{"name": "a", "scripts": {"test": "A=${B} jest \'a*\' && b | c"}, "dependencies": {"a": "1"}}'],
  ["yaml config", "spec:\n  - a\nrequire: b\n"],
  ...LOCKFILES.map((name) => [
    name,
    name.includes("json") || name === "bun.lock"
      ? '{"packages": {"node_modules/a": {"version": "1"}}}'
      : "packages:\n  version 1\n  a@1:\n    dependencies:\n      b: 1\n",
  ]),
])("mangled %s gives plain facts and never throws", async (dialect, text) => {
  const read = await language.extractor(dialect);
  fc.assert(
    fc.property(fc.nat(text.length), fc.nat(20), fc.string({ maxLength: 4 }), (at, cut, put) => {
      const facts = read(text.slice(0, at) + put + text.slice(at + cut));
      expect(JSON.parse(JSON.stringify(facts))).toEqual(facts);
    }),
    { seed: 1, numRuns: 150 },
  );
});

test.each(["(", "{a:", "a=>", "!", "a?b:", "if(a)b;else ", "if(a)", "<a>", "await ", "a.b().", "a+\n", "`${"])(
  "%j repeated does not overflow the parser's stack",
  (opener) => {
    expect(extract(`x = ${opener.repeat(60_000)}a`).body.code.units[0].widens).toBe("it is nested too deeply to parse");
  },
);

test("a long flat file is parsed, by raw transfer too", () => {
  const lines = Array.from({ length: 5000 }, (_, index) => `export const a${index} = '(é😀' // (\n`).join("");
  const { units } = extract(`${lines}export const last = () => {\n}`).body.code;
  expect([units.length, units.at(-1).lines]).toEqual([5003, [5001, 5002]]);
  expect(withoutLines(SAMPLE)).toContain("Box.size");
});
