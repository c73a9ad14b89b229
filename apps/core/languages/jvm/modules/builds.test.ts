import { describe, expect, test } from "vitest";
import { createProject } from "../../../../../test/support/selection.ts";

const testIn = (folder, name, body = "") => ({
  [`${folder}/kotlin/${name}.kt`]: `class ${name} {\n  @Test fun runs() { ${body} }\n}\n`,
});
const classesOf = (names) => names.map((name) => name.replace(".runs", "")).join(" ");

describe("Gradle", () => {
  const project = createProject({
    gradlew: "",
    "settings.gradle.kts": `includeBuild("logic")
      include(":core:data-model", ":app", ":shared", "bare", ":paid", ":odd", ":moved", ":server", ":beans", ":mobile")
      project(":moved").projectDir = file("libs/elsewhere")`,
    "gradle/libs.versions.toml": '[plugins]\nshop-android = { id = "shop.android" }\n',
    "gradle.properties": "org.gradle.caching=true\n",
    "logic/settings.gradle.kts": "",
    "logic/build.gradle.kts": `plugins { \`kotlin-dsl\` }
      gradlePlugin { plugins { register("android") {
        id = "shop.android"
        implementationClass = "AndroidPlugin"
      } } }`,
    "logic/src/main/kotlin/AndroidPlugin.kt": `import org.gradle.api.Plugin
      class AndroidPlugin : Plugin<Project> {
        override fun apply(target: Project) { target.apply(plugin = "com.android.library"); addFlavors(target) }
      }`,
    "logic/src/main/kotlin/Flavors.kt": `import com.android.build.api.dsl.CommonExtension
      enum class Flavor { demo, prod }
      fun addFlavors(android: CommonExtension) = android.productFlavors { Flavor.entries.forEach { register(it.name) } }`,
    "logic/src/main/kotlin/shop.server.gradle.kts": 'dependencies { "runtimeOnly"(project(":beans")) }',
    "core/data-model/build.gradle.kts":
      '// The model.\nplugins { kotlin("jvm") }\ntasks.register<Test>("integrationTest")',
    "core/data-model/src/main/kotlin/Model.kt": "class Model { fun size() = 1 }",
    ...testIn("core/data-model/src/test", "ModelTest", "Model().size()"),
    ...testIn("core/data-model/src/integrationTest", "SlowTest"),
    ...testIn("core/data-model/src/testFixtures", "Fixture"),
    "app/build.gradle.kts": "plugins { alias(libs.plugins.shop.android) }",
    ...testIn("app/src/test", "AppTest", "Model().size()"),
    ...testIn("app/src/testProd", "ProdTest"),
    ...testIn("app/src/testRelease", "ReleaseTest"),
    ...testIn("app/src/androidTest", "DeviceTest"),
    "paid/build.gradle": `apply plugin: 'com.android.application'
      android {
        flavorDimensions 'api', 'tier'
        productFlavors {
          free { dimension 'tier' }
          paid { dimension 'tier' }
          modern {
            dimension 'api'
            ndk { abiFilters 'x86' }
          }
        }
      }
      dependencies { testImplementation projects.core.dataModel }`,
    ...testIn("paid/src/testPaid", "PaidTest"),
    "odd/build.gradle.kts":
      'plugins { id("com.android.library") }\nandroid { productFlavors { for (name in names) create(name) } }',
    ...testIn("odd/src/test", "OddTest"),
    "shared/build.gradle.kts":
      'plugins { kotlin("multiplatform") }\nkotlin {\n jvm("desktop")\n linuxX64()\n androidTarget()\n}',
    ...testIn("shared/src/commonTest", "CommonTest"),
    ...testIn("shared/src/linuxX64Test", "LinuxTest"),
    ...testIn("shared/src/nativeTest", "NativeTest"),
    ...testIn("shared/src/androidUnitTest", "HostTest"),
    "mobile/build.gradle.kts": 'plugins { kotlin("multiplatform") }\nkotlin { androidTarget() }',
    ...testIn("mobile/src/commonTest", "MobileTest"),
    ...testIn("bare/src/test", "BareTest"),
    "computed/build.gradle": "",
    ...testIn("computed/jvm/test", "ComputedTest"),
    "libs/elsewhere/build.gradle": "",
    ...testIn("libs/elsewhere/src/test", "MovedTest"),
    "beans/build.gradle.kts": "",
    "beans/src/main/kotlin/Bean.kt": "@Component class Bean { init { println(1) } }",
    "bare/src/main/kotlin/Stray.kt": "@Component class Stray { init { println(1) } }",
    "server/build.gradle.kts": 'plugins { id("shop.server") }',
    "server/src/test/kotlin/ServerTest.kt":
      "import org.springframework.boot.test.context.SpringBootTest\n@SpringBootTest class ServerTest { @Test fun runs() {} }",
  });

  test("each test has its project's task", async () => {
    const { allTests } = await project.analyse({ "gradle.properties": "" });
    expect(Object.fromEntries(allTests.map(({ suite, harness }) => [suite, harness.task]))).toEqual({
      ModelTest: ":core:data-model:test",
      SlowTest: ":core:data-model:integrationTest",
      AppTest: ":app:testDemoDebugUnitTest",
      ProdTest: ":app:testProdDebugUnitTest",
      ReleaseTest: ":app:testDemoReleaseUnitTest",
      DeviceTest: ":app:connectedDemoDebugAndroidTest",
      PaidTest: ":paid:testModernPaidDebugUnitTest",
      OddTest: ":odd:check",
      CommonTest: ":shared:desktopTest",
      LinuxTest: ":shared:linuxX64Test",
      NativeTest: ":shared:allTests",
      HostTest: ":shared:testDebugUnitTest",
      MobileTest: ":mobile:testDebugUnitTest",
      BareTest: ":bare:test",
      ComputedTest: "jvmTest",
      MovedTest: ":moved:test",
      ServerTest: ":server:test",
    });
    expect(allTests.find(({ suite }) => suite === "ComputedTest").harness.flags).toEqual(["--project-dir=computed"]);
    expect(allTests.find(({ suite }) => suite === "AppTest").harness).toMatchObject({
      runner: "gradle",
      root: "",
      module: "app",
      launcher: "wrapper",
    });
  });

  test.each([
    [
      "code that only an import shows to be used",
      { "core/data-model/src/main/kotlin/Model.kt": ["1", "2"] },
      "AppTest ModelTest",
    ],
    [
      "a script, with its dependants",
      { "core/data-model/build.gradle.kts": ["jvm", "js"] },
      "AppTest ModelTest PaidTest SlowTest",
    ],
    ["a script's comment", { "core/data-model/build.gradle.kts": ["The model", "Data"] }, ""],
    ["a bean in a module that a plugin adds", { "beans/src/main/kotlin/Bean.kt": ["1", "2"] }, "ServerTest"],
    ["a bean that is not on the class path", { "bare/src/main/kotlin/Stray.kt": ["1", "2"] }, ""],
  ])("%s", async (_, edits, expected) => expect(classesOf(await project.select(edits))).toBe(expected));

  test.each([
    ["logic/src/main/kotlin/Flavors.kt", ["it.name", "it.toString()"]],
    ["logic/src/main/kotlin/shop.server.gradle.kts", ["runtimeOnly", "api"]],
    ["gradle/libs.versions.toml", ["[plugins]", "[versions]\nkotlin = '2'\n[plugins]"]],
    ["gradle.properties", ["true", "false"]],
  ])("%s widens to the whole build", async (path, edit) => {
    const { picks, allTests, widened } = await project.analyse({ [path]: edit });
    expect(picks).toHaveLength(allTests.length);
    expect(widened.map(({ file }) => file)).toEqual([path]);
  });
});

describe("Maven", () => {
  const pom = (id, rest = "") => `<project>\n<!-- ${id} -->\n<artifactId>${id}</artifactId>${rest}</project>`;
  const parent = "<parent><artifactId>parent</artifactId></parent>";
  const project = createProject({
    "java/mvnw": "",
    "java/.mvn/jvm.config": "-Xmx1g",
    "java/pom.xml": pom("all", "<modules><module>core</module><module>web</module><module>cli</module></modules>"),
    "java/parent/pom.xml": pom("parent"),
    "java/core/pom.xml": pom("core"),
    "java/web/pom.xml": pom(
      "web",
      "<dependencies><dependency><artifactId>core</artifactId><scope>test</scope></dependency></dependencies>",
    ),
    "java/cli/pom.xml": pom("cli", parent),
    "java/demo/pom.xml": pom("demo"),
    ...Object.assign(
      {},
      ...["Core", "Web", "Cli", "Demo"].map((name) => testIn(`java/${name.toLowerCase()}/src/test`, name)),
    ),
    ...testIn("loose/src/test", "Loose"),
  });

  test("each test has its module and the reactor that builds it", async () => {
    const { allTests } = await project.analyse({ "java/demo/pom.xml": "<project" });
    const harnessOf = (name) => allTests.find(({ suite }) => suite === name).harness;
    expect(harnessOf("Web")).toEqual({ runner: "maven", root: "java", module: "java/web", launcher: "wrapper" });
    expect(harnessOf("Demo")).toEqual({ runner: "maven", root: "java/demo", module: "java/demo" });
    expect(harnessOf("Loose")).toEqual({ runner: "unknown", root: "loose" });
  });

  test.each([
    ["java/core/pom.xml", ["</project>", "<version>2</version></project>"], "Core Web"],
    ["java/core/pom.xml", ["<!-- core -->", "<!-- the core -->\n"], ""],
    ["java/parent/pom.xml", ["</project>", "<version>2</version></project>"], "Cli"],
    ["java/.mvn/jvm.config", ["1g", "2g"], "Cli Core Demo Web"],
  ])("a change to %s", async (path, edit, expected) =>
    expect(classesOf(await project.select({ [path]: edit }))).toBe(expected),
  );
});
