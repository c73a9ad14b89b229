import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createRepository, type Files } from "./repository.ts";

// One small project for each runner. In each, `add` is tested by a test with two cases, `subtract` by one that
// passes and one that is skipped, and `shout` by one in a second file: five cases, of which four pass.

const MODULES = fileURLToPath(new URL("../../node_modules", import.meta.url));
const DEBIAN_JARS = "/usr/share/maven-repo";

function javascript(runner: string, manifest: object, header: string, files: Files = {}): Files {
  const esm = runner === "vitest";
  const load = (names: string, from: string) =>
    esm ? `import ${names} from "${from}";` : `const ${names} = require("${from}");`;
  const publish = (names: string) => (esm ? `export ${names};` : `module.exports = ${names};`);
  const top = `${header}\n${load("assert", "node:assert")}`;
  return {
    ".gitignore": "node_modules\ntest-results\n",
    "package.json": JSON.stringify({ name: "calc", type: esm ? "module" : "commonjs", ...manifest }),
    "src/calc.js": `function add(a, b) {\n  return a + b;\n}\nfunction subtract(a, b) {\n  return a - b;\n}\n${publish("{ add, subtract }")}\n`,
    "src/text.js": `function shout(text) {\n  return text.toUpperCase();\n}\n${publish("{ shout }")}\n`,
    "test/calc.test.js": `${top}
${load("{ add, subtract }", "../src/calc.js")}
describe("calc", () => {
  for (const n of [1, 2]) it(\`adds \${n}\`, () => assert.equal(add(n, 1), n + 1));
  it("subtracts", () => assert.equal(subtract(3, 1), 2));
  it.skip("is skipped", () => {});
});
`,
    // Its path holds the other's, which a filter must not match.
    "test/unit/test/calc.test.js": `${top}
${load("{ shout }", "../../../src/text.js")}
it("shouts", () => assert.equal(shout("a"), "A"));
`,
    ...files,
  };
}

const PYTHON: Files = {
  ".gitignore": ".venv\n__pycache__\n.pytest_cache\n",
  "calc/__init__.py": "",
  "calc/numbers.py": "def add(a, b):\n    return a + b\n\n\ndef subtract(a, b):\n    return a - b\n",
  "calc/text.py": "def shout(text):\n    return text.upper()\n",
};

const java = (source: string, name: string, body: string) => ({
  [`${source}/java/com/example/${name}.java`]: `package com.example;\n${body}\n`,
});

const JAVA: Files = {
  ".gitignore": "build\ntarget\n.gradle\n",
  ...java(
    "core/src/main",
    "Calc",
    `public class Calc {
  public static int add(int a, int b) {
    return a + b;
  }
  public static int subtract(int a, int b) {
    return a - b;
  }
}`,
  ),
  ...java(
    "core/src/test",
    "CalcTest",
    `import static org.junit.jupiter.api.Assertions.assertEquals;
import org.junit.jupiter.api.*;
class CalcTest {
  @RepeatedTest(2) void adds() { assertEquals(3, Calc.add(2, 1)); }
  @Test @DisplayName("takes away") void subtracts() { assertEquals(2, Calc.subtract(3, 1)); }
  @Test @Disabled void skipped() {}
}`,
  ),
  ...java(
    "app/src/main",
    "Text",
    "public class Text {\n  public static String shout(String text) {\n    return text.toUpperCase();\n  }\n}",
  ),
  ...java(
    "app/src/test",
    "TextTest",
    `public class TextTest {
  @org.junit.Test public void shouts() { org.junit.Assert.assertEquals("A", Text.shout("a")); }
}`,
  ),
};

const JUNIT_4 = "junit:junit:4.x";
const JUNIT_5 = "org.junit.jupiter:junit-jupiter-engine:debian";

function dependency(coordinates: string, tag = "dependency") {
  const [group, artifact, version, scope] = coordinates.split(":");
  return `<${tag}><groupId>${group}</groupId><artifactId>${artifact}</artifactId><version>${version}</version>${scope ? `<scope>${scope}</scope>` : ""}</${tag}>`;
}

const pom = (name: string, rest: string) =>
  `<project><modelVersion>4.0.0</modelVersion><artifactId>${name}</artifactId>${rest}</project>\n`;

const mavenModule = (name: string, ...dependencies: string[]) =>
  pom(
    name,
    `${dependency("com.example:calc:1", "parent")}<dependencies>${dependencies.map((each) => dependency(each)).join("")}</dependencies>`,
  );

const RUNNER_PROJECTS = {
  vitest: javascript(
    "vitest",
    { scripts: { test: "vitest run" }, devDependencies: { vitest: "*" } },
    `import { describe, it } from "vitest";`,
  ),
  jest: javascript("jest", { scripts: { test: "jest" }, devDependencies: { jest: "*" } }, ""),
  mocha: javascript("mocha", { scripts: { test: "mocha" }, devDependencies: { mocha: "*" } }, "", {
    ".mocharc.json": `{ "spec": "test/**/*.test.js" }`,
  }),
  "node:test": javascript(
    "node:test",
    { scripts: { test: "node --test" } },
    `const { describe, it } = require("node:test");`,
  ),
  playwright: javascript(
    "playwright",
    { scripts: { test: "playwright test" }, devDependencies: { "@playwright/test": "*" } },
    `const { test: it } = require("@playwright/test");\nconst { describe } = it;`,
    { "playwright.config.js": `module.exports = { testDir: "test" };\n` },
  ),
  pytest: {
    ...PYTHON,
    "pytest.ini": "[pytest]\n",
    "tests/test_calc.py": `import pytest
from calc.numbers import add, subtract

@pytest.mark.parametrize("n", [1, 2])
def test_adds(n):
    assert add(n, 1) == n + 1

class TestSubtract:
    def test_subtracts(self):
        assert subtract(3, 1) == 2

    @pytest.mark.skip
    def test_skipped(self):
        pass
`,
    "tests/test_text.py": `from calc.text import shout\n\ndef test_shouts():\n    assert shout("a") == "A"\n`,
  },
  django: {
    ...PYTHON,
    "manage.py": `import os, sys
from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings")
    execute_from_command_line(sys.argv)
`,
    "settings.py": `SECRET_KEY = "test"\nINSTALLED_APPS = ["calc"]\n`,
    "calc/tests.py": `from unittest import skip
from django.test import SimpleTestCase
from calc.numbers import add, subtract

class CalcTest(SimpleTestCase):
    def test_adds_1(self):
        self.assertEqual(add(1, 1), 2)

    def test_adds_2(self):
        with self.subTest(n=2):
            self.assertEqual(add(2, 1), 3)

    def test_subtracts(self):
        self.assertEqual(subtract(3, 1), 2)

    @skip("Not today")
    def test_skipped(self):
        pass
`,
    "calc/test_text.py": `from django.test import SimpleTestCase
from calc.text import shout

class TextTest(SimpleTestCase):
    def test_shouts(self):
        self.assertEqual(shout("a"), "A")
`,
  },
  go: {
    "go.mod": "module example.com/calc\n\ngo 1.21\n",
    "calc.go":
      "package calc\n\nfunc Add(a, b int) int {\n\treturn a + b\n}\n\nfunc Subtract(a, b int) int {\n\treturn a - b\n}\n",
    // A subtest is a case, and so is the test around it.
    "calc_test.go": `package calc

import "testing"

func TestAdd(t *testing.T) {
	t.Run("one", func(t *testing.T) {
		if Add(1, 1) != 2 {
			t.Fatal("wrong sum")
		}
	})
}

func TestAddInverse(t *testing.T) {
	if Subtract(3, 1) != 2 {
		t.Fatal("wrong difference")
	}
}

func TestSkipped(t *testing.T) { t.Skip() }
`,
    "text/text.go": `package text\n\nfunc Shout(text string) string {\n\treturn text + "!"\n}\n`,
    "text/text_test.go": `package text

import "testing"

func TestShout(t *testing.T) {
	if Shout("a") != "a!" {
		t.Fatal("too quiet")
	}
}
`,
  },
  gradle: {
    ...JAVA,
    "gradle.properties": "org.gradle.daemon=false\norg.gradle.jvmargs=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC\n",
    "settings.gradle": `rootProject.name = "calc"\ninclude "core", "app"\n`,
    "build.gradle": `subprojects {
  repositories { maven { url = "file://${DEBIAN_JARS}" } }
  pluginManager.withPlugin("jacoco") { jacoco.toolVersion = "0.8.6" }
}
`,
    "core/build.gradle": `plugins { id "java" }
dependencies {
  testImplementation "${JUNIT_5}"
  testRuntimeOnly "org.junit.platform:junit-platform-launcher:debian"
}
test { useJUnitPlatform() }
`,
    "app/build.gradle": `plugins { id "java" }
dependencies {
  implementation project(":core")
  testImplementation "${JUNIT_4}"
}
`,
  },
  maven: {
    ...JAVA,
    ".mvn/jvm.config": "-XX:TieredStopAtLevel=1\n",
    ".mvn/maven.config": `--offline\n-Dmaven.repo.local=${DEBIAN_JARS}\n`,
    "pom.xml": pom(
      "calc",
      `<groupId>com.example</groupId><version>1</version><packaging>pom</packaging>
<modules><module>core</module><module>app</module></modules>
<properties><maven.compiler.source>11</maven.compiler.source><maven.compiler.target>11</maven.compiler.target></properties>
<build><plugins>${["resources-plugin:3.3.0", "compiler-plugin:3.10.1", "surefire-plugin:2.22.3"]
        .map((plugin) => dependency(`org.apache.maven.plugins:maven-${plugin}`, "plugin"))
        .join("")}</plugins></build>`,
    ),
    "core/pom.xml": mavenModule("core", `${JUNIT_5}:test`),
    "app/pom.xml": mavenModule("app", `${JUNIT_4}:test`, "com.example:core:1"),
  },
} satisfies Record<string, Files>;

export type ProjectRunner = keyof typeof RUNNER_PROJECTS;

/** A committed project whose runner is installed, with `files` added to it or replacing its own. */
export function createRunnerProject(runner: ProjectRunner, files: Files = {}) {
  const repository = createRepository({ ...RUNNER_PROJECTS[runner], ...files });
  if ("package.json" in RUNNER_PROJECTS[runner]) {
    mkdirSync(join(repository.path, "node_modules"));
    for (const name of [".bin", "vitest", "@vitest", "jest", "mocha", "@playwright", "tsx"]) {
      symlinkSync(join(MODULES, name), join(repository.path, "node_modules", name));
    }
  }
  if ("calc/numbers.py" in RUNNER_PROJECTS[runner]) {
    // Debian's Python has pytest and Django.
    mkdirSync(join(repository.path, ".venv/bin"), { recursive: true });
    for (const name of ["python", "python3"]) symlinkSync("/usr/bin/python3", join(repository.path, ".venv/bin", name));
  }
  return repository;
}
