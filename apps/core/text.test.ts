import { expect, test } from "vitest";
import { counted, decodeText, listed } from "./text.ts";

test("text saved with a byte-order mark and CRLF reads like clean text", () => {
  expect(decodeText(Buffer.from("\uFEFFa\r\nä\r\n"))).toBe("a\nä\n");
});

test("counts and lists read as English", () => {
  expect([counted(1, "test"), counted(0, "test"), counted(2, "retry", "retries")]).toEqual([
    "1 test",
    "0 tests",
    "2 retries",
  ]);
  expect([listed(["a", "b"]), listed(["a", "b", "c"], 1)]).toEqual(["a, b", "a and 2 more"]);
});
