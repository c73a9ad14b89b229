import { type Node, visitorKeys } from "oxc-parser";
import { hashText } from "../../hash.ts";
import type { Draft, FileDraft } from "./draft.ts";
import { dottedName } from "./syntax.ts";

/** For each type of node: a number to hash, and the keys of its children. */
export const shapes = new Map(
  Object.entries(visitorKeys).map(([type, keys]) => [type, { code: hashText(type) | 0, keys }]),
);

export const childAt = (node: Node, key: string): Node | (Node | null)[] | null | undefined => Reflect.get(node, key);

/** What tells two type nodes apart, beside their children. */
const TYPE_FLAGS = ["optional", "readonly", "operator", "kind", "asserts", "const", "static", "accessibility"];

/**
 * Hashes type syntax into the file's types. With `emitted`, the compiler turns it into code of that unit, as it does
 * for a decorated class.
 */
export function readType(file: FileDraft, node: Node | null | undefined, emitted?: Draft): void {
  if (!node) return;
  const draft = emitted ?? file.types;
  const shape = shapes.get(node.type);
  const hasher = draft.hasher.code(shape?.code ?? 0);
  switch (node.type) {
    case "Identifier":
      hasher.text(node.name).code(node.optional ? 1 : 0);
      readType(file, node.typeAnnotation, emitted);
      return;
    case "Literal":
      hasher.text(typeof node.value).text(String(node.value));
      return;
    case "TemplateElement":
      hasher.text(node.value.raw);
      return;
    case "TSImportType":
      file.types.load(file.module(node.source.value));
      break;
    case "TSTypeQuery":
      file.uses.push({ name: dottedName(node.exprName).split(".")[0] ?? "", members: "", draft });
      break;
    case "TSTypeReference":
      if (emitted) file.uses.push({ name: dottedName(node.typeName).split(".")[0] ?? "", members: "", draft });
      break;
    case "TSTypeAnnotation":
    case "TSTypeParameterInstantiation":
    case "TSLiteralType":
      break;
    default:
      if (shape?.keys.length) for (const flag of TYPE_FLAGS) hasher.text(`${Reflect.get(node, flag) || ""}`);
  }
  for (const key of shape?.keys ?? []) {
    const child = childAt(node, key);
    if (Array.isArray(child)) for (const item of child) readType(file, item, emitted);
    else readType(file, child, emitted);
    hasher.code(0);
  }
}
