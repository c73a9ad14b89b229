import { expect, test } from "vitest";
import { locatePaths } from "./locate.ts";

const FILES = [
  "index.js",
  "src/index.js",
  "src/Main.cs",
  "packages/a/src/index.js",
  "packages/a/src/only-a.js",
  "packages/b/src/index.js",
  "service/api/handler.go",
  "service/main.go",
  "core/src/main/java/com/example/Util.java",
  "app/src/main/java/com/example/Util.java",
  "app/src/main/java/com/example/App.java",
  "lib/shop/__init__.py",
  "tests/__init__.py",
];

test.each([
  ["relative", { "./src/index.js": "src/index.js", "gen/missing.js": undefined }],
  ["absolute", { "/ci/shop/index.js": "index.js", "/ci/shop/packages/b/src/index.js": "packages/b/src/index.js" }],
  ["from Windows", { "D:\\a\\shop\\SRC\\main.cs": "src/Main.cs", ".\\src\\index.js": "src/index.js" }],
  ["a file URL", { "file:///ci/shop/src/index.js": "src/index.js" }],
  ["relative to a package", { "src/index.js": "packages/a/src/index.js", "src/only-a.js": "packages/a/src/only-a.js" }],
  [
    "in a container",
    { "/app/src/index.js": "packages/a/src/index.js", "/app/src/only-a.js": "packages/a/src/only-a.js" },
  ],
  [
    "of a Go module",
    { "example.com/m/v2/main.go": "service/main.go", "example.com/m/v2/api/handler.go": "service/api/handler.go" },
  ],
  ["of a JVM module", { "com/example/Util.java": FILES[9], "com/example/App.java": FILES[10] }],
  ["of either of two files", { "com/example/Util.java": undefined }],
  ["of a library", { "/ci/shop/node_modules/x/index.js": undefined }],
  ["of a library's folder", { "/ci/shop/node_modules/x/src/index.js": undefined }],
  ["of a namesake elsewhere", { "/usr/lib/go/main.go": undefined }],
  [
    "of generated code",
    { "/ci/src/index.js": "src/index.js", "/ci/src/Main.cs": "src/Main.cs", "/ci/dist/index.js": undefined },
  ],
])("paths that are %s", (_, expected) => {
  const located = locatePaths(Object.keys(expected), FILES);
  expect(Object.fromEntries(Object.keys(expected).map((path) => [path, located.get(path)]))).toEqual(expected);
});

test("the report's own folder and roots settle what its paths leave open", () => {
  const find = (path, whereabouts) => locatePaths([path], FILES, whereabouts).get(path);
  expect(find("src/index.js", { near: "packages/b/coverage" })).toBe("packages/b/src/index.js");
  expect(find("src/index.js", { near: "coverage" })).toBe("src/index.js");
  expect(find("__init__.py", { roots: ["/ci/shop/lib/shop"] })).toBe("lib/shop/__init__.py");
});
