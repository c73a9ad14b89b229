import { expect, test } from "vitest";
import { caseIdentifier } from "./identify.ts";

const known = (name, file = name.split("::")[0], rest = {}) => ({ name, file, harness: { root: "" }, ...rest });
const identify = caseIdentifier([
  known("web/src/a.test.ts"),
  known("api/src/a.test.ts"),
  known("e2e/login.spec.ts"),
  known("e2e/admin/login.spec.ts"),
  known("api/tests/test_a.py::TestA::test_x"),
  known("api/tests/test_broken.py"),
  known("example.com/m/pkg.TestSave", "pkg/save_test.go"),
  known("p.ATest.In.adds (two) numbers", "ATest.kt", { selector: "p.ATest$In#adds (two) numbers" }),
  known("p.ATest.adds", "ATest.kt", { selector: "p.ATest#adds", suite: "p.ATest" }),
  known("p.Spec", "Spec.kt", { selector: "p.Spec" }),
]);

test.each([
  [{ classname: "src/a.test.ts", name: "cart > adds" }, "api", "api/src/a.test.ts::cart > adds"],
  [{ classname: "src/a.test.ts", name: "src/a.test.ts" }, "web", "web/src/a.test.ts"],
  [
    { classname: "cart", name: "adds", file: "C:\\ci\\web\\src\\a.test.ts", suites: ["Mocha Tests"] },
    "",
    "web/src/a.test.ts::cart > adds",
  ],
  [{ name: "x", file: "web/src/a.test.ts", suites: ["A", "B"] }, "", "web/src/a.test.ts::A > B > x"],
  [{ classname: "login.spec.ts", name: "user › signs in" }, "", "e2e/login.spec.ts::user > signs in"],
  [{ classname: "src/a.test.ts", name: "of either package" }, "", "src/a.test.ts::of either package"],
  [
    { classname: "tests.test_a.TestA", name: "test_x[a.b/c (1)]" },
    "api",
    "api/tests/test_a.py::TestA::test_x[a.b/c (1)]",
  ],
  [{ classname: "tests.test_a.TestA", name: "test_x" }, "", "api/tests/test_a.py::TestA::test_x"],
  [{ classname: "tests.test_broken.TestB", name: "test_y" }, "api", "api/tests/test_broken.py::TestB::test_y"],
  [{ classname: "", name: "tests.test_a" }, "api", "api/tests/test_a.py"],
  [{ classname: "unittest.loader._FailedTest.tests", name: "test_a" }, "api", "api/tests/test_a.py"],
  [{ classname: "tests.test_a.TestA", name: "setUpClass" }, "api", "api/tests/test_a.py::TestA::setUpClass"],
  [{ classname: "example.com/m/pkg", name: "TestSave/empty_name" }, "", "example.com/m/pkg.TestSave/empty_name"],
  [{ classname: "p.ATest$In", name: "adds (two) numbers()" }, "", "p.ATest.In.adds (two) numbers"],
  [{ classname: "p.ATest", name: "adds(int, String[])[2]" }, "", "p.ATest.adds[2]"],
  [{ classname: "p.ATest", name: "adds[2]" }, "", "p.ATest.adds[2]"],
  [{ classname: "p.ATest", name: "initializationError", suites: ["p.ATest"] }, "", "p.ATest.initializationError"],
  [{ classname: "p.Spec", name: "has a length" }, "", "p.Spec.has a length"],
  [{ classname: "Cart", name: "adds", suites: ["unit", "Cart"] }, "", "unit > Cart.adds"],
])("%j in %j is %s", (reported, root, id) => {
  expect(identify({ suites: [], ...reported }, root).id).toBe(id);
});

test("a case that is no known test still has its class's file", () => {
  expect(identify({ suites: [], classname: "p.ATest", name: "takes away" }).file).toBe("ATest.kt");
});
