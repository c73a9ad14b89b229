import { hashText } from "../../hash.ts";
import type { Facts } from "../../language.ts";
import { type Body, CLASS, IMPLICIT, lastName, type Outline, type SourceBody, THEN } from "../facts.ts";
import { Collector } from "./collector.ts";
import { OPERATOR_FUNCTIONS } from "./kotlin-operators.ts";

export const UNPARSED = "<unparsed>";

const NAME = /[\p{L}_$][\p{L}\p{N}_$]*/gu;

const captures = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map((match) => match[1] ?? "");

/** A file with a syntax error, or in Groovy, is one declaration, which may declare and may use each word in it. */
export function readUnparsed(text: string, kotlin: boolean): Facts<Outline, Body> {
  const out = new Collector(text, kotlin);
  const { outline } = out;
  outline.unparsed = true;
  outline.package = /^[ \t]*package\s+([\p{L}\p{N}_.`]+)/mu.exec(text)?.[1]?.replaceAll("`", "") ?? "";
  const imports = /\bimport\s+(?:static\s+)?([\p{L}\p{N}_.$`]+)(\*)?(?: +as +(\S+))?/gu;
  for (const [, written = "", star, alias] of text.matchAll(imports)) {
    const name = written.replaceAll("`", "");
    if (star) outline.starImports.push(name.slice(0, -1));
    else outline.imports.push([alias ?? lastName(name), name]);
  }
  const words = new Set([...(text.match(NAME) ?? []), ...captures(text, /`([^`\n;/<>:]+)`/g)]);
  const hash = hashText(text);
  out.localFunction(UNPARSED, () => {
    for (const word of kotlin ? [...words, ...OPERATOR_FUNCTIONS] : words) {
      out.refer(`${IMPLICIT}${THEN}${word}/*`);
      out.refer(IMPLICIT + THEN + word + THEN + CLASS);
    }
    for (const name of captures(text, /(?<![\w.])((?:\w+\.){2,}\w+)/g))
      out.refer(name.replaceAll(".", THEN) + THEN + CLASS);
    for (const literal of captures(text, /"([^"\n]*)"/g)) out.string(literal.replace(/\$\{[^}]*\}|\$\w+/g, "*"));
    return { start: 0, end: text.length, hash };
  });
  const { body } = out.facts();
  if (body.source) body.source.likelyTests = likelyTests(text);
  const declared = captures(
    text,
    /\b(?:class|interface|enum|record|object|typealias)\s+(?:class\s+)?([\p{L}\p{N}_$]+)/gu,
  );
  if (kotlin)
    declared.push(...captures(text, /\b(?:fun|val|var)\b[^(=\n]{0,200}?([\p{L}\p{N}_]+)\s*(?=[(=:\n]|\bby\b)/gu));
  const prefix = outline.package && `${outline.package}.`;
  return { outline: { source: outline }, body, provides: [...new Set(declared)].map((name) => prefix + name) };
}

function likelyTests(text: string): SourceBody["likelyTests"] {
  const classes = captures(text, /^(?:[a-z]+ +|@\w+ +)*class\s+([\w$]+)/gm);
  const marks = text.match(/@(?:[\w.]*Test|TestFactory|TestTemplate)\b/g) ?? [];
  if (marks.length === 0 && !/\bextends\b|\bimplements\b|\)\s*[{(]/.test(text)) return [];
  const methods = captures(text, /@Test\s+(?:[a-z]+\s+)*?(?:void|fun)\s+(\w+|`[^`\n]+`)/g);
  const isPlain =
    methods.length === marks.length &&
    !text.includes("RunWith") &&
    text.match(/(?<![.:])\bclass\b/g)?.length === 1 &&
    !/\bclass\s[^{]*(\bextends\b|\bimplements\b|:)/.test(text);
  const names = isPlain ? methods.map((method) => method.replaceAll("`", "")) : [];
  return classes.filter((name) => marks.length > 0 || /Test|Spec$|IT$/.test(name)).map((name) => [name, names]);
}
