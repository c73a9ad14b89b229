import fc from "fast-check";
import { expect, test } from "vitest";
import { python } from "./python.ts";

const extract = await python.extractor("python");

const SOURCE = `import os.path as p, typing as t
from . import a
if t.TYPE_CHECKING:
    from .b import B
type Alias[T] = list[T]
__all__ = ["f"]
__all__.extend(a.__all__)
x, y = z = a.make(), lambda k=1: k
@a.wrap(name="n")
class C(a.Base[int], metaclass=a.Meta):
    n: "B" = [i for i in a.items if i]
    async def f(self, q: int = 1, *r, s, **u) -> None:
        global x
        with open("%s.txt" % q) as (v, w):
            x = yield f"{v.name!r}_{w}" + "a.b".format()
        match q:
            case a.Point(left=0) | [1, *_]:
                del self.n[(m := 1)]
try:
    import fast
except ImportError as error:
    fast = None
`;

const hashes = (text) =>
  extract(text).body.module.definitions.map(({ name, hash, bodyHash }) => [name, hash, bodyHash]);

test("comments, blank lines and the depth of indentation change no hash", () => {
  const lines = SOURCE.split("\n");
  const endings = fc.array(fc.constantFrom("", "  ", "  # note", "\n", "\n# note"), {
    minLength: lines.length,
    maxLength: lines.length,
  });
  expect(extract(SOURCE).outline.module.broken).toBe(false);
  fc.assert(
    fc.property(endings, fc.constantFrom("  ", "    ", "\t"), (added, indent) => {
      const text = lines.map((line, index) => line.replaceAll("    ", indent) + added[index]).join("\n");
      expect(hashes(text)).toEqual(hashes(SOURCE));
    }),
    { seed: 1, numRuns: 30 },
  );
});

test.each([
  ["python", SOURCE],
  [
    "toml",
    '[project.scripts]\na = "b:c"\n[tool.pytest.ini_options]\naddopts = ["-p", "x"]\npython_files = "[a-z]*.py"\n',
  ],
  ["ini", "[pytest]\naddopts =\n  --ds=a.b\n[options.entry_points]\nconsole_scripts =\n  a = b:c\n"],
  ["lock", '[[package]]\nname = "a"\ndependencies = ["b>1"]\n[package.source]\nurl = "c"\n'],
  ["Pipfile.lock", '{"default": {"a": {"version": "1"}}, "_meta": {}}'],
  ["requirements", "-r a.txt\nb[c]==1 \\\n  --hash=d\n  # via e\n"],
  ["template", "{% include 'a.html' %}{{ b.c }}"],
])("mangled %s text gives facts that are plain JSON", async (dialect, text) => {
  const read = await python.extractor(dialect);
  fc.assert(
    fc.property(fc.nat(text.length), fc.nat(30), fc.string({ maxLength: 4 }), (at, cut, put) => {
      const facts = read(text.slice(0, at) + put + text.slice(at + cut));
      expect(JSON.parse(JSON.stringify(facts))).toEqual(facts);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test("a function's lines take in its decorators, and its body's hash leaves out nested bodies", () => {
  const text = (value) => `@a\ndef f():\n    def g():\n        return ${value}\n    return g\n`;
  const [[, outer, inner], [, sameOuter, otherInner]] = [1, 2].map(
    (value) => extract(text(value)).body.module.definitions,
  );
  expect([outer.lines, inner.name, inner.lines]).toEqual([[1, 5], "f.g", [3, 4]]);
  expect(sameOuter).toEqual(outer);
  expect(otherInner.hash).toBe(inner.hash);
  expect(otherInner.bodyHash).not.toBe(inner.bodyHash);
});

test("nesting that is too deep is a RangeError, after which the parser still works", () => {
  expect(() => extract(`x = ${"[".repeat(50_000)}${"]".repeat(50_000)}`)).toThrow(RangeError);
  expect(extract(SOURCE).outline.module.broken).toBe(false);
});
