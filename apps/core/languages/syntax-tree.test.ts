import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Language, Parser } from "web-tree-sitter";
import { installedFile } from "../installation.ts";
import { Hasher } from "./hash.ts";
import { hashSyntax, loadParser } from "./syntax-tree.ts";

const samples = {
  python: `import a.b as c  # é😀\n@d\nclass E(F, g=1):\n    def h(self, i: int = 2, *j):\n        return f"{i!r:>{j}} \\n ${"x".repeat(300)}" if not i in j else [k for k in j]\n`,
  go: "package a\n// b\ntype C[T any] struct { D; e, f *T `g` }\nfunc (c C[T]) H(i ...int) (err error) { for j := range i { c.k(j) }; return }\n",
  java: 'package a; /* b */ class C<T> extends D { @E(f = "g") int h(int... i) { return i[0] > 1 ? j::k : new C<>() {}; } }',
  kotlin:
    'package a\n// b\nclass C(val d: Int) : E() {\n  fun `f g`(h: Int = 1) = "$h ${d + 1}".let { it.length }\n}\n',
};

function readWithCursor(cursor) {
  const { nodeType: type, nodeTypeId: typeId, startIndex: start, endIndex: end } = cursor;
  const node = { type, typeId, field: cursor.currentFieldName ?? undefined, start, end, children: [] };
  if (cursor.gotoFirstChild()) {
    do node.children.push(readWithCursor(cursor));
    while (cursor.gotoNextSibling());
    cursor.gotoParent();
  }
  return node;
}

test.each(Object.entries(samples))(
  "a %s tree equals the one that a cursor walks, broken code too",
  async (grammar, text) => {
    const parse = await loadParser(grammar);
    const parser = new Parser().setLanguage(
      await Language.load(installedFile(`dist/assets/tree-sitter-${grammar}.wasm`)),
    );
    const check = (source) => {
      expect(parse(source).root).toEqual(readWithCursor(parser.parse(source).walk()));
    };
    check(text);
    check("");
    expect(parse(text).hasError).toBe(false);
    fc.assert(
      fc.property(fc.nat(text.length), fc.nat(12), fc.string({ maxLength: 3 }), (at, cut, put) =>
        check(text.slice(0, at) + put + text.slice(at + cut)),
      ),
      { seed: 1, numRuns: 60 },
    );
  },
);

const parsePython = await loadParser("python");

describe("hashSyntax", () => {
  const hash = (text) => hashSyntax(new Hasher(), text, parsePython(text).root).value;

  test("leaves out comments, layout and trailing commas", () => {
    expect(hash("f(\n  a,  # first\n  b,\n)\n\nx = \\\n 1")).toBe(hash("f(a, b)\nx = 1"));
  });

  test.each([
    ['"\\n \\n"', '"\\n\\n"'],
    ["x[a,]", "x[a]"],
    ["(a,)", "(a)"],
    ["if a:\n  b\n  c", "if a:\n  b\nc"],
  ])("tells %j from %j", (one, other) => expect(hash(one)).not.toBe(hash(other)));
});
