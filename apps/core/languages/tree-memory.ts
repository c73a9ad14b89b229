import type { Language, Node } from "web-tree-sitter";
import type { SyntaxNode } from "./syntax-tree.ts";

// A tree cursor costs six calls into WebAssembly for each node, which takes as long as parsing. So trees are read from
// the parser's memory. The byte offsets below are those of tree-sitter's subtree.h and parser.h, which is why
// web-tree-sitter is pinned to one version. syntax-tree.test.ts holds the result equal to a cursor's.

/** A `Subtree` is 8 bytes: a small token itself, or a pointer to the rest. */
const SUBTREE_BYTES = 8;
const INLINE = { mark: 1, visible: 2, extra: 8, symbol: 1, padding: 6, size: 7 };
const HEAP = { padding: 4, size: 16, childCount: 36, symbol: 40, flags: 44, production: 66, visible: 1, extra: 4 };
const LANGUAGE = { longestAliasSequence: 36, fieldSlices: 64, fieldEntries: 68, publicSymbols: 76, aliases: 84 };
const ERROR_SYMBOL = 0xffff;

const NO_CHILDREN: SyntaxNode[] = [];

/** Gives a function that copies the tree under a root node. */
export function treeReader(memory: () => ArrayBuffer, language: Language): (root: Node) => SyntaxNode {
  let view = new DataView(memory());
  const u32 = (address: number) => view.getUint32(address, true);
  const u16 = (address: number) => view.getUint16(address, true);
  const tables: number = Reflect.get(language, 0);
  const longestAliasSequence = u16(tables + LANGUAGE.longestAliasSequence);
  const fieldSlices = u32(tables + LANGUAGE.fieldSlices);
  const fieldEntries = u32(tables + LANGUAGE.fieldEntries);
  const publicSymbols = u32(tables + LANGUAGE.publicSymbols);
  const aliases = u32(tables + LANGUAGE.aliases);
  // Property keys are interned, so that comparing a type or field with a literal compares two pointers.
  const interned = (name: string | null) => Object.keys({ [name ?? ""]: 0 })[0] || undefined;
  const types = Array.from(language.types, interned);
  const fields = Array.from(language.fields, interned);

  function fieldOf(production: number, position: number): string | undefined {
    const first = fieldEntries + 4 * u16(fieldSlices + 4 * production);
    const end = first + 4 * u16(fieldSlices + 4 * production + 2);
    for (let entry = first; entry < end; entry += 4) {
      const inherited = view.getUint8(entry + 3);
      if (!inherited && view.getUint8(entry + 2) === position) return fields[u16(entry)];
    }
    return undefined;
  }

  /** Appends the visible nodes under `parent`, whose first child's padding starts at byte `offset`. */
  function readChildren(parent: number, offset: number, outerField: string | undefined, into: SyntaxNode[]) {
    const production = u16(parent + HEAP.production);
    let position = 0;
    let next = offset;
    for (let slot = parent - SUBTREE_BYTES * u32(parent + HEAP.childCount); slot < parent; slot += SUBTREE_BYTES) {
      const head = u32(slot);
      const inline = head & INLINE.mark;
      const flags = inline ? head : view.getUint8(head + HEAP.flags);
      const padded = next;
      const start = padded + (inline ? view.getUint8(slot + INLINE.padding) : u32(head + HEAP.padding));
      next = start + (inline ? view.getUint8(slot + INLINE.size) : u32(head + HEAP.size));
      let alias = 0;
      let field: string | undefined;
      if (!(flags & (inline ? INLINE.extra : HEAP.extra))) {
        if (production) alias = u16(aliases + 2 * (production * longestAliasSequence + position));
        field = (production ? fieldOf(production, position) : undefined) ?? outerField;
        position++;
      }
      const hasChildren = !inline && u32(head + HEAP.childCount) > 0;
      if (alias || flags & (inline ? INLINE.visible : HEAP.visible)) {
        const symbol = alias || (inline ? view.getUint8(slot + INLINE.symbol) : u16(head + HEAP.symbol));
        const typeId = symbol === ERROR_SYMBOL ? symbol : u16(publicSymbols + 2 * symbol);
        const children = hasChildren ? readChildren(head, padded, undefined, []) : NO_CHILDREN;
        // The parser reads UTF-16, at two bytes for each unit.
        into.push({ type: types[typeId] ?? "ERROR", typeId, field, start: start >> 1, end: next >> 1, children });
      } else if (hasChildren) readChildren(head, padded, field, into);
    }
    return into;
  }

  return ({ id, type, typeId, startIndex, endIndex, childCount }) => {
    view = new DataView(memory());
    const children = childCount > 0 ? readChildren(u32(id), 0, undefined, []) : NO_CHILDREN;
    return { type, typeId, field: undefined, start: startIndex, end: endIndex, children };
  };
}
