import { folderOf } from "../../paths.ts";
import { hashText } from "../hash.ts";
import type { Facts } from "../language.ts";
import type { Context } from "./context.ts";
import { linkSettings } from "./django.ts";
import type { Body, ConfigBody, Outline } from "./facts.ts";
import { References } from "./references.ts";
import { DEFAULT_PYTEST } from "./settings.ts";
import * as is from "./symbols.ts";

export type Table = Record<string, unknown>;

const isTable = (value: unknown): value is Table =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The table at a path of keys, or an empty one. */
export const tableAt = (value: unknown, ...keys: string[]): Table =>
  isTable(value) ? (keys.length === 0 ? value : tableAt(value[keys[0] ?? ""], ...keys.slice(1))) : {};

/** Sections for tools that run no test, and fields that only describe a package. */
const IRRELEVANT =
  /^(ruff|black|isort|mypy.*|pyright|basedpyright|ty|pylint.*|flake8|pycodestyle|pydocstyle|codespell|bandit|towncrier|bumpversion.*|commitizen|semantic_release|description|long_description.*|readme|authors?(_email)?|maintainers?(_email)?|license.*|keywords|classifiers|urls?|project_urls|homepage|repository|documentation|version)$/;

/** Reads the INI files that Python's configparser does, where an indented line continues a value. */
export function parseIni(text: string): Table {
  const sections: Record<string, Record<string, string>> = Object.create(null);
  let section: Record<string, string> = {};
  let key = "";
  for (const line of text.split("\n")) {
    if (/^\s*([#;]|$)/.test(line)) continue;
    const title = line.match(/^\[(.+)\]/)?.[1];
    if (title) {
      section = Object.create(null);
      sections[title] = section;
    } else if (/^\s/.test(line)) section[key] += `\n${line.trim()}`;
    else {
      const end = line.search(/[=:]|$/);
      key = line.slice(0, end).trim();
      section[key] = line.slice(end + 1).trim();
    }
  }
  return sections;
}

function listOf(value: unknown): string[] | undefined {
  if (Array.isArray(value)) return value.flatMap((item) => listOf(item) ?? []);
  return typeof value === "string" ? value.split(/[\s"']+/).filter(Boolean) : undefined;
}

function entryPointsOf(document: Table): ConfigBody["entryPoints"] {
  const groups = {
    ...tableAt(document, "project", "entry-points"),
    ...tableAt(document, "tool", "poetry", "plugins"),
    ...tableAt(document, "options.entry_points"),
    scripts: { ...tableAt(document, "project", "scripts"), ...tableAt(document, "tool", "poetry", "scripts") },
  };
  return Object.entries(groups).flatMap(([group, points]: [string, unknown]) => {
    const pairs =
      typeof points === "string" ? points.split("\n").map((line) => line.split("=")) : Object.entries(tableAt(points));
    return pairs.flatMap(([name = "", target]): ConfigBody["entryPoints"] =>
      typeof target === "string" ? [[group, name.trim(), target.trim()]] : [],
    );
  });
}

/** Reads a manifest or a pytest config, as parsed. One that does not parse is its text. */
export function readConfig(document: Table | string): Facts<Outline, Body> {
  const sections = [["pytest"], ["tool:pytest"], ["tool", "pytest", "ini_options"], ["tool", "pytest"]];
  const pytest = sections.flatMap((keys) =>
    isTable(tableAt(document, ...keys.slice(0, -1))[keys.at(-1) ?? ""]) ? [tableAt(document, ...keys)] : [],
  )[0];
  const options = listOf(pytest?.addopts) ?? [];
  const valueAfter = (flag: string) =>
    options.flatMap((option, index) =>
      options[index - 1] === flag ? option : option.startsWith(`${flag}=`) ? option.slice(flag.length + 1) : [],
    );
  const djangoSettings = listOf(pytest?.DJANGO_SETTINGS_MODULE)?.[0] ?? valueAfter("--ds")[0];
  const versions = [["project"], ["tool", "poetry"], ["metadata"]].map((keys) => tableAt(document, ...keys).version);
  const described = new Set([
    document,
    ...[["tool"], ["project"], ["tool", "poetry"], ["metadata"]].map((keys) => tableAt(document, ...keys)),
  ]);
  const relevant = JSON.stringify(document, function (this: Table, key, value) {
    return described.has(this) && IRRELEVANT.test(key) ? undefined : typeof value === "bigint" ? String(value) : value;
  });
  const config: ConfigBody = {
    hash: hashText(relevant.replace(',"tool":{}', "")),
    versionHash: hashText(versions.join()),
    plugins: valueAfter("-p"),
    fixtures: listOf(pytest?.usefixtures) ?? [],
    djangoSettings,
    entryPoints: entryPointsOf(tableAt(document)),
  };
  const settings = pytest && {
    files: listOf(pytest.python_files) ?? DEFAULT_PYTEST.files,
    classes: listOf(pytest.python_classes) ?? DEFAULT_PYTEST.classes,
    functions: listOf(pytest.python_functions) ?? DEFAULT_PYTEST.functions,
    pythonPath: listOf(pytest.pythonpath) ?? [],
    doctests: options.includes("--doctest-modules"),
  };
  return {
    outline: { pytest: settings, pytestDjango: djangoSettings !== undefined || relevant.includes("pytest-django") },
    body: { config },
  };
}

export function linkConfig(context: Context, config: ConfigBody): void {
  const { edge, file, path } = context;
  const references = new References(context);
  const here = is.codeIn(folderOf(path));
  const widens = "it sets up the package or its test runner";
  file.declare({ name: "", kind: "config", hash: config.hash, widens, governs: folderOf(path) });
  edge(is.READS_METADATA, file.declare({ name: "version", kind: "config", hash: config.versionHash }), here);
  for (const name of config.fixtures) edge(here, is.fixture(name));
  const plugins = config.entryPoints.flatMap(([group, , target]) => (group === "pytest11" ? target : []));
  for (const node of [...config.plugins, ...plugins].flatMap((plugin) => references.importsOf(plugin)))
    edge(here, node);
  for (const [group, name, target] of config.entryPoints) {
    for (const node of references.importsOf(target.replace(/\s*\[.*/, ""))) {
      if (!group.endsWith("scripts")) edge(is.READS_METADATA, node, here);
      // The first word of a command line is enough: `my-tool` is the words `my` and `tool`.
      else for (const naming of [is.mention, is.word]) edge(naming(name.replace(/\W.*/, "")), node, is.SPAWNS);
    }
  }
  for (const target of references.targetsNamed(config.djangoSettings ?? "")) {
    if (target.kind === "module") linkSettings(context, references, target.module, here);
  }
}
