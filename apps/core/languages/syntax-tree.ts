import { installedFile } from "../installation.ts";

/** A tree-sitter node as plain data, which is far quicker to walk than the parser's own. Comments are nodes too. */
export interface SyntaxNode {
  /** For a keyword or punctuation, its text. */
  type: string;
  /** Its role in the parent, where the grammar names one. */
  field: string | undefined;
  /** Offsets into the text. */
  start: number;
  end: number;
  children: SyntaxNode[];
}

export interface SyntaxTree {
  root: SyntaxNode;
  hasError: boolean;
}

export type Grammar = "python" | "java" | "kotlin" | "go";

let runtime: Promise<typeof import("web-tree-sitter")> | undefined;

async function startRuntime() {
  const treeSitter = await import("web-tree-sitter");
  await treeSitter.Parser.init();
  return treeSitter;
}

export async function loadParser(grammar: Grammar): Promise<(text: string) => SyntaxTree> {
  runtime ??= startRuntime();
  const { Language, Parser } = await runtime;
  const language = await Language.load(installedFile(`dist/assets/tree-sitter-${grammar}.wasm`));
  const parser = new Parser().setLanguage(language);
  return (text) => {
    const tree = parser.parse(text);
    if (!tree) throw new Error(`The ${grammar} parser gave no tree.`);
    const cursor = tree.walk();
    const read = (): SyntaxNode => {
      const node: SyntaxNode = {
        type: cursor.nodeType,
        field: cursor.currentFieldName ?? undefined,
        start: cursor.startIndex,
        end: cursor.endIndex,
        children: [],
      };
      if (cursor.gotoFirstChild()) {
        do node.children.push(read());
        while (cursor.gotoNextSibling());
        cursor.gotoParent();
      }
      return node;
    };
    try {
      return { root: read(), hasError: tree.rootNode.hasError };
    } finally {
      cursor.delete();
      tree.delete();
    }
  };
}
