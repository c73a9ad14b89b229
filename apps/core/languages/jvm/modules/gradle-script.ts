import { parse, TomlError } from "smol-toml";
import { groupBy } from "../../../collections.ts";
import { hashText } from "../../hash.ts";
import type { Facts } from "../../language.ts";
import { type Body, type GradleOutline, keys, type Outline } from "../facts.ts";

// Build scripts are programs, in Groovy or Kotlin, and are never run. The usual ways to write each fact are matched.

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join("|"), "gm");

const STRING_OR_LAYOUT = anyOf(
  /"""[\s\S]*?"""/,
  /"(?:\\.|[^"\\\n])*"/,
  /'(?:\\.|[^'\\\n])*'/,
  /(?:\s|(?<![:\\])\/\/.*|(?<![\w*])\/\*[\s\S]*?\*\/)+/,
);

const PLUGIN = anyOf(
  /\bplugins\.([\w.]+?)(?=\.get\(|\.asProvider|[^\w.]|$)/,
  /\b(?:id|plugin|apply|findPlugin)\b[ (:=]*(?:plugin[ :=]*)?["']([\w.-]+)["']/,
  /\bkotlin\("([\w.-]+)"\)/,
  /`([\w.-]+)`/,
);

const CALL = anyOf(
  /\b([a-z]+[A-Z]\w*) ?[({]/,
  /\bapply<(\w+)>/,
  /\b(\w+Plugin)(?:::|\.)class/,
  /\bfrom[ :=(]+[^"'\n]*["'](?:[^"']*\/)?([^"'/]+\.gradle(?:\.kts)?)["']/,
);

const PROJECT = anyOf(/\bproject\((?:path ?[:=] ?)?["']:?([^"']+)["']/, /\bprojects\.([\w.]+)/);

const REGISTRATION =
  /\bid ?[=.][^\n]*?(?:["']([\w.-]+)["']|plugins\.([\w.]+?)\.(?:get|asProvider)\()[^}]*?\bimplementationClass[^"']*["'](?:[\w.]*\.)?(\w+)["']/g;

const TARGET =
  /(?<![\w.])(jvm|js|wasmJs|wasmWasi|androidTarget|(?:linux|mingw|macos|ios|tvos|watchos)\w*(?:64|32))(?: ?\((?:(?:name ?= ?)?["'](\w+)["'])?| ?\{)/g;

const FLAVOR = anyOf(
  /\b(?:create|register|maybeCreate)\(["'](\w+)["']\)/,
  /\bval (\w+) by \w+/,
  /(?<![\w.])(?!all\b|configureEach\b)(\w+)(?= ?\{)/,
);

/** The text with no comments, and one space or line end for each run of layout. */
const plain = (text: string) =>
  text.replace(STRING_OR_LAYOUT, (match) => (/^["']/.test(match) ? match : match.includes("\n") ? "\n" : " ")).trim();

const captured = (match: RegExpMatchArray) => match.slice(1).find(Boolean) ?? "";

const captures = (text: string, pattern: RegExp) => [...new Set([...text.matchAll(pattern)].map(captured))];

/** The statements of the block that opens at `start`, each with its own block. */
function statementsAt(text: string, start: number): string[] {
  const statements: string[] = [];
  let from = start + 1;
  for (let at = from, depth = 1; at < text.length && depth > 0; at++) {
    const char = text.charAt(at);
    depth += char === "{" ? 1 : char === "}" ? -1 : 0;
    if (depth > 1 || (char !== "}" && char !== "\n")) continue;
    statements.push(text.slice(from, at + 1));
    from = at + 1;
  }
  return statements;
}

function flavorsIn(text: string): string[][] | undefined {
  const opening = /\bproductFlavors(?:\.\w+)? ?\{/.exec(text);
  if (!opening) return undefined;
  const statements = statementsAt(text, opening.index + opening[0].length - 1);
  // Convention plugins often loop over an enum.
  const enumName = /\b([A-Z]\w*)\.(?:entries|values\(\))/.exec(statements.join())?.[1];
  const entries = enumName && new RegExp(String.raw`\benum (?:class )?${enumName}\b[^{]*\{([^;}]*)`).exec(text)?.[1];
  const flavors = entries
    ? [...entries.matchAll(/(\w+)(?:\([^)]*\))?/g)].map(([settings, name = ""]) => ({ name, settings }))
    : statements.flatMap((settings) =>
        captures(settings.replace(/\{[\s\S]*/, "{"), FLAVOR)
          .slice(0, 1)
          .map((name) => ({ name, settings })),
      );
  const byDimension = groupBy(flavors, ({ settings }) => /dimension[ =(.]+["']?([\w.]+)/i.exec(settings)?.[1] ?? "");
  const order = text
    .match(/\bflavorDimensions\b.*/g)
    ?.join()
    .match(/[\w.]+/g) ?? [""];
  return [...byDimension]
    .sort(([one], [other]) => order.indexOf(one) - order.indexOf(other))
    .map(([, ofDimension]) => ofDimension.map(({ name }) => name));
}

function includesIn(text: string): GradleOutline["includes"] {
  const moves = text.matchAll(
    /\bproject\(["']:?([^"']+)["']\)\.projectDir ?=[^"'\n]*["'](?:\$\{?\w+\}?\/)?([^"']+)["']/g,
  );
  const folders = new Map([...moves].map(([, project, folder]) => [project, folder]));
  const lists = text.match(/\binclude\b[ (\n]*(?:["'][^"'\n]+["'][, \n]*)+/g) ?? [];
  return captures(lists.join(), /["']:?([^"'\n, ]+)["']/g).map((project) => {
    const folder = folders.get(project);
    return folder === undefined ? [project] : [project, folder];
  });
}

export function readGradle(script: string): Facts<Outline, Body> {
  const text = plain(script);
  const where = (test: (line: string) => boolean) => text.split("\n").filter(test).join("\n");
  const isForTests = (line: string) => /^"?(?:add\(")?\w*[tT]est(?!Fixtures)[A-Z]/.test(line);
  const gradle: GradleOutline = {
    plugins: captures(
      where((line) => !/\bapply[ (]+false|^id ?[=.]/.test(line)),
      PLUGIN,
    ),
    registers: [...text.matchAll(REGISTRATION)].map((match) => [captured(match), match[3] ?? ""]),
    calls: captures(text, CALL),
    dependencies: captures(
      where((line) => !isForTests(line)),
      PROJECT,
    ),
    testDependencies: captures(where(isForTests), PROJECT),
    includes: includesIn(text),
    flavors: flavorsIn(text),
    targets: [...text.matchAll(TARGET)].map(([, kind = "", name]) => [kind, name ?? kind]),
    testTasks: captures(text, /\b([a-z]\w*Tests?)\b/g),
  };
  const provides = gradle.registers.length > 0 ? [keys.registersPlugins] : [];
  return { outline: { gradle }, body: { hash: hashText(text) }, provides };
}

const isTable = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

export function readCatalog(text: string): Facts<Outline, Body> {
  try {
    const catalog = parse(text);
    const entries = Object.entries(isTable(catalog.plugins) ? catalog.plugins : {});
    const plugins = entries.map(([alias, plugin]): [string, string] => [
      alias.replace(/[-_]/g, "."),
      String(isTable(plugin) ? plugin.id : plugin).replace(/:.*/, ""),
    ]);
    return { outline: { plugins }, body: { hash: hashText(JSON.stringify(catalog)) } };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    return { outline: {}, body: { hash: hashText(text) } };
  }
}
