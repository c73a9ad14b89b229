import type { Comment, Program } from "oxc-parser";
import { hashText } from "../../hash.ts";
import type { Extract, Facts } from "../../language.ts";
import { ANY_MEMBER, type Body, type Code, type Outline, type Reference } from "../facts.ts";
import { readTemplate, splitComponent } from "./components.ts";
import { configValue } from "./config-value.ts";
import { FileDraft } from "./draft.ts";
import { type Lang, parse } from "./parse.ts";
import { noteString } from "./strings.ts";
import { TopLevel } from "./top-level.ts";

type SourceFacts = Facts<Outline, Body>;

const PRAGMAS = /@(jsx\w*|(?:vitest|jest)-environment(?:-options)?|module-tag)[ \t]+(\S[^\n]*)/g;
const TYPE_PRAGMAS = /@ts-(expect-error|ignore|nocheck|check)|^\/ <reference.*/;
const SPECIFIERS = /\b(?:from|import|require)[\s(]*["'`]([^"'`\n]+)["'`]/g;

function readComments(file: FileDraft, comments: readonly Comment[]): Code["pragmas"] {
  const pragmas: Code["pragmas"] = [];
  for (const { value } of comments) {
    const [typePragma] = TYPE_PRAGMAS.exec(value) ?? [];
    if (typePragma) file.types.hasher.text(typePragma);
    if (!value.includes("@")) continue;
    for (const [, tag = "", text = ""] of value.matchAll(PRAGMAS)) {
      file.load.head.text(tag).text(text.trim());
      pragmas.push([tag, text.split(/[\s*]/)[0] ?? ""]);
    }
  }
  return pragmas;
}

/** Turns the uses of top-level names into references. */
function finish(file: FileDraft, top: TopLevel, pragmas: Code["pragmas"], open: boolean): SourceFacts {
  const { bindings } = file;
  const reads = new Set(top.imported);
  const readImports = new Set<string>();
  const constructed = new Set<Reference>();
  for (const { name, members, draft, role, callee } of file.uses) {
    const isExports = name === "module" && members.startsWith(" exports");
    const root = name.startsWith("@") ? name.slice(1) : bindings.get(isExports ? "exports" : name);
    const reference = root && root + (isExports ? members.slice(" exports".length) : members);
    if (role === "base") draft.add("bases", reference || `.${root === "" ? ANY_MEMBER : name}`);
    else if (role === "interface") {
      const declared = reference ?? top.typeImports.get(name);
      if (declared?.startsWith("#") || !(declared || file.taken.has(name)))
        draft.add("bases", `implements ${declared ?? ""}`);
    } else if (!reference) {
      const type = draft === file.types && top.typeImports.get(name);
      if (type) draft.add("references", type);
    } else if (role === "read") {
      if (members) reads.add(reference);
      // In a cycle of imports, the value may not be there yet.
      if (top.hasModuleSyntax && reference.startsWith("#")) readImports.add(name);
    } else if (role === "constructed") constructed.add(reference);
    else if (role === "handed over") draft.add("handsOver", `${callee}>${reference}`);
    else if (root !== draft.unit.name || members.includes(ANY_MEMBER)) draft.add("references", reference);
  }
  for (const name of [...readImports].sort()) file.load.hasher.text(name);
  const named = [...bindings].filter(([name, reference]) => reference && !name.includes(" "));
  const acts = new Set(file.drafts.flatMap(({ unit }) => unit.acts ?? []));
  for (const draft of file.drafts)
    if (draft.unit.acts?.includes("eval")) for (const [, reference] of named) draft.add("references", reference);
  if (!top.hasModuleSyntax && top.exports.length === 0) file.traits.add("declares globals");
  const code: Code = {
    units: file.drafts.map((draft) => draft.finish()),
    reads: [...reads],
    pragmas,
    traits: [...file.traits],
  };
  if (acts.has("jsx")) code.bindings = named;
  if (acts.has("computed call")) code.constructed = [...constructed];
  const module = {
    modules: file.specifiers,
    exports: top.exports.map(([exported, name]): [string, Reference] => [exported, bindings.get(name) ?? ""]),
    stars: file.stars,
    classes: top.classes,
    objects: top.objects,
    open: open || bindings.has("exports"),
  };
  return { outline: { module }, body: { code } };
}

/** Code that does not parse is one unit, which uses every module and mentions every word in it. */
function opaque(text: string, problem: string): SourceFacts {
  const file = new FileDraft(text);
  const { load } = file;
  load.hasher.text(text);
  file.types.hasher.text(text);
  load.unit.widens = problem;
  for (const [, specifier = ""] of text.matchAll(SPECIFIERS)) {
    load.load(file.module(specifier));
    load.add("references", `#${file.module(specifier)}`);
  }
  for (const [word] of text.matchAll(/[\p{L}_$][\p{L}\p{N}_$]*/gu)) load.add("mentions", word);
  for (const [, , string = ""] of text.matchAll(/(["'`])([^"'`\s]{1,240})\1/g)) noteString(load, string);
  if (/<\/|\/>/.test(text)) load.act("jsx");
  return finish(file, new TopLevel(file), [], true);
}

function readProgram(text: string, lang: Lang, more?: (top: TopLevel, program: Program) => void): SourceFacts {
  // A component's two scripts may each declare a name.
  const parsed = parse(text, lang, lang !== "dts" && !more);
  if (typeof parsed === "string") return opaque(text, parsed);
  const file = new FileDraft(text);
  const top = new TopLevel(file);
  file.load.hasher.text(parsed.program.hashbang?.value ?? "");
  if (lang === "dts") top.readDeclarations(parsed.program.body);
  else top.read(parsed.program.body);
  more?.(top, parsed.program);
  return finish(file, top, readComments(file, parsed.comments), false);
}

function readComponent(text: string): SourceFacts {
  const { script, lang, template } = splitComponent(text);
  const facts = readProgram(script, lang, (top) => readTemplate(top, template));
  const problem = facts.body.code?.units[0]?.widens;
  if (facts.outline.module) facts.outline.module.open = true;
  return problem ? opaque(text, problem) : facts;
}

function readConfig(text: string, lang: Lang): SourceFacts {
  let value: Outline["value"] = null;
  const facts = readProgram(text, lang, (_, program) => {
    value = configValue(program);
  });
  const hashes = facts.body.code?.units.map((unit) => (unit.kind === "type" ? [] : [unit.hash, unit.bodyHash]));
  return { outline: { ...facts.outline, value }, body: { ...facts.body, hash: hashText(String(hashes)) } };
}

function readScript(text: string): SourceFacts {
  const [, program] = /^#!.*\b(node|tsx|ts-node|bun|deno|zx)\b/.exec(text) ?? [];
  return program ? readProgram(text, program === "node" ? "jsx" : "ts") : { outline: {}, body: {} };
}

export function sourceExtractor(dialect: string): Extract<Outline, Body> {
  if (dialect === "component") return readComponent;
  if (dialect === "script") return readScript;
  if (dialect.endsWith(" config")) return (text) => readConfig(text, dialect === "ts config" ? "ts" : "jsx");
  return (text) => readProgram(text, dialect === "ts" || dialect === "tsx" || dialect === "dts" ? dialect : "jsx");
}
