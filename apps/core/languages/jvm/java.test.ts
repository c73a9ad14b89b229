import { describe, expect, test } from "vitest";
import { createProject } from "../../../../test/support/selection.ts";

const main = (name) => `src/main/java/shop/${name}.java`;
const spec = (name) => `src/test/java/shop/${name}.java`;
const source = (code, imports = "") => `package shop;\n${imports}\n${code}\n`;
const junit = (code, imports = "") => source(code, `import org.junit.jupiter.api.*;\n${imports}`);
const short = (names) => names.map((name) => name.replace("shop.", "")).join(" ");

describe("calls", () => {
  const project = createProject({
    "pom.xml": "<project><artifactId>shop</artifactId></project>",
    [main("Cart")]: source(
      `public class Cart {
        public static final int LIMIT = 10;
        private final List<Item> items = new ArrayList<>();
        private int first = 1;
        private int second = 2;
        public Cart() { open(); }
        public Cart(int size) { reserve(size); }
        private void open() { int opened; }
        private void reserve(int size) { int reserved; }
        public Cart add(Item item) { items.add(item); return this; }
        public Cart add(Item item, int count) { int many; return this; }
        public int total() { return 0; }
        public String toString() { return "cart"; }
      }`,
      "import java.util.ArrayList;\nimport java.util.List;",
    ),
    [main("Item")]: source(
      "public record Item(String name) { public Item { int checked; } public int total() { return 1; } }",
    ),
    [main("Price")]: source("public interface Price { int of(Item item); default int twice() { return 2; } }"),
    [main("Flat")]: source(
      "public class Flat extends Rule implements Price { public int of(Item item) { return 3; } }",
    ),
    [main("Rule")]: source(
      "public abstract class Rule { static { int loaded; } Rule() { int built; } public int rank() { return 4; } }",
    ),
    [main("Free")]: source("public class Free implements Price { public int of(Item item) { return 5; } }"),
    [main("Size")]: source(
      "public enum Size { SMALL, LARGE { int weight() { return 6; } }; int weight() { return 7; } }",
    ),
    [main("Job")]: source(
      "public class Job implements Runnable { public void run() { int ran; } public void stop() { int stopped; } }",
    ),
    [main("Task")]: source("public class Task extends other.Base { public void started() { int started; } }"),
    [main("Sums")]: source(`public class Sums {
      public static int add(int a, int b) { return a + b; }
      public static int negate(int a) { return -a; }
      public static Price halved() { return new Price() { public int of(Item item) { return 8; } }; }
    }`),
    [spec("CartTest")]: junit(`class CartTest {
      @Test void adds() { new Cart().add(new Item("a")).total(); }
      @Test void addsMany() { var cart = new Cart(2); cart.add(null, 2); }
      @Test void limits() { int limit = Cart.LIMIT; }
    }`),
    [spec("PriceTest")]: junit(`class PriceTest {
      @Test void flat() { Price price = new Flat(); price.of(null); }
      @Test void ranks() { new Flat().rank(); }
      @Test void free() { java.util.List.of(new Free()).forEach(price -> price.of(null)); }
      @Test void lambda() { Price price = item -> 1; price.twice(); }
      @Test void halved() { Sums.halved().of(null); }
    }`),
    [spec("OtherTest")]: junit(
      `class OtherTest {
        @Test void imported() { add(1, 2); }
        @Test void referenced() { java.util.stream.IntStream.of(1).map(Sums::negate); }
        @Test void sizes() { Size.SMALL.weight(); }
        @Test void threads() { new Thread(new Job()).start(); }
        @Test void tasks() { new Task(); }
      }`,
      "import static shop.Sums.add;",
    ),
  });
  const edit = (name, before, after = `${before} int edited;`) => ({ [main(name)]: [before, after] });

  test.each([
    ["an overload by its arity", edit("Cart", "int many;"), "CartTest.addsMany"],
    ["a constructor's private callee", edit("Cart", "int opened;"), "CartTest.adds"],
    ["a method by its receiver's type", edit("Item", "return 1;", "return 9;"), ""],
    ["a chained call", edit("Cart", "return 0;", "return 9;"), "CartTest.adds"],
    ["toString, which nothing names", edit("Cart", '"cart"', '"bag"'), "CartTest.adds CartTest.addsMany"],
    ["a constant", edit("Cart", "10", "11"), "CartTest.limits"],
    [
      "the order of fields",
      edit("Cart", "first = 1;\n        private int second = 2", "second = 2; private int first = 1"),
      "CartTest.adds CartTest.addsMany",
    ],
    ["a compact constructor", edit("Item", "int checked;"), "CartTest.adds"],
    ["an implementation that was built", edit("Flat", "return 3;", "return 9;"), "PriceTest.flat"],
    ["a call on a lambda's parameter", edit("Free", "return 5;", "return 9;"), "PriceTest.free"],
    ["a default method of a lambda", edit("Price", "return 2;", "return 9;"), "PriceTest.lambda"],
    ["an anonymous class", edit("Sums", "return 8;", "return 9;"), "PriceTest.halved"],
    ["an implicit super call", edit("Rule", "int built;"), "PriceTest.flat PriceTest.ranks"],
    ["a base's static initialiser", edit("Rule", "int loaded;"), "PriceTest.flat PriceTest.ranks"],
    [
      "a new override",
      edit("Flat", "public int of", "public int rank() { return 9; } public int of"),
      "PriceTest.ranks",
    ],
    ["a new method that nothing calls", edit("Flat", "public int of", "int unused() { return 9; } public int of"), ""],
    ["a class's header", edit("Free", "public class", "@Deprecated public class"), "PriceTest.free"],
    ["a signature", edit("Sums", "int negate(int a)", "long negate(int a)"), "OtherTest.referenced"],
    ["a static import", edit("Sums", "a + b", "b + a"), "OtherTest.imported"],
    [
      "an import from outside",
      edit("Cart", "java.util.ArrayList", "other.ArrayList"),
      "CartTest.adds CartTest.addsMany",
    ],
    [
      "the order of enum constants",
      edit("Size", "SMALL, LARGE { int weight() { return 6; } }", "LARGE { int weight() { return 6; } }, SMALL"),
      "OtherTest.sizes",
    ],
    ["a method of a standard base", edit("Job", "int ran;"), "OtherTest.threads"],
    ["another method beside it", edit("Job", "int stopped;"), ""],
    ["any method under an unknown base", edit("Task", "int started;"), "OtherTest.tasks"],
    ["comments and layout", edit("Cart", "public int total() {", "/** Sum. */\npublic int\ntotal( ) { // none\n"), ""],
    ["a deleted class", { [main("Free")]: null }, "PriceTest.free"],
    ["a class that shadows java.lang's", { [main("Thread")]: source("class Thread {}") }, "OtherTest.threads"],
  ])("%s", async (_, edits, expected) => expect(short(await project.select(edits))).toBe(expected));

  test("removing an imported name breaks every test of the importing file", async () => {
    const picked = await project.select(edit("Sums", "int add(", "int plus("));
    expect(short(picked)).toBe(
      "OtherTest.imported OtherTest.referenced OtherTest.sizes OtherTest.tasks OtherTest.threads",
    );
  });

  test("a syntax error widens to all that use the file", async () => {
    const { picks, widened } = await project.analyse(edit("Cart", "return 0;", "return (0;"));
    expect(short(picks.map((pick) => pick.test.name).sort())).toBe("CartTest.adds CartTest.addsMany CartTest.limits");
    expect(widened.map(({ file }) => file)).toEqual([main("Cart")]);
  });

  test("a direct call has confidence 95, and code that no test reaches is named", async () => {
    const { picks, untested } = await project.analyse({
      ...edit("Sums", "a + b", "b + a"),
      ...edit("Job", "int stopped;"),
    });
    expect(picks.map(({ confidence }) => confidence)).toEqual([95]);
    expect(untested).toEqual([{ file: main("Job"), name: "Job.stop", line: 3 }]);
  });
});

describe("tests", () => {
  const steps = "setUp source named inherited old tidy provided first composed outer".split(" ");
  const project = createProject({
    "pom.xml": "<project/>",
    [main("Steps")]: source(
      `public class Steps {${steps.map((name) => `static Object ${name}() { return "${name}"; }\n`).join("")}}`,
    ),
    [spec("FiveTest")]: junit(
      `class FiveTest {
        @BeforeEach void before() { Steps.outer(); }
        @ParameterizedTest @MethodSource("values") void byName(int value) {}
        @ParameterizedTest @MethodSource void same(int value) {}
        @Fast void composed() { Steps.composed(); }
        static Object values() { return Steps.named(); }
        static Object same() { return Steps.source(); }
        @Nested class Inner { @BeforeAll static void all() { Steps.setUp(); } @Test void nested() {} }
      }`,
      "import org.junit.jupiter.params.*;",
    ),
    [spec("Fast")]: junit("@Test @interface Fast {}"),
    [spec("Contract")]: junit("abstract class Contract { @Test void holds() { Steps.inherited(); } }"),
    [spec("OneTest")]: junit("class OneTest extends Contract { @Test void own() {} }"),
    [spec("TwoTest")]: junit("class TwoTest extends Contract {}"),
    [spec("ThreeTest")]: source(
      `public class ThreeTest extends TestCase {
        protected void tearDown() { Steps.tidy(); }
        public void testOld() { Steps.old(); }
        public void testOther() {}
      }`,
      "import junit.framework.TestCase;",
    ),
    [spec("NgTest")]: source(
      `@Test public class NgTest {
        public void first() { Steps.first(); }
        @Test(dependsOnMethods = "first") public void second() {}
        public void third() {}
        @DataProvider public Object rows() { return Steps.provided(); }
      }`,
      "import org.testng.annotations.*;",
    ),
  });

  test.each([
    ["outer", "FiveTest.Inner.nested FiveTest.byName FiveTest.composed FiveTest.same"],
    ["setUp", "FiveTest.Inner.nested"],
    ["named", "FiveTest.byName"],
    ["source", "FiveTest.same"],
    ["composed", "FiveTest.composed"],
    ["inherited", "OneTest.holds TwoTest.holds"],
    ["old", "ThreeTest.testOld"],
    ["tidy", "ThreeTest.testOld ThreeTest.testOther"],
    ["first", "NgTest.first NgTest.second"],
    ["provided", "NgTest.first NgTest.second NgTest.third"],
  ])("the step %s", async (name, expected) => {
    expect(short(await project.select({ [main("Steps")]: [`"${name}"`, "null"] }))).toBe(expected);
  });

  test.each([
    ["a new test", "@Test void own() {} @Test void added() {}", "OneTest.added"],
    ["a new set-up method", "@Test void own() {} @BeforeEach void added() {}", "OneTest.holds OneTest.own"],
    ["an override with no annotation", "@Test void own() {} void holds() {}", "OneTest.holds"],
    ["a syntax error, by class", "@Test void own( {}", "OneTest"],
  ])("%s", async (_, code, expected) => {
    expect(short(await project.select({ [spec("OneTest")]: ["@Test void own() {}", code] }))).toBe(expected);
  });

  test("a Spock class is picked by the names in it", async () => {
    const spock = createProject({
      "build.gradle": "",
      [main("Sums")]: source("class Sums { int add() { return 1; } int other() { return 2; } }"),
      "src/test/groovy/shop/SumsSpec.groovy":
        'package shop\nclass SumsSpec extends Specification { def "adds"() { expect: new Sums().add() } }',
    });
    expect(await spock.select({ [main("Sums")]: ["1", "3"] })).toEqual(["shop.SumsSpec"]);
    expect(await spock.select({ [main("Sums")]: ["2", "3"] })).toEqual([]);
  });

  test("a method under a JUnit 4 runner is selected with its cases", async () => {
    const { picks } = await project.analyse({
      [spec("RowsTest")]: source("@RunWith(Parameterized.class) public class RowsTest { @Test public void adds() {} }"),
    });
    expect(picks.map(({ test }) => [test.name, test.selector])).toEqual([
      ["shop.RowsTest.adds", "shop.RowsTest#adds[*]"],
    ]);
  });

  test("a nested test has the JVM's name as its selector", async () => {
    const { picks } = await project.analyse({ [main("Steps")]: ['"setUp"', "null"] });
    expect(picks[0].test).toEqual({
      name: "shop.FiveTest.Inner.nested",
      file: spec("FiveTest"),
      suite: "shop.FiveTest.Inner",
      selector: "shop.FiveTest$Inner#nested",
      harness: { runner: "maven", root: "", module: "" },
    });
  });
});

describe("reflection, containers and resources", () => {
  const project = createProject({
    "pom.xml": "<project/>",
    [main("Codec")]: source("public interface Codec { int code(); }"),
    [main("Zip")]: source("public class Zip implements Codec { public int code() { return 1; } }"),
    [main("Tar")]: source("public class Tar implements Codec { public int code() { return 2; } }"),
    "src/main/resources/META-INF/services/shop.Codec": "# Built in\nshop.Zip\n",
    [main("Plugin")]: source(
      "public class Plugin { Plugin() { int built; } private void onStart() { int started; } void other() { int other; } }",
    ),
    [main("User")]: source(
      "public class User { Address address; public String getName() { return null; } public void save() { int saved; } }",
    ),
    [main("Address")]: source("public class Address { Address() { int built; } }"),
    [main("Mailer")]: source("public interface Mailer { void send(); }"),
    [main("Smtp")]: source(
      "@Service class Smtp implements Mailer { public void send() { int sent; } }",
      "import org.springframework.stereotype.Service;",
    ),
    [main("Home")]: source(
      '@Controller class Home { @GetMapping("/") String page() { return "home"; } }',
      "import org.springframework.web.bind.annotation.*;",
    ),
    "src/main/resources/templates/home.html": "<p>Home</p>",
    "src/main/resources/logback.xml": "<configuration/>",
    "src/test/resources/one.json": "{}",
    "src/test/resources/cases/a.txt": "a",
    [spec("AppTest")]: junit(
      "@SpringBootTest class AppTest { @Autowired Mailer mailer; @Test void mails() { mailer.send(); } @Test void starts() {} }",
      "import org.springframework.boot.test.context.SpringBootTest;",
    ),
    [spec("PlainTest")]: junit(
      `class PlainTest {
        @Test void loads() { for (Codec codec : ServiceLoader.load(Codec.class)) codec.code(); }
        @Test void byName() throws Exception { Class.forName("shop.Plugin"); }
        @Test void byPattern() throws Exception { Class.forName("shop.Plug" + "x".trim()).getDeclaredMethod("on" + "y".trim()); }
        @Test void maps() throws Exception { new ObjectMapper().readValue("{}", User.class); }
        @Test void builds() { new User(); }
        @Test void reads() { getClass().getResource("/one.json"); }
        @Test void lists() { getClass().getResource("/cases/" + "a".trim()); }
      }`,
      "import java.util.ServiceLoader;\nimport com.fasterxml.jackson.databind.ObjectMapper;",
    ),
  });
  const edit = (name, before) => ({ [main(name)]: [before, `int edited; ${before}`] });

  test.each([
    ["a service's provider", edit("Zip", "return 1;"), "PlainTest.loads"],
    ["a class that provides nothing", edit("Tar", "return 2;"), ""],
    [
      "the list of providers",
      { "src/main/resources/META-INF/services/shop.Codec": "shop.Tar" },
      "AppTest.mails AppTest.starts PlainTest.loads",
    ],
    ["a class named in a string", edit("Plugin", "int built;"), "PlainTest.byName PlainTest.byPattern"],
    ["a method whose name is built", edit("Plugin", "int started;"), "PlainTest.byPattern"],
    ["a method that no pattern fits", edit("Plugin", "int other;"), ""],
    ["a getter that a mapper calls", edit("User", "return null;"), "PlainTest.maps"],
    ["a field's class that a mapper builds", edit("Address", "int built;"), "PlainTest.maps"],
    ["a method that no mapper calls", edit("User", "int saved;"), ""],
    ["an injected implementation", edit("Smtp", "int sent;"), "AppTest.mails"],
    ["a route", edit("Home", "return"), "AppTest.mails AppTest.starts"],
    ["a new bean", { [main("Clock")]: source("@Component class Clock {}") }, "AppTest.mails AppTest.starts"],
    ["a template", { "src/main/resources/templates/home.html": "<p/>" }, "AppTest.mails AppTest.starts"],
    ["a named resource", { "src/test/resources/one.json": "[]" }, "AppTest.mails AppTest.starts PlainTest.reads"],
    [
      "a file added to a named folder",
      { "src/test/resources/cases/b.txt": "b" },
      "AppTest.mails AppTest.starts PlainTest.lists",
    ],
  ])("%s", async (_, edits, expected) => expect(short(await project.select(edits))).toBe(expected));

  test("the logger's settings affect every test", async () => {
    expect(await project.select({ "src/main/resources/logback.xml": "<configuration debug='true'/>" })).toHaveLength(9);
  });
});

describe("slices of a Spring application", () => {
  const slice = (name, annotation) =>
    junit(
      `${annotation} class ${name} { @Test void runs() {} }`,
      "import org.springframework.boot.test.autoconfigure.web.*;",
    );
  const project = createProject({
    "pom.xml": "<project/>",
    [main("App")]: source(
      "@SpringBootApplication class App { public static void main(String[] args) { SpringApplication.run(App.class); } }",
      "import org.springframework.boot.SpringApplication;",
    ),
    [main("Orders")]: source("@RestController class Orders { @GetMapping int list() { return 1; } }"),
    [main("Users")]: source("@RestController class Users { @GetMapping int list() { return 1; } }"),
    [main("Errors")]: source("@ControllerAdvice class Errors { @ExceptionHandler int handle() { return 1; } }"),
    [main("Billing")]: source("@Service class Billing { @Scheduled int bill() { return 1; } }"),
    [spec("OneTest")]: slice("OneTest", "@WebMvcTest(Orders.class)"),
    [spec("WebTest")]: slice("WebTest", "@WebMvcTest"),
    [spec("MainTest")]: junit("class MainTest { @Test void runs() { App.main(null); } }"),
  });

  test.each([
    ["Orders", "MainTest.runs OneTest.runs WebTest.runs"],
    ["Users", "MainTest.runs WebTest.runs"],
    ["Errors", "MainTest.runs OneTest.runs WebTest.runs"],
    ["Billing", "MainTest.runs"],
  ])("%s", async (name, expected) => expect(short(await project.select({ [main(name)]: ["1", "2"] }))).toBe(expected));
});
