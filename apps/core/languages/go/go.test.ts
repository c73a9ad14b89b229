import { describe, expect, test } from "vitest";
import { selectionCases } from "../../../../test/support/selection-cases.ts";

const cases = selectionCases((name) => name.slice(name.lastIndexOf(".") + 1));

const tests = (head, bodies) =>
  `${head}\nimport "testing"\n${Object.entries(bodies)
    .map(([name, body]) => `func ${name}(t *testing.T) { ${body} }\n`)
    .join("")}`;

describe("a package", () => {
  const path = "shop/shop.go";
  const all =
    "TestAdd TestShadow TestLevel TestArea TestEmbedded TestAssert TestStack TestHeap TestTable ExampleAdd TestUse";
  const shop = `package shop

import (
	"errors"
	"math/rand"
)

type Level int

const (
	Low Level = iota
	High
	Top
)

var ErrEmpty = errors.New("empty")
var table = map[Level]func() int{High: func() int { return stored() }}
var started = start()

func init() { warm() }
func warm() int { return 10 }
func start() int { return 11 }
func stored() int { return 12 }
func Add(a, b int) int { return a + b + rand.Intn(1) }
func unused() int { return 13 }

type Shape interface{ Area() int }
type Square struct{ side, depth int }
func (s Square) Area() int { return 20 }
func (s Square) String() string { return "21" }
func (s *Square) Grow() int { return 22 }
func (s Square) Corners() int { return 23 }
type Circle struct{}
func (Circle) Area() int { return 30 }
type Tile struct{ *Square }

type Stack[T any] struct{}
func (s *Stack[T]) Peek() int { return 40 }
func (s *Stack[T]) Pop() any { return 41 }
`;
  const project = cases(
    {
      "go.mod": "module example.com/m\n\ngo 1.22\n",
      [path]: shop,
      "shop/shop_test.go": tests('package shop\nimport "container/heap"', {
        TestAdd: "Add(1, 2)",
        TestShadow: "Add := 1; for _, unused := range []int{Add} { _ = unused }",
        TestLevel: "_ = Top",
        TestArea: "var s Shape = Square{side: 1}; s.Area()",
        TestEmbedded: "Tile{}.Grow()",
        TestAssert: "_ = any(Circle{}).(interface{ Corners() int })",
        TestStack: "new(Stack[int]).Peek()",
        TestHeap: "heap.Init(&Stack[int]{})",
        TestTable: "switch f := any(table).(type) { default: _ = f }; _ = ErrEmpty",
        Testhelper: "unused()",
      }),
      "shop/example_test.go": `package shop_test
import . "example.com/m/shop"
func ExampleAdd() {
	Add(1, 1)
	// Output: 2
}
func ExampleLevel() { Add(1, 1) }
`,
      "app/app.go":
        'package app\nimport store "example.com/m/shop"\nfunc Use() int { return store.Add(1, 2) }\nfunc other() { _ = store.Low }\n',
      "app/app_test.go": tests("package app", { TestUse: "Use()" }),
      "other/other_test.go": tests("package other", { TestOther: "" }),
    },
    [
      ["a function, in each package that calls it", { [path]: ["a + b", "b + a"] }, "TestAdd ExampleAdd TestUse"],
      ["a signature", { [path]: ["a, b int", "a, b int64"] }, "TestAdd ExampleAdd TestUse"],
      ["a retargeted import", { [path]: ["math/rand", "math/rand/v2"] }, "TestAdd ExampleAdd TestUse"],
      ["a function that only a local name matches", { [path]: ["13", "0"] }, ""],
      [
        "comments, layout and line ends",
        { [path]: `\uFEFF// Hi\n${shop.replace("a + b", "a+b /* sum */")}`.replaceAll("\n", "\r\n") },
        "",
      ],
      [
        "a new function with a new import",
        { [path]: `${shop.replace('"errors"', '"errors"\n"fmt"')}func fresh() { fmt.Println() }\n` },
        "",
      ],
      ["an import that nothing uses", { [path]: ['"errors"', '"errors"\n"fmt"'] }, all],
      ["init", { [path]: ["10", "0"] }, all],
      ["a new init", { "shop/more.go": "package shop\nfunc init() {}\n" }, all],
      ["an initialiser that calls code", { [path]: ["11", "0"] }, all],
      ["one that only stores a function", { [path]: ["12", "0"] }, "TestTable"],
      ["an error value", { [path]: ['"empty"', '"none"'] }, "TestTable"],
      ["reordered constants", { [path]: ["High\n\tTop", "Top\n\tHigh"] }, "TestLevel TestTable"],
      ["reordered fields", { [path]: ["side, depth", "depth, side"] }, "TestArea TestEmbedded"],
      ["a method behind an interface", { [path]: ["20", "0"] }, "TestArea"],
      ["the same method of a type that is not used so", { [path]: ["30", "0"] }, ""],
      ["a method that the standard library calls", { [path]: ["21", "0"] }, "TestArea TestEmbedded"],
      ["one that only some packages call", { [path]: ["41", "0"] }, "TestHeap"],
      ["a promoted method", { [path]: ["22", "0"] }, "TestEmbedded"],
      [
        "a method that hides a promoted one",
        { [path]: `${shop}func (Tile) Grow() int { return 1 }\n` },
        "TestEmbedded",
      ],
      [
        "a method that makes a type satisfy an interface",
        { [path]: `${shop}func (Circle) Corners() int { return 0 }\n` },
        "TestAssert",
      ],
      ["a generic type's method", { [path]: ["40", "0"] }, "TestStack"],
      [
        "a name that is removed while code that no test reaches uses it",
        { [path]: ["Low Level", "_ Level"] },
        "TestUse",
      ],
      ["an example's output", { "shop/example_test.go": ["Output: 2", "Output: 3"] }, "ExampleAdd"],
      [
        "a new TestMain",
        { "app/main_test.go": 'package app\nimport "testing"\nfunc TestMain(m *testing.M) {}\n' },
        "TestUse",
      ],
      ["a new test", { "app/app_test.go": ["func TestUse", "func TestNew(t *testing.T) {}\nfunc TestUse"] }, "TestNew"],
      ["a build constraint", { [path]: `//go:build linux\n\n${shop}` }, all],
      ["a syntax error", { [path]: ["return 13", "return (13"] }, all],
      ["a syntax error in a test file", { "app/app_test.go": ["TestUse(", "TestUse(("] }, "TestUse"],
      ["the Go version", { "go.mod": ["1.22", "1.23"] }, `${all} TestOther`],
    ],
  );

  test("a test is named by its import path, also in an external test package", async () => {
    const { picks } = await project.analyse({ "shop/example_test.go": ["Output: 2", "Output: 3"] });
    expect(picks.map(({ test }) => test)).toEqual([
      { name: "example.com/m/shop.ExampleAdd", file: "shop/example_test.go", harness: { runner: "go", root: "" } },
    ]);
  });
});

describe("modules, build tags and files", () => {
  const project = cases(
    {
      "go.work": "go 1.22\nuse (\n\t./lib\n\t./svc\n)\n",
      "lib/go.mod": "module example.com/lib/v2\n",
      "lib/path_linux.go": "package lib\nfunc Sep() int { return 10 }\n",
      "lib/path_windows.go": "package lib\nfunc Sep() int { return 11 }\n",
      "lib/broken/broken.go": 'package broken\nimport "example.com/lib/v2"\nfunc Run( { lib.Sep() }\n',
      "lib/broken/broken_test.go": tests("package broken", { TestBroken: "" }),
      "fork/go.mod": "module example.com/fork\n",
      "fork/fork.go": "package upstream\nfunc Do() int { return 20 }\n",
      "svc/go.mod": `module example.com/svc
require (
	github.com/acme/orm v1.0.0
	github.com/acme/go-log v1.1.0
	github.com/acme/wire v1.2.0 // indirect
)
replace github.com/acme/upstream => ../fork
`,
      "svc/go.sum": "a\n",
      "svc/db/db.go":
        'package db\nimport "github.com/acme/orm"\ntype User struct{}\nfunc (User) TableName() int { return 30 }\nfunc Save() { orm.Save(User{}) }\n',
      "svc/db/db_test.go": tests("package db", { TestSave: "Save()", TestUser: "_ = User{}" }),
      "svc/trace/trace_test.go": tests(
        '//go:build integration && !race && linux\n\npackage trace\nimport "github.com/acme/go-log"',
        { TestLog: "log.Print()" },
      ),
      "svc/web/web.go": `package web
import "embed"
//go:embed static/*.css
var styles embed.FS
var (
	//go:embed "motd.txt"
	motd string
)
`,
      "svc/web/static/a.css": "a",
      "svc/web/motd.txt": "a",
      "svc/web/testdata/one.json": "1",
      "svc/web/testdata/cases/a.go": "a",
      "svc/web/testdata/fuzz/FuzzParse/seed": "a",
      "svc/web/web_test.go": tests(
        'package web\nimport ("os"; "os/exec"; "path/filepath"; "example.com/lib/v2"; "github.com/acme/upstream")',
        {
          TestStyles: "_ = styles",
          TestMotd: "_ = motd",
          TestOne: 'os.Open(filepath.Join("testdata", "one.json"))',
          TestCases: 'os.Open("testdata/cases/" + t.Name())',
          FuzzParse: "",
          TestSep: "lib.Sep()",
          TestFork: "upstream.Do()",
          TestCommand: 'exec.Command("go", "run", "../cmd/tool")',
        },
      ),
      "svc/cmd/tool/main.go": "package main\nfunc main() { println(40) }\n",
    },
    [
      [
        "another module of the workspace, for any platform",
        { "lib/path_windows.go": ["11", "0"] },
        "TestSep TestBroken",
      ],
      ["a replaced module", { "fork/fork.go": ["20", "0"] }, "TestFork"],
      ["a method that a library may call", { "svc/db/db.go": ["30", "0"] }, "TestSave"],
      ["a required module", { "svc/go.mod": ["v1.0.0", "v1.0.1"] }, "TestSave TestUser"],
      ["an indirect one", { "svc/go.mod": ["v1.2.0", "v1.2.1"] }, "TestSave TestUser TestLog"],
      ["checksums", { "svc/go.sum": "b\n" }, ""],
      ["an embedded file", { "svc/web/motd.txt": "b" }, "TestMotd"],
      ["a new file that a pattern embeds", { "svc/web/static/b.css": "b" }, "TestStyles"],
      ["a file of test data", { "svc/web/testdata/one.json": "2" }, "TestOne"],
      ["Go code in a folder of test data", { "svc/web/testdata/cases/a.go": "b" }, "TestCases"],
      ["a fuzz test's corpus", { "svc/web/testdata/fuzz/FuzzParse/seed": "b" }, "FuzzParse"],
      ["a command that a test runs", { "svc/cmd/tool/main.go": ["40", "0"] }, "TestCommand"],
    ],
  );

  test("the harness has the module and the tags that the file asks for", async () => {
    const { picks } = await project.analyse({ "svc/go.mod": ["v1.1.0", "v1.1.1"] });
    expect(picks.map(({ test }) => test.harness)).toEqual([
      { runner: "go", root: "svc", flags: ["-tags=integration"] },
    ]);
  });
});
