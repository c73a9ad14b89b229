import type { Lang } from "./parse.ts";
import { noteString } from "./strings.ts";
import type { TopLevel } from "./top-level.ts";

/** A comment, or a script block with its attributes, whose values may hold `>`. */
const BLOCKS =
  /<!--[\s\S]*?(?:-->|$)|(<script\b((?:"[^"]*"|'[^']*'|[^>"']){0,2000})(?<!\/)>)([\s\S]*?)(?:<\/script\s*>|$)/g;
const SPECIFIERS = /(?:<(?:script|template|style)\b[^<>]*\bsrc=|\bimport\()["']([^"'\n]+)["']/g;

const blank = (text: string) => text.replace(/[^\n]+/g, "");

/** Splits a Vue or Svelte file into its scripts, which keep their lines, and the rest. */
export function splitComponent(text: string): { script: string; lang: Lang; template: string } {
  let lang: Lang = "jsx";
  let script = "";
  let template = "";
  let end = 0;
  for (const { 0: block, 1: tag, 2: attributes = "", 3: code = "", index } of text.matchAll(BLOCKS)) {
    const before = text.slice(end, index);
    end = index + block.length;
    const isCode = tag !== undefined && !/type=["'][^"']*json/.test(attributes);
    template += before + (isCode ? tag : tag ? block : "");
    script += blank(before) + (isCode ? `${blank(tag)};${code}` : blank(block));
    if (/\blang=["']?tsx/.test(attributes)) lang = "tsx";
    else if (/\blang=["']?(ts|typescript)/.test(attributes)) lang = "ts";
  }
  return { script, lang, template: template + text.slice(end) };
}

/** The markup is the component's default export. It may use any name of the scripts, and any member that it spells. */
export function readTemplate(top: TopLevel, template: string): void {
  const { file } = top.walker;
  const draft = file.declare("(template)", "value");
  draft.hasher.text(
    /<(pre|textarea)\b|lang=["']?(pug|sass|styl)/.test(template) ? template : template.replace(/\s+/g, " ").trim(),
  );
  for (const reference of file.bindings.values()) if (reference) draft.add("references", reference);
  for (const [word] of template.matchAll(/[\p{L}_$][\p{L}\p{N}_$]*/gu)) draft.add("mentions", word);
  for (const [, string = ""] of template.matchAll(/["'(]([^"'()\s]{1,240})(?=["')])/g)) noteString(draft, string);
  for (const [, specifier = ""] of template.matchAll(SPECIFIERS)) {
    draft.load(file.module(specifier));
    draft.add("references", `#${file.module(specifier)}`);
  }
  // A plug-in may import a component for a tag that no script declares.
  for (const [, tag = ""] of template.matchAll(/<([A-Z]\w*|[a-z]\w*(?:-\w+)+)/g)) {
    const name = tag.replace(/(?:^|-)(\w)/g, (_, letter: string) => letter.toUpperCase());
    if (!file.bindings.has(name)) draft.add("paths", `*/${name}.vue`);
  }
  file.bindings.set("(template)", "(template)");
  top.exports.push(["default", "(template)"]);
}
