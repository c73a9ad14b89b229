import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder, writeFiles } from "../../../test/support/repository.ts";
import { allowedPath } from "./allowed-paths.ts";

const root = temporaryFolder();
writeFiles(root, { "work/src/a.ts": "", "work/..dots/a.ts": "", "work-2/a.ts": "" });
symlinkSync("work", join(root, "alias"));
symlinkSync("../work-2", join(root, "work/out"));
symlinkSync("../work-2/new", join(root, "work/dangling"));
symlinkSync("loop", join(root, "work/loop"));
const caller = { kind: "local", cwd: join(root, "work"), allowedPaths: [join(root, "alias")] };

test.each([
  [".", "work"],
  ["..dots", "work/..dots"],
  ["../alias/src", "work/src"],
  ["not/there/yet", "work/not/there/yet"],
  ["loop", "work/loop"],
])("%s is allowed", (path, real) => {
  expect(allowedPath(caller, path)).toBe(join(root, real));
});

test.each(["..", "../work-2", "out", "out/new", "dangling/clone"])("%s is refused", (path) => {
  expect(() => allowedPath(caller, path)).toThrow(/--allow DIR/);
  expect(() => allowedPath({ ...caller, allowedPaths: "any" }, path)).not.toThrow();
});

test("a remote caller may name no path", () => {
  expect(() => allowedPath({ kind: "remote" }, root)).toThrow(expect.objectContaining({ code: "path_not_allowed" }));
});
