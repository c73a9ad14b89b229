import { execFileSync } from "node:child_process";
import fc from "fast-check";

const MODULES = 6;
const range = (length: number) => [...Array(length).keys()];
const PARTS = ["limit", "low", "high", "left", "right", "fault", "extra", "route", "override", "data", "moved", "note"];

/** A project is a number for each of its choices; an edit sets some of them. */
export type Choices = Record<string, number>;

export const edits = fc.dictionary(
  fc.constantFrom(
    ...range(MODULES).flatMap((index) => [...PARTS, "low", "high", "low", "high"].map((part) => `${part}${index}`)),
  ),
  fc.nat(11),
  { minKeys: 1, maxKeys: 2 },
);

export const GENERATED_TESTS = range(4).map((index) => `test/t${index}.test.js`);

function moduleFiles(index: number, choices: Choices) {
  const choice = (part: string) => choices[`${part}${index}`] ?? 0;
  const later = (part: string, step: number) => index + 1 + ((choice(part) + step) % 2);
  const call = (target: number) => (target < MODULES ? `all.run${target}(x)` : "x");
  const source = `// ${choice("note")}
import { readFileSync } from "node:fs";
import * as all from "ROOT/index.js";

const LIMIT = ${3 + (choice("limit") % 6)};

class Base {
  step(x) {
    return x + 1;
  }
}

class Shape extends Base {
  ${choice("override") % 2 ? "step(x) {\n    return x + 2;\n  }" : ""}
}

function low(x) {
  const data = readFileSync(new URL("ROOT/data/d${index}.txt", import.meta.url), "utf8");
  return ${choice("low")} + Number(data) + ${call(later("left", 0))};
}

function high(x) {
  function inner(y) {
    if (y === ${choice("fault") === 11 ? 10 : -1}) throw new Error("fault");
    return ${choice("extra") % 3 ? `extra(y)` : "y"};
  }
  const start = ${choice("high")} + inner(x);
  return start + new Shape().step(${call(later("right", 1))});
}
${choice("extra") % 3 ? `\nfunction extra(y) {\n  return y * ${choice("extra")};\n}\n` : ""}
export function first(x) {
  return x < LIMIT ? low(x) : high(x);
}

export function second(x) {
  return x < LIMIT ? high(x) : low(x);
}
`;
  const [here, moved] = [`src/m${index}.js`, `src/moved/m${index}.js`];
  const isMoved = choice("moved") % 4 === 3;
  return {
    files: {
      [here]: isMoved ? null : source.replaceAll("ROOT", ".."),
      [moved]: isMoved ? source.replaceAll("ROOT", "../..") : null,
      [`data/d${index}.txt`]: String(choice("data")),
    },
    route: `export { ${choice("route") % 3 === 2 ? "second" : "first"} as run${index} } from "./${isMoved ? moved : here}";\n`,
  };
}

/** Functions that branch, constants, overrides, a barrel, data files and moves, with tests that Node runs by itself. */
export function generatedFiles(choices: Choices) {
  const modules = range(MODULES).map((index) => moduleFiles(index, choices));
  const tests = GENERATED_TESTS.map((file, index) => [
    file,
    `import { test } from "node:test";\nimport { run${index} } from "../index.js";\ntest("runs", () => void run${index}(${[1, 10, 5, 10][index]}));\n`,
  ]);
  return Object.assign(
    {
      "package.json": '{"type":"module","scripts":{"test":"node --test"}}',
      "index.js": modules.map(({ route }) => route).join(""),
    },
    Object.fromEntries(tests),
    ...modules.map(({ files }) => files),
  );
}

/** What each test's call returns or throws. A test whose result changes could fail, whatever it asserts. */
export function resultsIn(folder: string): string[] {
  const script = `const all = await import("./index.js");
    const result = (x, index) => { try { return String(all["run" + index](x)); } catch (error) { return error.message; } };
    console.log([1, 10, 5, 10].map(result).join());`;
  return execFileSync(process.execPath, ["--input-type=module", "-e", script], { cwd: folder, encoding: "utf8" })
    .trim()
    .split(",");
}
