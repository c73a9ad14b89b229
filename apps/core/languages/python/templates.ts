import { folderOf, foldersAbove, nameOf } from "../../paths.ts";
import { hashText } from "../hash.ts";
import { mayBePath, nodesNamed } from "../named-files.ts";
import { fileNode, folderNode } from "../nodes.ts";
import type { Context } from "./context.ts";
import { provided, type TemplateBody } from "./facts.ts";
import { IDENTIFIER } from "./strings.ts";
import * as is from "./symbols.ts";

/** Reads a Django or Jinja template: the words in its tags are attributes, and its strings may be other templates. */
export function readTemplate(text: string): TemplateBody {
  const tags = text
    .split(/\{[{%]/)
    .slice(1)
    .map((after) => after.split(/[%}]\}/, 1)[0])
    .join("\n");
  const strings = Array.from(tags.matchAll(/"([^"\n]*)"|'([^'\n]*)'/g), ([, double, single]) => double ?? single ?? "");
  return {
    hash: hashText(text),
    words: [...new Set(tags.match(IDENTIFIER))],
    strings: [...new Set(strings.filter(mayBePath))],
  };
}

export function linkTemplate(
  { edge, file, path, project, settings }: Context,
  { hash, words, strings }: TemplateBody,
): void {
  const folders = foldersAbove(path);
  const inside = folders.slice(0, folders.findLastIndex((folder) => /^(templates|jinja2)$/.test(nameOf(folder))) + 1);
  const owner = folderOf(inside.at(-1) ?? "");
  const djangoRoot = settings.djangoRoot(owner);
  if (djangoRoot === undefined && !project.filesIn(owner).some((sibling) => sibling.endsWith(".py"))) return;

  const isFollowed = djangoRoot !== undefined || project.providers(provided.namesTemplate(nameOf(path))).length > 0;
  const widening = isFollowed
    ? {}
    : { widens: "no code names this template", governs: settings.manifestFolder(owner) ?? "" };
  const node = file.declare({ name: "", kind: "config", hash, ...widening });
  for (const naming of [fileNode(path), ...inside.map(folderNode)]) edge(naming, node);
  edge(is.ANY_TEMPLATE, node, is.codeIn(djangoRoot ?? owner));
  if (djangoRoot !== undefined) {
    // Generic views and the admin work out the names of their templates, and forms have built-in ones to replace.
    const isForForms = path.includes("templates/django/");
    edge(isForForms ? is.DJANGO : is.CLIENT, node, is.codeIn(djangoRoot));
  }
  edge(node, is.RENDERS);
  for (const word of words) edge(node, is.mention(word));
  for (const text of strings) for (const named of nodesNamed(project, path, text)) edge(node, named);
}
