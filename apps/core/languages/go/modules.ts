import { folderOf } from "../../paths.ts";
import { Hasher } from "../hash.ts";
import type { Facts } from "../language.ts";
import { type Body, type GoFile, type ModuleBody, moduleKey, type Outline } from "./facts.ts";
import { COMMON_DEPENDENCY } from "./library.ts";
import * as is from "./symbols.ts";

/** Reads `go.mod` or `go.work`, which share their syntax. */
export function readModule(text: string): Facts<Outline, Body> {
  const directives: { words: string[]; isIndirect: boolean }[] = [];
  let block: string[] = [];
  for (const line of text.split("\n")) {
    const words =
      line
        .replace(/\/\/.*/, "")
        .match(/"[^"]*"|[()]|[^\s()]+/g)
        ?.map((word) => word.replaceAll('"', "")) ?? [];
    if (words.at(-1) === "(") block = words.slice(0, 1);
    else if (words.at(-1) === ")") block = [];
    else if (words.length > 0)
      directives.push({ words: [...block, ...words], isIndirect: /\/\/\s*indirect/.test(line) });
  }
  const rest = new Hasher();
  const requires: ModuleBody["requires"] = [];
  const outline: Outline = { requires: [], replaced: [] };
  for (const { words, isIndirect } of directives) {
    const [verb, path = ""] = words;
    if (verb === "require") {
      requires.push([path, new Hasher().text(words.join(" ")).value, isIndirect]);
      outline.requires?.push(path);
    } else if (verb !== "retract") rest.text(words.join(" "));
    if (verb === "module") outline.module = path;
    const folder = words.at(-1) ?? "";
    if (verb === "replace" && folder.startsWith(".")) outline.replaced?.push([path, folder]);
  }
  const provides = outline.module ? [moduleKey(outline.module)] : [];
  return { outline, body: { module: { hash: rest.value, requires } }, provides };
}

export function linkModule(file: GoFile, { hash, requires }: ModuleBody): void {
  const folder = folderOf(file.path);
  file.declare({ name: "", kind: "config", hash, widens: "it sets how the code is built", governs: folder });
  for (const [path, version, isIndirect] of requires) {
    const node = file.declare({ name: path, kind: "config", hash: version });
    // The file does not tell which module needs which.
    if (isIndirect || COMMON_DEPENDENCY.test(path)) file.edge(is.ANY_DEPENDENCY, node, is.codeOf(folder));
    file.edge(is.dependency(path), node, is.codeOf(folder));
  }
}
