import fc from "fast-check";
import { expect, test } from "vitest";
import { joinPages, paged } from "./paging.ts";

const AGENT = { unlimited: false };
const names = (count) => Array.from({ length: count }, (_, index) => `src/módulo/file-${index}.test.ts`);

test("a limit cuts each named list, and leaves the others whole", () => {
  const result = { tests: ["a", "b", "c"], untested: ["x"], commands: ["a", "b", "c"] };
  const page = (request) => paged(result, ["tests", "untested"], request, AGENT);

  expect(page({})).toEqual(result);
  expect(page({ limit: 2 })).toEqual({ ...result, tests: ["a", "b"], totals: { tests: 3 }, next_cursor: "2" });
  expect(page({ cursor: "2" })).toEqual({ ...result, tests: ["c"], untested: [], totals: { tests: 3, untested: 1 } });
});

test("a default answer fills 10 KB, and the CLI's has everything", () => {
  const result = { repositories: [{ tests: names(900) }, { status: "error" }, { tests: names(500) }] };
  const size = Buffer.byteLength(JSON.stringify(paged(result, ["tests"], {}, AGENT)));

  expect(size).toBeGreaterThan(9500);
  expect(size).toBeLessThan(10_000);
  expect(paged(result, ["tests"], {}, { unlimited: true })).toEqual(result);
});

test("the pages of any result join to that result", () => {
  const entry = fc.nat(12_000).map((length) => "x".repeat(length));
  const part = fc.record({ tests: fc.array(entry), files: fc.array(fc.nat()) });
  const whole = fc.oneof(part, fc.record({ repositories: fc.array(part, { maxLength: 3 }) }));
  const property = fc.property(
    whole,
    fc.option(fc.integer({ min: 1, max: 4 }), { nil: undefined }),
    (result, limit) => {
      const page = (cursor) => paged(result, ["tests", "files"], { limit, cursor }, AGENT);
      let joined = page(undefined);
      while (joined.next_cursor) joined = joinPages(joined, page(joined.next_cursor));
      expect(joined).toEqual(result);
    },
  );
  fc.assert(property, { seed: 1 });
});
