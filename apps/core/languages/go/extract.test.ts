import fc from "fast-check";
import { expect, test } from "vitest";
import { go } from "./go.ts";

const extract = await go.extractor("go");

const SOURCE = `package a
import (
	b "c/d"
)
const (
	E, F = iota, 1
	G, H
)
type I[T b.J] struct {
	K map[string]T
}
func (i *I[T]) L(m ...int) (err error) {
	select {
	case n := <-b.O:
		return P(n, "%s.txt")
	}
	for E := range E {
		var q = func(r int) int { return r + E + G }
		i.K[q] = b.S{T: 1, U: V}
	}
	return
}
`;

const definitions = (text) => extract(text).body.source.definitions;
const hashes = (text) => definitions(text).map(({ name, hash, bodyHash }) => [name, hash, bodyHash]);

test("a local name hides a package's name only where it is in scope", () => {
  expect(definitions(SOURCE).at(-1)).toMatchObject({
    name: "I.L",
    lines: [12, 22],
    refs: ["I", "int", "error", "b.O", "P", "E", "G", "b.S", "V"],
    keys: ["U"],
    mentions: ["K"],
    strings: ["*.txt"],
  });
});

test("comments and layout change no hash", () => {
  const lines = SOURCE.split("\n");
  const endings = fc.array(fc.constantFrom("", " ", " // note", "\n", "\n/* note */"), {
    minLength: lines.length,
    maxLength: lines.length,
  });
  fc.assert(
    fc.property(endings, (added) => {
      expect(hashes(lines.map((line, index) => line.trim() + added[index]).join("\n"))).toEqual(hashes(SOURCE));
    }),
    { seed: 1, numRuns: 30 },
  );
});

test.each([
  ["go", SOURCE],
  ["go.mod", 'module "a"\nrequire (\n\tb v1 // indirect\n)\nreplace b => ../b\n'],
])("mangled %s text gives facts that are plain JSON", async (dialect, text) => {
  const read = await go.extractor(dialect);
  fc.assert(
    fc.property(fc.nat(text.length), fc.nat(30), fc.string({ maxLength: 4 }), (at, cut, put) => {
      const facts = read(text.slice(0, at) + put + text.slice(at + cut));
      expect(JSON.parse(JSON.stringify(facts))).toEqual(facts);
    }),
    { seed: 1, numRuns: 100 },
  );
});
