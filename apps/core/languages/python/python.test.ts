import { describe, expect, test } from "vitest";
import { createProject } from "../../../../test/support/selection.ts";
import { selectionCases } from "../../../../test/support/selection-cases.ts";

const cases = selectionCases((name) => name.split("::").slice(1).join(".") || name);

describe("modules and names", () => {
  const all = "test_add test_half test_rate test_star test_alias";
  const calc = `"""Sums."""
import math
from .rates import RATE

__all__ = ["add", "half", "taxed"]

def add(a, b):
    return a + b

def half(a, by=2):
    def split():
        return a / by
    return split()

def taxed(a: float):
    return a * RATE

def unused():
    add = 1
    return add

if __name__ == "__main__":
    print(unused())
`;
  const path = "src/shop/calc.py";
  const project = cases(
    {
      "pyproject.toml": '[project]\nname = "shop"\nversion = "1"\n',
      "src/shop/__init__.py": "from .calc import *\nfrom .text import shout as loud\n",
      [path]: calc,
      "src/shop/rates.py": "RATE = 2\nOTHER = 3\n",
      "src/shop/text.py": "def shout(s):\n    return s.upper()\n\ndef whisper(s):\n    return s.lower()\n",
      "src/tool.py": "import json\n\ndef dump():\n    return json.dumps(1)\n",
      "tests/test_calc.py": `import shop
import shop.calc as c
from shop import add, loud

def test_add(): assert add(1, 2)
def test_half(): assert c.half(2)
def test_rate(): assert shop.calc.taxed(2)
def test_star(): assert shop.half(2)
def test_alias(): assert loud("a")
`,
      "tests/test_tool.py": "from tool import dump\n\ndef test_dump(): assert dump()\n",
    },
    [
      ["a function's body", { [path]: ["a + b", "b + a"] }, "test_add"],
      [
        "a nested function, through a star import and an alias",
        { [path]: ["a / by", "a // by"] },
        "test_half test_star",
      ],
      ["a constant, through a relative import", { "src/shop/rates.py": ["RATE = 2", "RATE = 4"] }, "test_rate"],
      ["a constant that nothing reads", { "src/shop/rates.py": ["OTHER = 3", "OTHER = 60 * 4"] }, ""],
      ["a function that only the main block calls", { [path]: ["add = 1", "add = 2"] }, ""],
      [
        "comments, layout and line ends",
        { [path]: `\uFEFF# Hello\n${calc.replace("a + b", "a  +  b  # sum")}`.replaceAll("\n", "\r\n") },
        "",
      ],
      ["the module's docstring", { [path]: ["Sums.", "Adds."] }, ""],
      ["a new function", { [path]: ["def unused", "def fresh(a: list[int] = None):\n    pass\n\ndef unused"] }, ""],
      ["a new test", { "tests/test_calc.py": ["def test_add", "def test_new(): pass\ndef test_add"] }, "test_new"],
      ["a default", { [path]: ["by=2", "by=3"] }, "test_half test_star"],
      ["a default that runs code", { [path]: ["def unused()", "def unused(a=add(1, 2))"] }, all],
      ["an annotation that does not exist", { [path]: ["def unused()", "def unused(a: Missing)"] }, all],
      ["a decorator", { [path]: ["def unused", "@add\ndef unused"] }, all],
      ["load-time code", { "src/shop/rates.py": ["OTHER = 3", "OTHER = int('x')"] }, all],
      ["a division that fails at load time", { "src/shop/rates.py": ["OTHER = 3", "OTHER = 3 / 0"] }, all],
      [
        "reordered imports",
        { [path]: ["import math\nfrom .rates import RATE", "from .rates import RATE\nimport math"] },
        all,
      ],
      ["a retargeted re-export", { "src/shop/__init__.py": ["shout as", "whisper as"] }, all],
      ["an export that is removed while it is imported", { "src/shop/text.py": ["def shout", "def yell"] }, all],
      ["a name that leaves __all__", { [path]: ['"half", ', ""] }, "test_star"],
      ["a name in __all__ that does not exist", { [path]: ['"half", ', '"half", "gone", '] }, all],
      ["a deleted module", { "src/shop/rates.py": null }, all],
      ["a definition that shadows another", { "src/shop/text.py": ["def whisper", "def shout"] }, "test_alias"],
      ["a new file that shadows a standard module", { "src/json.py": "def dumps(a): pass\n" }, "test_dump"],
      ["a syntax error", { [path]: ["add = 1", "add = (1"] }, all],
      ["stray indentation", { [path]: ["    return add\n", "      return add\n"] }, all],
      ["a syntax error in a test file", { "tests/test_tool.py": ["dump():", "dump(:"] }, "tests/test_tool.py"],
    ],
  );

  test("a test has pytest's name, its harness and the chain to the change", async () => {
    const { picks } = await project.analyse({ "src/shop/rates.py": ["RATE = 2", "RATE = 4"] });
    expect(picks).toMatchObject([
      {
        test: {
          name: "tests/test_calc.py::test_rate",
          file: "tests/test_calc.py",
          harness: { runner: "pytest", root: "" },
        },
        confidence: 85,
      },
    ]);
  });

  test("a syntax error widens, and says so", async () => {
    const { widened } = await project.analyse({ [path]: ["add = 1", "add = (1"] });
    expect(widened).toMatchObject([{ file: path, cause: expect.stringContaining("syntax error") }]);
  });
});

describe("a file that stays broken", () => {
  cases(
    {
      "base.py": "def used():\n    return 1\n",
      "broken.py": "from base import used\n\ndef run(:\n    return used()\n",
      "test_all.py": "def test_run():\n    import broken\n    broken.run()\n\ndef test_other(): pass\n",
    },
    [["what it names is followed", { "base.py": ["1", "2"] }, "test_run"]],
  );
});

describe("classes", () => {
  const path = "shapes.py";
  cases(
    {
      [path]: `import abc, enum, json
from dataclasses import dataclass

class Shape(abc.ABC):
    sides = 0
    def describe(self):
        return self.label()
    def label(self):
        return "shape"
    @abc.abstractmethod
    def corners(self): ...

class Square(Shape):
    def __init__(self):
        self.size = 1
    def area(self):
        return 10
    def corners(self):
        return 4
    def __len__(self):
        return 40
    def __deepcopy__(self, memo):
        return 50

class Loud:
    def label(self):
        return "LOUD"

class Circle(Loud, Shape):
    def area(self):
        return 30
    def corners(self):
        return 0

class Encoder(json.JSONEncoder):
    def default(self, value):
        return 60

class Bag(dict):
    def get(self, key):
        return 70
    def weigh(self):
        return 80

class Visitor:
    def visit(self, kind):
        return getattr(self, f"visit_{kind}")()
    def visit_leaf(self):
        return 90
    def leave(self):
        return 91

class Shell:
    def run(self, command):
        return getattr(self, command)()
    def quit(self):
        return 92

class Colour(enum.Enum):
    RED = 1
    BLUE = 2

class Plugin:
    found = []
    def __init_subclass__(cls):
        cls.found.append(cls)

class Hidden(Plugin):
    def start(self):
        return 93
`,
      "test_shapes.py": `import copy
from shapes import *

def test_area(): Square().area()
def test_describe(): Square().describe()
def test_circle(): Circle().describe()
def test_copy(): copy.deepcopy(Square())
def test_encode(): Encoder().encode(1)
def test_bag(): Bag()
def test_visit(): Visitor().visit(input())
def test_shell(): Shell().run(input())
def test_plugins(): Plugin.found[0]().start()
`,
      "test_none.py": "def test_none(): pass\n",
    },
    [
      ["a method needs its class and a mention", { [path]: ["10", "11"] }, "test_area"],
      ["a method of a class that is not used so", { [path]: ["30", "31"] }, ""],
      ["a constructor", { [path]: ["size = 1", "size = 2"] }, "test_area test_describe test_copy"],
      ["a dunder", { [path]: ["40", "41"] }, "test_area test_describe test_copy"],
      ["a dunder that only copying calls", { [path]: ["50", "51"] }, "test_copy"],
      ["a mixin's override, called on self", { [path]: ["LOUD", "QUIET"] }, "test_circle"],
      [
        "a new override",
        { [path]: ["    def __len__", "    def label(self): pass\n    def __len__"] },
        "test_describe",
      ],
      ["a new method", { [path]: ["    def __len__", "    def fresh(self): pass\n    def __len__"] }, ""],
      ["a removed override", { [path]: ['def label(self):\n        return "LOUD"', "pass"] }, "test_circle"],
      [
        "a removed implementation of an abstract method",
        { [path]: ["    def corners(self):\n        return 0\n", ""] },
        "test_circle",
      ],
      ["a base class", { [path]: ["Circle(Loud, Shape)", "Circle(Shape, Loud)"] }, "test_circle"],
      ["a class attribute", { [path]: ["sides = 0", "sides = 1"] }, "test_area test_describe test_circle test_copy"],
      ["any method of a class with an outside base", { [path]: ["60", "61"] }, "test_encode"],
      ["a well-known base's own method", { [path]: ["70", "71"] }, "test_bag"],
      ["another method of such a class", { [path]: ["80", "81"] }, ""],
      ["a built name", { [path]: ["90", "99"] }, "test_visit"],
      ["a name that the pattern cannot build", { [path]: ["91", "99"] }, ""],
      ["a computed name on self", { [path]: ["92", "99"] }, "test_shell"],
      ["a subclass that registers itself", { [path]: ["93", "99"] }, "test_plugins"],
      [
        "reordered enum entries",
        { [path]: ["RED = 1\n    BLUE = 2", "BLUE = 2\n    RED = 1"] },
        "test_area test_describe test_circle test_copy test_encode test_bag test_visit test_shell test_plugins",
      ],
    ],
  );
});

describe("decorators", () => {
  const path = "jobs.py";
  cases(
    {
      "tools.py": `import functools
HOOKS = []
COMMANDS = {}

def logged(f):
    @functools.wraps(f)
    def wrapper(*args):
        return f(*args)
    return wrapper

def _add(f):
    HOOKS.append(f)

def hook(f):
    _add(f)
    return f

def command(f):
    COMMANDS[f.__name__] = f
    return f

def fire():
    for hook in HOOKS: hook()

def call(name):
    return COMMANDS[name]()
`,
      [path]: `import functools
from tools import logged, hook, command

@logged
def wrapped(): return 10
@functools.lru_cache(maxsize=1)
def cached(): return 20
@hook
def on_start(): return 30
@command
def greet(): return 40
@command
def leave(): return 50
def stored(): return 60
TABLE = {"a": stored}
`,
      "web.py": "from flask import Flask\napp = Flask('a')\n\n@app.route('/')\ndef index(): return 70\n",
      "api.py": `from fastapi import FastAPI
from pydantic import BaseModel
app = FastAPI()

class Item(BaseModel):
    def check(self): return 80

@app.post("/")
def create(item: Item): pass
`,
      "test_jobs.py": `import jobs, tools
def test_wrapped(): jobs.wrapped()
def test_cached(): jobs.cached()
def test_fire(): tools.fire()
def test_call(): tools.call("greet")
def test_table(): jobs.TABLE["a"]()
`,
      "paths.py":
        "from router import register\nclass Slug:\n    def to_url(self): return 90\ndef install(): register(Slug)\n",
      "test_paths.py": "import paths\ndef test_install(): paths.install()\ndef test_slug(): paths.Slug()\n",
      "test_web.py": "from web import app\ndef test_web(): app.test_client().get('/')\n",
      "test_api.py": "from api import app\ndef test_api(): pass\n",
    },
    [
      ["a wrapped function runs only when it is called", { [path]: ["10", "11"] }, "test_wrapped"],
      ["so does a cached one", { [path]: ["20", "21"] }, "test_cached"],
      ["a registered function runs for those who read the register", { [path]: ["30", "31"] }, "test_fire"],
      ["one that is kept by its name needs the name", { [path]: ["40", "41"] }, "test_call"],
      ["which nothing may give", { [path]: ["50", "51"] }, ""],
      ["storing a function does not run it", { [path]: ["60", "61"] }, "test_table"],
      ["a plain class that is handed to a library", { "paths.py": ["90", "91"] }, "test_install"],
      ["a framework's route", { "web.py": ["70", "71"] }, "test_web"],
      ["a class that a framework builds from an annotation", { "api.py": ["80", "81"] }, "test_api"],
    ],
  );
});

describe("pytest and unittest", () => {
  const inherited = "TestBase.test_shared TestSub.test_shared";
  const inFile = `test_db test_named test_marked test_cases ${inherited} TestSub.test_own TestSub.TestInner.test_deep`;
  cases(
    {
      "app.py": ["connect", "seed", "case", "prepare", "build", "plug", "made"]
        .map((name, index) => `def ${name}(): return 1${index}\n`)
        .join(""),
      "plugin.py": "import pytest, app\n@pytest.fixture\ndef plugged(): app.plug()\n",
      "conftest.py": `import pytest, app
pytest_plugins = ["plugin"]
collect_ignore = ["app.py"]

@pytest.fixture
def connection(): return app.connect()

@pytest.fixture(name="db")
def database(connection): return app.seed()
`,
      "tests/test_a.py": `import pytest, app

def test_db(db): pass
def test_named(request): request.getfixturevalue("connection")
@pytest.mark.usefixtures("db")
def test_marked(): pass
@pytest.mark.parametrize("f", [app.case])
def test_cases(f): f()

class TestBase:
    def test_shared(self): assert 20

class TestSub(TestBase):
    def setup_method(self): app.prepare()
    def test_own(self): pass
    class TestInner:
        def test_deep(self): pass

class Helper:
    def test_not_collected(self): app.prepare()
`,
      "tests/unit/test_b.py": `import unittest, app

class Saving(unittest.TestCase):
    def setUp(self): self.value = app.build()
    def test_one(self): assert 30
    def test_two(self): pass
    def helper(self): return 40
`,
      "tests/unit/c_test.py": "def test_plugin(plugged): pass\n",
      "tests/test_made.py":
        "import app\nclass TestMade: pass\nfor name in 'ab':\n    setattr(TestMade, f'test_{name}', lambda self: app.made())\n",
    },
    [
      [
        "a fixture, by parameter, by string and through another",
        { "app.py": ["10", "0"] },
        "test_db test_named test_marked",
      ],
      ["a fixture with a name of its own", { "app.py": ["11", "0"] }, "test_db test_marked"],
      ["a parameter's value", { "app.py": ["12", "0"] }, "test_cases"],
      ["a new case", { "tests/test_a.py": ["[app.case]", "[app.case, pytest.param(int)]"] }, "test_cases"],
      [
        "a set-up method",
        { "app.py": ["13", "0"] },
        "TestSub.test_shared TestSub.test_own TestSub.TestInner.test_deep",
      ],
      ["unittest's set-up", { "app.py": ["14", "0"] }, "Saving.test_one Saving.test_two"],
      ["a plug-in's fixture", { "app.py": ["15", "0"] }, "test_plugin"],
      ["generated tests run as their file", { "app.py": ["16", "0"] }, "tests/test_made.py"],
      ["an inherited test", { "tests/test_a.py": ["20", "21"] }, inherited],
      ["one unittest method", { "tests/unit/test_b.py": ["30", "31"] }, "Saving.test_one"],
      ["a helper that no test calls", { "tests/unit/test_b.py": ["40", "41"] }, ""],
      ["a new conftest.py", { "tests/unit/conftest.py": "" }, "Saving.test_one Saving.test_two test_plugin"],
      [
        "a new autouse fixture",
        { "tests/test_a.py": ["class Helper", "@pytest.fixture(autouse=True)\ndef clean(): pass\n\nclass Helper"] },
        inFile,
      ],
      [
        "a new set-up hook",
        { "tests/test_a.py": ["class Helper", "def setup_module(): pass\n\nclass Helper"] },
        inFile,
      ],
      [
        "a fixture that overrides another",
        { "tests/test_a.py": ["class Helper", "@pytest.fixture\ndef db(): pass\n\nclass Helper"] },
        "test_db test_marked",
      ],
    ],
  );
});

describe("tests that may not exist", () => {
  const project = createProject({ "conftest.py": "" });
  const found = async (text) =>
    (await project.analyse({ "test_a.py": text })).picks.map(({ test }) => [test.name, test.selector]);

  test.each([
    ["in a module that may skip itself", "import pytest\npytest.importorskip('b')\ndef test_a(): pass\n"],
    ["under a condition", "import sys\nif sys.platform == 'win32':\n    def test_a(): pass\n"],
  ])("a test %s is run through its file", async (_, text) => {
    expect(await found(text)).toEqual([["test_a.py::test_a", "test_a.py"]]);
  });

  test.each([
    ["with a constructor", "class TestA:\n    def __init__(self): pass\n"],
    ["that is abstract", "import abc\nclass TestA(abc.ABC):\n    @abc.abstractmethod\n    def b(self): pass\n"],
    ["that is switched off", "class TestA:\n    __test__ = False\n"],
  ])("a class %s has no tests", async (_, text) => {
    expect(await found(`${text}    def test_a(self): pass\n`)).toEqual([]);
  });

  test.each([
    ["has a base that is computed", "class TestA(make()):\n"],
    ["is given tests by a decorator", "from ddt import ddt\n@ddt\nclass TestA:\n"],
  ])("a class that %s is one test", async (_, text) => {
    expect(await found(`${text}    def test_a(self): pass\n`)).toEqual([["test_a.py::TestA", undefined]]);
  });
});

describe("names in strings, and files", () => {
  cases(
    {
      "pyproject.toml": '[project]\nname = "app"\n[project.scripts]\napp-tool = "app.cli:main"\n',
      "app/__init__.py": "",
      "app/__main__.py": "if __name__ == '__main__':\n    print(10)\n",
      "app/cli.py": "def main(): return 20\n",
      "app/mail.py": "def send(): return 30\ndef other(): return 31\n",
      "app/drivers/__init__.py":
        "import importlib\ndef load(name):\n    return importlib.import_module(f'{__name__}.{name}').start()\n",
      "app/drivers/disk.py": "def start(): return 40\ndef stop(): return 41\n",
      "app/lazy/__init__.py": "def __getattr__(name): pass\n",
      "app/lazy/inner.py": "def deep(): return 60\n",
      "app/rates.json": "{}",
      "scripts/report.py": "def main(): return 50\nif __name__ == '__main__':\n    main()\n",
      "README.md": "Hello",
      "docs/guide.md": "Hello",
      "tests/cases/a.txt": "a",
      "tests/test_app.py": `import subprocess
from pathlib import Path
from unittest import mock
from app import drivers, lazy

@mock.patch("app.mail.send")
def test_patch(send): pass
def test_driver(): drivers.load(input())
def test_lazy(): lazy.deep()
def test_module(): subprocess.run("python -m app", shell=True)
def test_tool(): subprocess.run(["app-tool"])
def test_script(): subprocess.run(["python", "scripts/report.py"])
def test_rates(): open(Path("app") / "rates.json")
def test_readme(): open("README.md")
def test_cases(): list((Path(__file__).parent / "cases").iterdir())
def test_compared(name): assert name == "README.md"
`,
    },
    [
      ["a patched function", { "app/mail.py": ["30", "0"] }, "test_patch"],
      ["its neighbour", { "app/mail.py": ["31", "0"] }, ""],
      ["a computed import", { "app/drivers/disk.py": ["40", "0"] }, "test_driver"],
      ["what is not mentioned in such a module", { "app/drivers/disk.py": ["41", "0"] }, ""],
      ["a new module that the import can match", { "app/drivers/net.py": "x = 1\n" }, "test_driver"],
      ["a lazy package", { "app/lazy/inner.py": ["60", "0"] }, "test_lazy"],
      ["a module that is run", { "app/__main__.py": ["10", "0"] }, "test_module"],
      ["a console script", { "app/cli.py": ["20", "0"] }, "test_module test_tool"],
      ["a script", { "scripts/report.py": ["50", "0"] }, "test_script"],
      ["a data file", { "app/rates.json": "[]" }, "test_rates"],
      ["a Markdown file that a test reads", { "README.md": "Bye" }, "test_readme"],
      ["other documentation", { "docs/guide.md": "Bye" }, ""],
      ["a new file in a folder that is listed", { "tests/cases/b.txt": "b" }, "test_cases"],
    ],
  );
});

describe("settings and dependencies", () => {
  const locked = (name, version, needs = "") =>
    `[[package]]\nname = "${name}"\nversion = "${version}"\ndependencies = [${needs}]\n`;
  const project = cases(
    {
      "api/pyproject.toml":
        '[project]\nname = "api"\nversion = "1"\n[tool.ruff]\nfix = true\n[tool.pytest.ini_options]\npython_files = "check_*.py"\npython_functions = ["should"]\n',
      "api/uv.lock": [
        `${locked("api", 1, '{ name = "psycopg" }, { name = "requests" }')}source = { editable = "." }\n`,
        locked("requests", 2, '{ name = "urllib3" }'),
        locked("urllib3", 3),
        locked("PyYAML", 4),
        locked("psycopg", 5),
      ].join(""),
      "api/check_http.py": "import requests\ndef should_get(): pass\ndef test_ignored(): pass\n",
      "api/check_yaml.py": "import yaml\ndef should_load(): pass\n",
      "lab/setup.cfg": "[metadata]\nname = lab\n[tool:pytest]\naddopts =\n    --doctest-modules\n",
      "lab/requirements.txt": "numpy==1  # fast\npandas==2\nrich==3\n",
      "lab/requirements-dev.txt":
        "httpx==1\n    # via -r dev.in\nhttpcore==2 \\\n    --hash=sha256:a\n    # via\n    #   httpx\n",
      "lab/Pipfile.lock": '{"_meta": {}, "default": {"rich": {"version": "==3", "hashes": []}}}',
      "lab/sums.py": 'def add():\n    """\n    >>> add()\n    1\n    """\n    return 1\n',
      "lab/test_frame.py": "import pandas\ndef test_frame(): pass\n",
      "lab/test_array.py": "import numpy\ndef test_array(): pass\n",
      "lab/test_show.py": "import rich, httpx\ndef test_show(): pass\n",
      "old/setup.py": "from setuptools import setup\nsetup(name='old')\n",
      "old/test_old.py": "def test_old(): pass\n",
    },
    [
      ["a locked package", { "api/uv.lock": ['"4"', '"5"'] }, "should_load"],
      ["one that another needs", { "api/uv.lock": ['"3"', '"5"'] }, "should_get"],
      ["one that nothing imports", { "api/uv.lock": ['"5"', '"6"'] }, "should_get should_load"],
      ["a lockfile that does not parse", { "api/uv.lock": "[[" }, "should_get should_load"],
      ["a requirement", { "lab/requirements.txt": ["rich==3", "rich==4"] }, "test_show"],
      [
        "one that a well-known package needs",
        { "lab/requirements.txt": ["numpy==1", "numpy==2"] },
        "test_array test_frame",
      ],
      ["one that pip-compile says is needed", { "lab/requirements-dev.txt": ["core==2", "core==3"] }, "test_show"],
      ["a comment among requirements", { "lab/requirements.txt": ["fast", "quick"] }, ""],
      ["Pipfile.lock", { "lab/Pipfile.lock": ["==3", "==4"] }, "test_show"],
      [
        "pytest's settings",
        { "api/pyproject.toml": ["python_files", 'addopts = "-x"\npython_files'] },
        "should_get should_load",
      ],
      ["a linter's settings and the version", { "api/pyproject.toml": ['"1"\n[tool.ruff]\nfix = true', '"2"'] }, ""],
      ["a doctest", { "lab/sums.py": ["return 1", "return 2"] }, "lab/sums.py"],
      ["setup.py", { "old/setup.py": ["'old'", "'new'"] }, "test_old"],
    ],
  );

  test("the harness has the config, the root and the launcher", async () => {
    const { picks } = await project.analyse({ "api/uv.lock": ['"4"', '"5"'] });
    expect(picks[0].test.harness).toEqual({
      runner: "pytest",
      root: "api",
      config: "api/pyproject.toml",
      launcher: "uv",
    });
  });
});

describe("Django", () => {
  const [requests, blog] = ["Pages.test_index", "Posts.test_title Posts.test_mail"];
  const database = `${requests} ${blog} Stock.test_count`;
  const all = `${database} Plain.test_slug Plain.test_command`;
  const project = cases(
    {
      "site/manage.py": "import os\nos.environ.setdefault('DJANGO_SETTINGS_MODULE', 'config.local')\n",
      "site/config/__init__.py": "",
      "site/config/local.py": `INSTALLED_APPS = ["blog", "shop"]
ROOT_URLCONF = "config.urls"
MIDDLEWARE = ["blog.middleware.Timer"]
TEMPLATES = [{"OPTIONS": {"context_processors": ["blog.views.extras"]}}]
USE_TZ = True
`,
      "site/config/urls.py": "from django.urls import include, path\nurlpatterns = [path('', include('blog.urls'))]\n",
      "site/blog/__init__.py": "",
      "site/blog/apps.py":
        "from django.apps import AppConfig\nclass Blog(AppConfig):\n    def ready(self):\n        from . import signals\n",
      "site/blog/admin.py": "from django.contrib import admin\nfrom .models import Post\nadmin.site.register(Post)\n",
      "site/blog/urls.py":
        "from django.urls import path\nfrom . import views\nurlpatterns = [path('', views.index), path('a', views.About.as_view())]\n",
      "site/blog/views.py": `from django.shortcuts import render
from django.views import View
from .models import Post
def index(request): return render(request, "blog/index.html", {"posts": Post.objects.all(), "n": 10})
def extras(request): return 11
class About(View):
    def get(self, request): return 12
`,
      "site/blog/middleware.py": "class Timer:\n    def process_anything(self): return 20\n",
      "site/blog/models.py": `from django.db import models
class Post(models.Model):
    title = models.CharField(max_length=9)
    def save(self): return 30
    def headline(self): return 31
    def teaser(self): return 32
class Comment(models.Model):
    post = models.ForeignKey(Post, models.CASCADE)
    def delete(self): return 33
`,
      "site/blog/signals.py": `from django.db.models.signals import post_save
from django.dispatch import receiver
from .models import Post
@receiver(post_save, sender=Post)
def announce(**kwargs): return 40
`,
      "site/blog/text.py": "def slug(): return 50\n",
      "site/blog/migrations/0001_initial.py":
        "from django.db import migrations\nclass Migration(migrations.Migration):\n    operations = []\n",
      "site/blog/management/commands/tidy.py":
        "from django.core.management import BaseCommand\nclass Command(BaseCommand):\n    def handle(self): return 60\n",
      "site/blog/templatetags/extra.py":
        "from django import template\nregister = template.Library()\n@register.filter\ndef bold(text): return 70\n",
      "site/blog/templates/blog/index.html": "{% for post in posts %}{{ post.teaser }}{% endfor %}",
      "site/blog/templates/blog/mail.txt": "{% include 'blog/footer.txt' %}",
      "site/blog/templates/blog/footer.txt": "Bye",
      "site/blog/tests.py": `from django.core.management import call_command
from django.template.loader import render_to_string
from django.test import SimpleTestCase, TestCase
from .models import Post
from .text import slug
class Pages(TestCase):
    def test_index(self): self.client.get("/")
class Posts(TestCase):
    def test_title(self): Post().headline()
    def test_mail(self): render_to_string("blog/mail.txt", {"post": Post()})
class Plain(SimpleTestCase):
    def test_slug(self): slug()
    def test_command(self): call_command("tidy")
`,
      "site/shop/__init__.py": "",
      "site/shop/models.py": "from django.db import models\nclass Item(models.Model):\n    def save(self): return 80\n",
      "site/shop/tests/__init__.py": "",
      "site/shop/tests/test_stock.py":
        "from django.test import TestCase\nfrom shop.models import Item\nclass Stock(TestCase):\n    def test_count(self): Item()\n",
    },
    [
      ["plain code", { "site/blog/text.py": ["50", "0"] }, "Plain.test_slug"],
      ["a view", { "site/blog/views.py": ["10", "0"] }, requests],
      ["a class-based view", { "site/blog/views.py": ["12", "0"] }, requests],
      ["a context processor", { "site/blog/views.py": ["11", "0"] }, `${requests} Posts.test_mail`],
      ["middleware", { "site/blog/middleware.py": ["20", "0"] }, requests],
      ["a route", { "site/blog/urls.py": ["'a'", "'b'"] }, all],
      ["a setting", { "site/config/local.py": ["True", "False"] }, all],
      ["a model's override", { "site/blog/models.py": ["30", "0"] }, `${requests} ${blog}`],
      ["a model's own method", { "site/blog/models.py": ["31", "0"] }, "Posts.test_title"],
      ["a method that a template calls", { "site/blog/models.py": ["32", "0"] }, requests],
      ["a related model", { "site/blog/models.py": ["33", "0"] }, `${requests} ${blog}`],
      ["an unrelated model", { "site/shop/models.py": ["80", "0"] }, "Stock.test_count"],
      ["a field", { "site/blog/models.py": ["9", "8"] }, all],
      ["a signal's receiver", { "site/blog/signals.py": ["40", "0"] }, `${requests} ${blog}`],
      ["a migration", { "site/blog/migrations/0001_initial.py": ["[]", "[1]"] }, database],
      ["a new migration", { "site/blog/migrations/0002_more.py": "x = 1\n" }, database],
      ["a management command", { "site/blog/management/commands/tidy.py": ["60", "0"] }, "Plain.test_command"],
      ["a template filter", { "site/blog/templatetags/extra.py": ["70", "0"] }, `${requests} Posts.test_mail`],
      ["a page's template", { "site/blog/templates/blog/index.html": "Hello" }, requests],
      ["an included template", { "site/blog/templates/blog/footer.txt": "Ciao" }, `${requests} Posts.test_mail`],
    ],
  );

  test("manage.py runs a test by its dotted label", async () => {
    const { picks } = await project.analyse({ "site/blog/text.py": ["50", "0"] });
    expect(picks[0].test).toEqual({
      name: "site/blog/tests.py::Plain::test_slug",
      file: "site/blog/tests.py",
      suite: "site/blog/tests.py::Plain",
      selector: "blog.tests.Plain.test_slug",
      harness: { runner: "django", root: "site" },
    });
  });

  test("pytest runs it once pytest has Django's settings", async () => {
    const { picks } = await project.analyse({ "site/pytest.ini": "[pytest]\nDJANGO_SETTINGS_MODULE = config.local\n" });
    expect(new Set(picks.map(({ test }) => test.harness.runner))).toEqual(new Set(["pytest"]));
  });
});
