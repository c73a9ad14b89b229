import { describe, expect, test } from "vitest";
import { createProject } from "../../../../test/support/selection.ts";

const main = (name, extension = "kt") => `src/main/kotlin/shop/${name}.${extension}`;
const spec = (name, extension = "kt") => `src/test/kotlin/shop/${name}.${extension}`;
const source = (code, imports = "") => `package shop\n\n${imports}\n\n${code}\n`;
const short = (names) => names.map((name) => name.replace(/^shop\.(ShopTest\.)?/, "")).join(", ");
const tests = (bodies) =>
  Object.entries(bodies)
    .map(([name, body]) => `  @Test\n  fun \`${name}\`() {\n    ${body}\n  }\n`)
    .join("");

/** A comment marks each place, and an edit puts code there. */
function markedProject(files) {
  const project = createProject(files);
  const at = (mark) => {
    const path = Object.keys(files).find((name) => files[name].includes(`/*${mark}*/`));
    return { [path]: [`/*${mark}*/`, "0 + "] };
  };
  return {
    ...project,
    at,
    picked: async (edits) => short(await project.select(typeof edits === "string" ? at(edits) : edits)),
  };
}

describe("calls", () => {
  const project = markedProject({
    "build.gradle.kts": 'plugins { kotlin("jvm") }',
    [main("Money")]: source(`class Money(val cents: Int = /*default*/0) {
      val label = /*initialiser*/1
      val double get() = /*getter*/2
      val cached by lazy { /*lazy*/3 }
      init { check(/*init*/4 > 0) }
      constructor(text: String, radix: Int) : this(/*secondary*/5)
      operator fun plus(other: Money) = /*plus*/6
      operator fun get(index: Int) = /*index*/7
      operator fun component1() = /*component*/8
      infix fun over(other: Int) = /*infix*/9
      fun round() = /*round*/10
    }
    fun Money.half() = /*extension*/11
    val Money.sign get() = /*extension property*/12
    operator fun Money.unaryMinus() = /*unary*/13
    inline fun <reified T> make(size: Int) = /*generic*/14
    typealias Cash = Wallet`),
    [main("Wallet")]: source(`class Wallet private constructor(size: Int) {
      fun round() = /*other round*/1
      companion object { fun empty() = Wallet(/*companion*/2) }
    }
    object Bank { const val RATE = /*constant*/3; fun lend() = /*object*/4 }
    class Outer { inner class Page { val size = /*inner*/9 } }
 class Command { operator fun invoke() = /*invoke*/5 }
    class Stored { operator fun getValue(owner: Any?, property: Any) = /*delegate*/6 }
    enum class Coin(val worth: Int) { PENNY(1), POUND(100) { override fun flip() = /*entry*/7 }; open fun flip() = 8 }`),
    [main("Stores")]: source(`interface Store { fun load(key: String = ""): Int }
    class Memory : Store { override fun load(key: String) = /*override*/1 }
    class Logged(inner: Store) : Store by inner
    open class Base { open fun size() = /*base*/2 }
    class Derived : Base()
    fun anonymous(): Store = object : Store { override fun load(key: String) = /*anonymous*/3 }
    fun outer(): Int {
      fun local() = /*local*/4
      return local()
    }`),
    [main("Settings")]: source("val retries = /*top level*/1\nfun timeout() = 2\nfun greeting() = /*template*/3"),
    "src/main/kotlin/first/Pick.kt": "package first\nfun pick() = /*first*/1\nclass Tool",
    "src/main/kotlin/second/Pick.kt": "package second\nfun pick() = /*second*/2",
    [main("Legacy", "java")]:
      "package shop;\npublic class Legacy { public int getSize() { return /*java getter*/1; } int fromKotlin() { return SettingsKt.timeout() + new Money(1).getDouble() + Wallet.Companion.empty().hashCode(); } }",
    [spec("ShopTest")]: source(
      `class ShopTest {\n${tests({
        builds: "Money()",
        parses: 'Money("1", 10).cached',
        operators: "val (cents) = Money(1)\n Money(1) + Money(2)\n val x = -Money(1)[0]",
        "infix and extensions": "Money(1) over 2\n assert(!Money(1).half().equals(Money(1).sign))",
        receivers: "with(Money(1)) { round() }\n Wallet.empty()",
        typed: "val wallet: Cash = Wallet.empty()\n wallet.round()\n Money(1)",
        generic: "make<Int>(1)",
        objects: "listOf(1).map { Bank.lend() }",
        constant: "Bank.RATE",
        invokes: "Command()()",
        inner: "with(Outer()) { Page() }",
        reflects: 'Class.forName("shop.SettingsKt").getMethod("greeting")',
        delegates: "val value by Stored()",
        coins: "Coin.entries.map(Coin::flip)",
        stores: "Logged(Memory()).load()",
        anonymous: 'anonymous().load("a")',
        inherits: "Derived().size()",
        references: "run(::outer)",
        templates: 'println("${greeting()} $retries")',
        aliases: "choose()\n Tool()",
        java: "Legacy().size",
        "java calls back": "Legacy().fromKotlin()",
      })}}`,
      "import kotlin.test.Test\nimport first.*\nimport second.pick as choose",
    ),
  });
  const withMoney = "builds, infix and extensions, java calls back, operators, parses, receivers, typed";

  test.each([
    ["initialiser", withMoney],
    ["init", withMoney],
    ["default", withMoney],
    ["getter", "java calls back"],
    ["lazy", "parses"],
    ["secondary", "parses"],
    ["plus", "operators"],
    ["index", "operators"],
    ["component", "operators"],
    ["unary", "operators"],
    ["infix", "infix and extensions"],
    ["extension", "infix and extensions"],
    ["extension property", "infix and extensions"],
    ["round", "receivers"],
    ["other round", "receivers, typed"],
    ["generic", "generic"],
    ["companion", "java calls back, receivers, typed"],
    ["object", "objects"],
    ["constant", "constant"],
    ["invoke", "invokes"],
    ["inner", "inner"],
    ["delegate", "delegates"],
    ["entry", "coins"],
    ["override", "stores"],
    ["anonymous", "anonymous"],
    ["base", "inherits"],
    ["local", "references"],
    ["template", "reflects, templates"],
    ["top level", "java calls back, reflects, templates"],
    ["second", "aliases"],
    ["first", ""],
    ["java getter", "java"],
  ])("%s", async (mark, expected) => expect(await project.picked(mark)).toBe(expected));

  test.each([
    ["a retargeted import", { [spec("ShopTest")]: ["second.pick", "first.pick"] }, "aliases"],
    ["a class that shadows a star import", { [main("Tool")]: source("class Tool") }, "aliases"],
    ["a better overload", { [main("More")]: source("fun <T> make(size: Number) = 0") }, "generic"],
    [
      "a new override",
      { [main("Stores")]: ["Derived : Base()", "Derived : Base() { override fun size() = 0 }"] },
      "inherits",
    ],
    ["a new base class", { [main("Stores")]: ["Memory : Store", "Memory : Base(), Store"] }, "stores"],
    ["a retargeted alias", { [main("Money")]: ["Cash = Wallet", "Cash = Any"] }, "typed"],
    ["a new function", { [main("Settings")]: ["fun timeout", "fun unused() = 0\nfun timeout"] }, ""],
    [
      "a syntax error",
      { [main("Stores")]: ["return local()", "return local("] },
      "anonymous, inherits, java, references, stores",
    ],
    [
      "a file too large to parse",
      { "src/main/kotlin/second/Pick.kt": `package second\n${"// padding\n".repeat(200_000)}` },
      22,
    ],
  ])("%s", async (_, edits, expected) => {
    if (typeof expected === "number") expect(await project.select(edits)).toHaveLength(expected);
    else expect(await project.picked(edits)).toBe(expected);
  });
});

describe("frameworks", () => {
  const project = markedProject({
    "build.gradle.kts": "",
    [main("Feed")]: source(
      `interface Feed { fun latest(): Int }
      class Remote @Inject constructor(private val api: Api) : Feed { override fun latest() = api.fetch() }
      class Api @Inject constructor() { fun fetch() = /*hilt*/1 }
      @Module
      @InstallIn(SingletonComponent::class)
      abstract class FeedModule { @Binds abstract fun feed(remote: Remote): Feed }`,
      "import dagger.*\nimport javax.inject.Inject",
    ),
    [main("Graph")]: source(
      "@Component interface Graph { fun clock(): Clock }\nclass Clock @Inject constructor() { fun now() = /*dagger*/1 }",
      "import dagger.Component",
    ),
    [main("Koin")]: source(
      "class Cache { fun size() = /*koin*/1 }\nval caches = module { singleOf(::Cache) }",
      "import org.koin.dsl.module",
    ),
    [main("Screen")]: source(
      "class Screen : Activity() { override fun onCreate() = /*lifecycle*/1\n fun share() = /*not overridden*/2 }\nclass App : Application() { override fun onCreate() = /*manifest*/3 }",
      "import android.app.*",
    ),
    "src/main/AndroidManifest.xml": '<manifest><application android:name=".App"/></manifest>',
    [main("Sum")]: source("fun sum() = /*kotest*/1"),
    [main("Broken")]: source("class Broken { fun use() = helper( }"),
    [main("Helper")]: source("fun helper() = /*behind an error*/1"),
    [spec("HiltTest")]: source(
      `@HiltAndroidTest\nclass HiltTest {\n  @Inject lateinit var feed: Feed\n${tests({ reads: "feed.latest()", starts: "" })}}`,
      "import dagger.hilt.android.testing.HiltAndroidTest",
    ),
    [spec("ShopTest")]: source(
      `class ShopTest {\n${tests({
        dagger: "DaggerGraph.create().clock().now()",
        koin: "startKoin { modules(caches) }.koin.get<Cache>().size()",
        screen: "Screen()",
        broken: "Broken().use()",
      })}}`,
    ),
    [spec("SumSpec")]: source(
      'class SumSpec : FunSpec({\n  test("sums") { sum() }\n})',
      "import io.kotest.core.spec.style.FunSpec",
    ),
  });

  test.each([
    ["hilt", "HiltTest.reads"],
    ["dagger", "dagger"],
    ["koin", "koin"],
    ["lifecycle", "screen"],
    ["not overridden", ""],
    ["manifest", "HiltTest.reads, HiltTest.starts"],
    ["kotest", "SumSpec"],
    ["behind an error", "HiltTest.reads, HiltTest.starts, broken"],
  ])("%s", async (mark, expected) => expect(await project.picked(mark)).toBe(expected));
});

test("a use of an expect declaration reaches each actual one", async () => {
  const project = markedProject({
    "build.gradle.kts": 'plugins { kotlin("multiplatform") }\nkotlin { jvm() }',
    "src/commonMain/kotlin/Clock.kt": source(
      "expect class Clock() { fun now(zone: Int = 0): Int }\nexpect fun name(): Int",
    ),
    "src/jvmMain/kotlin/Clock.kt": source(
      "actual class Clock { actual fun now(zone: Int) = /*class*/1 }\nactual fun name() = 2",
    ),
    "src/jsMain/kotlin/Clock.kt": source("actual typealias Clock = Date\nactual fun name() = /*function*/3"),
    "src/commonTest/kotlin/ShopTest.kt": source(
      `class ShopTest {\n${tests({ now: "Clock().now()", name: "name()" })}}`,
    ),
  });
  expect(await project.picked("class")).toBe("now");
  expect(await project.picked("function")).toBe("name");
});

test("names that lead back to themselves resolve", async () => {
  const project = markedProject({
    [main("A")]: source("open class Base\nfun other() = Base()", "import shop.State.*"),
    [main("State")]: source(
      "sealed class State : Base() { object Idle : State() { fun size() = /*nested*/1 } }",
      "import shop.State.*",
    ),
    [main("Cycle")]: source(
      "class One : Two.Inner()\nclass Two : One.Inner()\nclass Self : Self()\ntypealias Loop = Loop",
    ),
    [spec("ShopTest")]: source(
      `class ShopTest {\n${tests({ idles: "Idle.size()", cycles: "One().a(Loop(), Self())" })}}`,
      "import shop.State.*",
    ),
  });
  expect(await project.picked("nested")).toBe("idles");
});
