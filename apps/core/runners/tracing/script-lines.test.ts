import { expect, test } from "vitest";
import { lineFinder } from "./script-lines.ts";

const FILE = "// note\r\nfunction a(x: N) {}\r\nfunction b() {}\r\n";
const lineOfB = (ran, file = FILE) =>
  lineFinder(ran, file, "src/a.ts")?.(ran.indexOf("function b"), ran.indexOf("b() {}") + 6);
const mapped = (map) =>
  `function a(x) {}function b() {}\n//# sourceMappingURL=data:application/json;base64,${btoa(JSON.stringify({ version: 3, names: [], ...map }))}`;

test("text that is the file's own needs no map", () => {
  expect(lineOfB(FILE, `\uFEFF${FILE}`)).toBe(3);
  expect(lineOfB(`({"Object.<anonymous>":function(module,exports){${FILE}\n}});`)).toBe(3);
  expect(lineOfB(`${FILE.replace(": N", "   ")}\n\n//# sourceURL=a.ts`)).toBe(3);
});

test("compiled text is read through its map, behind the runner's wrapper", () => {
  const code = mapped({ sources: ["/ci/src/a.ts"], mappings: "AACA,gBACA" });
  expect([lineOfB(code), lineOfB(`'use strict';async (a,b)=>{{${code}\n}}`)]).toEqual([3, 3]);
});

test("nothing is concluded from text with no map, a broken one, or one of other files", () => {
  const texts = ["function b() {}", mapped({ sources: ["a.ts", "b.ts"], mappings: "AACA" }), mapped({}).slice(0, -8)];
  expect(texts.map((ran) => lineFinder(ran, FILE, "src/a.ts"))).toEqual([undefined, undefined, undefined]);
});
