import { childOfType, type SyntaxNode, type SyntaxTree } from "../../syntax-tree.ts";

/** A Kotlin file's tree. `text` is what its offsets refer to, and has the lines of the original. */
export interface KotlinTree {
  text: string;
  /** The file's annotations, package and imports. */
  header: SyntaxNode[];
  declarations: SyntaxNode[];
  /** The code that was blanked so that the rest would parse. */
  hidden: string;
}

const NAME = String.raw`(?:[\p{L}\p{N}_.]|\x60[^\x60\n]*\x60)+`;

/** One comment, file annotation, package or import. */
const HEADER_PART = new RegExp(
  String.raw`\s*(?://.*|#!.*|/\*(?:[^*/]|\*(?!/)|/(?!\*)|/\*[^]*?\*/)*\*/|;|@file\s*:\s*(?:\[[^\]]*\]|${NAME}(?:\((?:"[^"]*"|[^")])*\))?)|(?:package|import)\s+${NAME}\*?(?: +as +${NAME})?)`,
  "uy",
);

function endOfHeader(text: string): number {
  let end = 0;
  HEADER_PART.lastIndex = 0;
  while (HEADER_PART.test(text)) end = HEADER_PART.lastIndex;
  return end;
}

/** The grammar takes this for the end of a line, and line numbers do not. */
const BREAK = "\r";

const blank = (text: string) => text.replace(/[^\n]/g, " ");

const MODIFIERS = "open|final|abstract|override|sealed|external|inline|infix|internal|private|public|suspend|vararg";

/** Valid code that the grammar rejects, each with a rewrite of the same length that it accepts. */
const DISGUISES: [RegExp, (match: string) => string][] = [
  // Names that start like the operator `in`, and modifiers used as names.
  [/\bin(?=[\d_])/g, () => "xx"],
  [
    new RegExp(
      String.raw`\b(?:${MODIFIERS})(?=[(.,:)?[]| *[-+=!&|]| *$)|(?<=\b(?:va[lr]|fun) )(?:${MODIFIERS})\b`,
      "gm",
    ),
    (name) => `x${name.slice(1)}`,
  ],
  // Calls that start a line and look like accessors.
  [/(?<=^[ \t]*)(?:set(?=\((?!\w+(?::[^)]*)?\) *[{=])| *=|\[)|get(?=\((?!\))))/gm, () => "xxx"],
  [/\bsuspend(?= *\{)|(?<=\bvararg )\w+/g, (name) => "x".repeat(name.length)],
  // Context parameters, nullable receivers of references, and empty lists.
  [/(?<=^[ \t\r]*)context\((?:[^()\n]|\([^()\n]*\))*\)|\?(?=::)/gm, blank],
  [/(?<== )\[\]/g, () => "xx"],
  // Annotations of accessors.
  [/@[\w.]+(?:\([^()\n]*\))?(?=\s+(?:[a-z]+ +)?[gs]et\b)/g, blank],

  // Guards in `when`, and strings with several dollars.
  [/(?<=^[ \t]*(?:!?is [\w.<>*]+|else|[\w.]+) )if(?= .*->)/gm, () => " ,"],
  [/\$\$+(?=")/g, blank],
];

/** In a class, the grammar takes a primary constructor on a line of its own for a secondary one of the class around. */
const joinConstructors = (text: string) =>
  text.replace(
    /\bclass +\w+(?:<[^{}()\n]*>)?(?:\s|\/\/.*\n|\/\*[^/]*\*\/|@[\w.]+\b(?:\([^()]*\))?|private|internal|protected|public|actual)+constructor\b/g,
    (head) => head.replace(/\/\/.*/g, blank).replaceAll("\n", " "),
  );

/**
 * At the top level the grammar often reads an annotated declaration as an expression, and reports no error. In a class
 * it has no such choice, so the declarations are parsed as the body of one.
 */
export function parseKotlin(parse: (text: string) => SyntaxTree, original: string): KotlinTree | undefined {
  const end = endOfHeader(original);
  const wrap = (declarations: string) =>
    `${original.slice(0, end)}${original[end] === "\n" ? "\n" : BREAK}class File {${BREAK}${declarations}\n}\n`;
  const rest = original.slice(original[end] === "\n" ? end + 1 : end);
  let text = wrap(rest);
  let tree = parse(joinConstructors(text));
  let hidden = "";
  if (tree.hasError) {
    // A class's last member must end its line.
    text = wrap(rest.replace(/`[^`\n]*`|'\}'|\}/g, (match) => (match === "}" ? `${BREAK}}` : match)));
    let masked = joinConstructors(text);
    for (const [pattern, rewrite] of DISGUISES)
      masked = masked.replace(pattern, (match) => {
        if (rewrite === blank) hidden += match;
        return rewrite(match);
      });
    tree = parse(masked);
  }
  const nodes = tree.root.children;
  const wrapper = nodes.find((node) => node.type === "class_declaration");
  const body = childOfType(wrapper, "class_body");
  if (tree.hasError || body?.end !== text.length - 1) return undefined;
  if (body.children.some(({ type }) => /^(secondary_constructor|anonymous_initializer|companion_object)$/.test(type)))
    return undefined;
  return { text, header: nodes.filter((node) => node !== wrapper), declarations: body.children, hidden };
}
