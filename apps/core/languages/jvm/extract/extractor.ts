import { hashText } from "../../hash.ts";
import type { Extract, Facts } from "../../language.ts";
import { loadParser } from "../../syntax-tree.ts";
import { type Body, keys, type Outline } from "../facts.ts";
import { readCatalog, readGradle } from "../modules/gradle-script.ts";
import type { Collector } from "./collector.ts";
import { readJava } from "./java.ts";
import { readKotlin } from "./kotlin.ts";
import { parseKotlin } from "./kotlin-tree.ts";
import { readUnparsed } from "./unparsed.ts";

type JvmFacts = Facts<Outline, Body>;

/** Code that uses Gradle's API may be a convention plugin, which says what a build script would. */
function sourceFacts(text: string, collector: Collector): JvmFacts {
  const facts = collector.facts();
  if (!/^import (org\.gradle|com\.android\.build)\./m.test(text)) return facts;
  const { types, members } = collector.outline;
  const provided = [...types, ...members].map(({ name }) => keys.buildLogic(name));
  const outline = { ...facts.outline, gradle: readGradle(text).outline.gradle };
  return { ...facts, outline, provides: [...(facts.provides ?? []), ...new Set(provided)] };
}

const withoutComments = (text: string) =>
  text
    .replace(/^[ \t]*#.*/gm, "")
    .replace(/\n\s*/g, "\n")
    .trim();

function readClassList(text: string): JvmFacts {
  const content = withoutComments(text);
  const names = content.match(/(?<![\w.$])(?:[a-z]\w*)?(?:\.[a-z]\w*)*\.[A-Z][\w$]*/g) ?? [];
  // Calls in templates and data binding, and attributes such as `init-method` and `onClick`.
  const calls = content.matchAll(/\.(\w+)\(|::(\w+)|(?:[mM]ethod|onClick)="(\w+)"/g);
  const methodNames = [...new Set([...calls].map((match) => match.slice(1).join("")))];
  return { outline: {}, body: { hash: hashText(content), classNames: [...new Set(names)], methodNames } };
}

export async function extractorOf(dialect: string): Promise<Extract<Outline, Body>> {
  switch (dialect) {
    case "java": {
      const parse = await loadParser("java");
      return (text) => {
        const { root, hasError } = parse(text);
        return hasError ? readUnparsed(text, false) : sourceFacts(text, readJava(text, root));
      };
    }
    case "kotlin": {
      const parse = await loadParser("kotlin");
      return (text) => {
        const tree = parseKotlin(parse, text);
        return tree ? sourceFacts(text, readKotlin(tree)) : readUnparsed(text, true);
      };
    }
    case "groovy":
      return (text) => readUnparsed(text, true);
    case "package info":
      return (text) => ({ outline: {}, body: readGradle(text).body });
    case "gradle":
      return readGradle;
    case "version catalog":
      return readCatalog;
    case "maven":
      return (await import("../modules/pom.ts")).readPom;
    case "settings":
      return (text) => ({ outline: {}, body: { hash: hashText(withoutComments(text)) } });
    default:
      return readClassList;
  }
}
