import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { extractorOf } from "./extractor.ts";

const kotlin = await extractorOf("kotlin");
const java = await extractorOf("java");

const codeOf = (facts) => Object.fromEntries(facts.body.source.code.map((code) => [code.id, code]));

describe("valid Kotlin that the grammar misreads", () => {
  test.each([
    ["an annotation class", "@Target(A.B)\nannotation class Q", "Q"],
    ["an annotated class", "@RunWith(A::class)\n@Config(sdk = [1])\nclass T {\n  fun f() {}\n}", "T.f T"],
    ["an annotated private function", "@Preview\n@Composable\nprivate fun P() {\n  g()\n}", "P"],
    ["an annotated constant", "@Internal const val A = 1", "A"],
    ["a class on one line", "class A {fun f() = '}'}\nobject B { val c = 1 }", "A.f A B.c B"],
    [
      "a constructor on its own line",
      "class A\n  @Inject // why\n  internal constructor(b: B) {\n  fun f() {}\n}",
      "A.constructor A.f A",
    ],
    [
      "annotated accessors",
      "class A {\n  var b: Int\n    @Synchronized get() = 1\n\n    @Synchronized set(value) {}\n}",
      "A.b A",
    ],
    ["names like keywords", "fun f() {\n  val open: Int\n  g()\n  in1.skip()\n  h { open(1) }\n}", "f"],
    ["a context parameter", "context(a: A)\nfun f() {}", "f"],
    [
      "a suspending lambda and function",
      "fun f() {\n  var invoked = false\n  suspend fun g() {}\n  val h = suspend { 1 }\n}",
      "f.g f",
    ],
    [
      "rare names and lists",
      "annotation class A(vararg data: Int, val b: IntArray = [])\nval c = String?::plus",
      "A.constructor A.b A c",
    ],
    ["a guard", "fun f(a: Any) = when (a) {\n  is B if a.c -> 1\n  else -> 2\n}", "f"],
    ["a string with two dollars", 'val a = $$"$b"', "a"],
    [
      "a header with everything",
      '/* a /* b */ */\n@file:[A B]\n@file:C("(", ")")\npackage a.`b c`;import d.* // e\nimport f.G as H\nclass I',
      "I",
    ],
  ])("%s", (_, text, ids) => expect(Object.keys(codeOf(kotlin(text))).join(" ")).toBe(ids));

  test.each([
    ["!a.b(1)", "a;b/1"],
    ["1 + a.b<C>(1) { }", "a;b/2"],
    ["a<B>(c)", "a/1"],
    ["a<B> { }", ":B"],
    ['"$a"', "a"],
    ["a!!?.b::c", "a;b;c/*"],
    ["A<B>::class", "A;<class>"],
  ])("%s refers to %s", (expression, reference) => {
    expect(codeOf(kotlin(`fun f() {\n  ${expression}\n}`)).f.references).toContain(reference);
  });
});

test("lines are those of the file, also after a repair", () => {
  const code = codeOf(kotlin("package a\n\nclass A { fun f() = 1 }\n\nfun g() {\n}\n"));
  expect([code["A.f"].lines, code.g.lines]).toEqual([
    [3, 3],
    [5, 6],
  ]);
});

test("a body's edit changes only that function's body hash", () => {
  const hashes = (text) => kotlin(text).body.source.code.map(({ hash, bodyHash }) => [hash, bodyHash]);
  const [[localHash, localBody], outer] = hashes("fun f() {\n  fun g() = 1\n}");
  const [edited, editedOuter] = hashes("fun f() {\n  fun g() = 2\n}");
  expect([edited[0], editedOuter]).toEqual([localHash, outer]);
  expect(edited[1]).not.toBe(localBody);
});

const samples = [
  [
    "kotlin",
    kotlin,
    'package a\nimport b.C\nclass D(val e: Int = 1) : C(e) {\n  val f by lazy { "g$e" }\n  override fun h(vararg i: C): Int {\n    for ((j, k) in i) j[k] += e\n    return try { when (val l = i[0]) { is D -> 1\n else -> 2 } } catch (m: E) { 3 }\n  }\n}\n',
  ],
  [
    "java",
    java,
    'package a;\nimport b.*;\nclass D<T> extends C {\n  static int e = 1, f[] = {2};\n  Runnable x = () -> { int y = 4; };\n  @G(h = "i") <U> int j(U... k) {\n    try (var l = new M<T>() { void n() {} }) { return k instanceof O p ? p.q(r -> (int) r) : D.this.e; } catch (S | V w) { return 3; }\n  }\n}\n',
  ],
];

describe.each(samples)("%s", (_, extract, text) => {
  test("comments and layout change no hash", () => {
    const lines = text.split("\n");
    const noise = fc.array(fc.constantFrom("", "  ", "\n", " // note", " /* note */", "\n/** Note. */"), {
      minLength: lines.length,
      maxLength: lines.length,
    });
    expect(extract(text).outline.source.unparsed).toBeUndefined();
    fc.assert(
      fc.property(noise, (ends) => {
        expect(extract(lines.map((line, index) => line + ends[index]).join("\n")).body.hash).toBe(
          extract(text).body.hash,
        );
      }),
      { seed: 1, numRuns: 40 },
    );
  });

  test("an edit of any name or number changes a hash", () => {
    const { hash } = extract(text).body;
    const unnoticed = [...text.matchAll(/\w+/g)].filter(
      ({ index }) => extract(`${text.slice(0, index)}z${text.slice(index + 1)}`).body.hash === hash,
    );
    expect(unnoticed).toEqual([]);
  });

  test("mangled text gives facts", () => {
    fc.assert(
      fc.property(fc.nat(text.length), fc.nat(20), fc.string({ maxLength: 3 }), (at, cut, put) => {
        expect(extract(text.slice(0, at) + put + text.slice(at + cut)).outline.source).toBeDefined();
      }),
      { seed: 1, numRuns: 100 },
    );
  });

  test("a long sum needs no deep stack", () => {
    const sum = Array(400).fill("a").join(" + ");
    expect(
      extract(extract === java ? `class A { int b = ${sum}; }` : `val b = ${sum}`).outline.source.unparsed,
    ).toBeUndefined();
  });
});

test.each(["gradle", "maven", "version catalog", "class list", "settings"])(
  "any text is a %s file",
  async (dialect) => {
    const extract = await extractorOf(dialect);
    const pieces = fc.array(
      fc.constantFrom(
        "productFlavors {",
        "}",
        '"',
        "/*",
        "<project>",
        "</a>",
        "[plugins]\n",
        "a = 1\n",
        "include(",
        "E.entries",
        "\\",
      ),
    );
    fc.assert(
      fc.property(pieces, (parts) => {
        expect(extract(parts.join("")).body.hash).toBeTypeOf("number");
      }),
      { seed: 1, numRuns: 100 },
    );
  },
);
