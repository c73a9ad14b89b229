import { child, childOfType, childrenAt, isLayout, type SyntaxNode, textOf } from "../../syntax-tree.ts";
import { CLASS, NEW, SUPER, THEN, THIS, UNKNOWN } from "../facts.ts";
import type { Collector } from "./collector.ts";

const PUNCTUATION = new Set(["(", ")", ","]);

const operandsOf = (node: SyntaxNode | undefined) =>
  node?.children.filter((part) => !PUNCTUATION.has(part.type) && !isLayout(part)) ?? [];

const isSum = (node: SyntaxNode | undefined) =>
  node?.type === "binary_expression" && child(node, "operator")?.type === "+";

/** Reads the references in Java's statements, expressions and types. */
export abstract class JavaCode {
  protected readonly text: string;
  readonly out: Collector;

  constructor(text: string, out: Collector) {
    this.text = text;
    this.out = out;
  }

  protected abstract typeDeclaration(node: SyntaxNode): void;
  protected abstract anonymousClass(body: SyntaxNode, base: string, arity: number): void;

  protected visit(node: SyntaxNode | undefined): void {
    if (node) this.out.refer(this.value(node));
  }

  protected arguments(list: SyntaxNode | undefined): number {
    const operands = operandsOf(list);
    for (const operand of operands) this.visit(operand);
    return operands.length;
  }

  protected textOf(node: SyntaxNode | undefined): string {
    return textOf(this.text, node);
  }

  /** The dotted name among a node's children. */
  protected nameIn(node: SyntaxNode): string {
    const parts = node.children.filter(({ type }) => type.endsWith("identifier"));
    return parts.map((part) => (part.type === "identifier" ? this.textOf(part) : this.nameIn(part))).join(".");
  }

  /** A class type's dotted name, without its arguments. */
  protected typeName(node: SyntaxNode | undefined): string | undefined {
    if (node?.type === "type_identifier") return this.textOf(node);
    if (!node || !/^(scoped_type_identifier|generic_type|annotated_type)$/.test(node.type)) return undefined;
    return node.children.flatMap((part) => this.typeName(part) ?? []).join(".") || undefined;
  }

  protected valueOfType(node: SyntaxNode | undefined): string {
    const name = this.typeName(node);
    return name === undefined || name === "var" ? UNKNOWN : this.out.typeReference(name);
  }

  /** Gives the reference that a node ends in, for the caller to extend or record, and records all others in it. */
  private value(node: SyntaxNode): string {
    const { out } = this;
    switch (node.type) {
      case "identifier":
        return out.valueOf(this.textOf(node), this.textOf(node));
      case "this":
        return THIS;
      case "super":
        return SUPER;
      case "type_identifier":
        return this.valueOfType(node);
      case "generic_type":
      case "scoped_type_identifier":
        this.typeArguments(node);
        return this.valueOfType(node);
      case "field_access":
        return this.fieldAccess(node);
      case "method_invocation":
        return this.call(node);
      case "object_creation_expression":
        return this.creation(node);
      case "method_reference":
        return this.methodReference(node);
      case "class_literal": {
        const [type = node] = node.children;
        return this.value(child(type, "element") ?? type) + THEN + CLASS;
      }
      case "parenthesized_expression":
        return this.valueAt(operandsOf(node)[0]);
      case "cast_expression":
        this.children(node);
        return childrenAt(node, "type").length === 1 ? this.valueOfType(child(node, "type")) : UNKNOWN;
      default:
        this.statement(node);
        return UNKNOWN;
    }
  }

  private statement(node: SyntaxNode): void {
    const { out } = this;
    switch (node.type) {
      case "string_literal":
        out.string(this.contentOf(node));
        break;
      case "binary_expression":
        this.operation(node);
        break;
      case "block":
      case "for_statement":
      case "catch_clause":
      case "switch_block":
        out.block(() => this.children(node));
        break;
      case "try_with_resources_statement":
        out.block(() => this.children(node, (part) => part.field === undefined));
        this.children(node, (part) => part.field !== undefined);
        break;
      case "lambda_expression":
        out.block(() => this.lambda(node));
        break;
      case "enhanced_for_statement":
        this.visit(child(node, "value"));
        out.block(() => {
          this.visit(child(node, "type"));
          out.local(this.textOf(child(node, "name")), this.valueOfType(child(node, "type")));
          this.visit(child(node, "body"));
        });
        break;
      case "local_variable_declaration":
      case "formal_parameter":
      case "spread_parameter":
      case "catch_formal_parameter":
      case "resource":
        this.variables(node);
        break;
      case "instanceof_expression":
      case "type_pattern":
      case "record_pattern_component":
        for (const part of node.children)
          if (part.type === "identifier" && part.field !== "left") out.maybeLocal(this.textOf(part));
          else this.visit(part);
        break;
      case "type_parameters":
        for (const parameter of node.children) out.hideType(this.textOf(childOfType(parameter, "type_identifier")));
        this.children(node);
        break;
      case "marker_annotation":
      case "annotation":
        out.inAnnotation(this.nameIn(node), () => this.visit(child(node, "arguments")));
        break;
      case "element_value_pair":
        this.visit(child(node, "value"));
        break;
      case "explicit_constructor_invocation":
        this.visit(child(node, "object"));
        out.refer(`${this.valueAt(child(node, "constructor"))}/${this.arguments(child(node, "arguments"))}`);
        break;
      case "class_declaration":
      case "record_declaration":
      case "interface_declaration":
      case "enum_declaration":
        this.typeDeclaration(node);
        break;
      default:
        this.children(node);
    }
  }

  private children(node: SyntaxNode, skip?: (part: SyntaxNode) => boolean): void {
    for (const part of node.children) if (!skip?.(part)) this.visit(part);
  }

  private valueAt(node: SyntaxNode | undefined): string {
    return node ? this.value(node) : UNKNOWN;
  }

  private typeArguments(node: SyntaxNode): void {
    for (const part of node.children) {
      if (part.type === "type_arguments" || part.type.endsWith("annotation")) this.visit(part);
      else this.typeArguments(part);
    }
  }

  private fieldAccess(node: SyntaxNode): string {
    const field = child(node, "field");
    const object = this.valueAt(child(node, "object"));
    if (field?.type === "this") return this.out.typeReference(object.replaceAll(THEN, "."));
    return object + THEN + this.textOf(field);
  }

  private call(node: SyntaxNode): string {
    const object = child(node, "object");
    const name = this.textOf(child(node, "name"));
    const receiver = object ? this.value(object) + THEN : "";
    this.visit(child(node, "type_arguments"));
    this.out.call(name, operandsOf(child(node, "arguments"))[0]);
    return `${receiver}${name}/${this.arguments(child(node, "arguments"))}`;
  }

  private creation(node: SyntaxNode): string {
    const type = child(node, "type");
    const name = this.typeName(type) ?? "";
    const body = childOfType(node, "class_body");
    const arity = this.arguments(child(node, "arguments"));
    this.out.call(name, operandsOf(child(node, "arguments"))[0]);
    if (type) this.typeArguments(type);
    // `outer.new Inner()` names a member of the outer object.
    const [first] = node.children;
    const isQualified = first !== undefined && first.type !== "new";
    if (isQualified) this.out.refer(`${this.value(first)}${THEN}${name}/${arity}`);
    if (body) this.anonymousClass(body, name, arity);
    return body || isQualified || this.out.hidesType(name) ? UNKNOWN : `${NEW}${name}/${arity}`;
  }

  private methodReference(node: SyntaxNode): string {
    const receiver = this.valueAt(node.children[0]);
    const name = this.textOf(node.children.at(-1));
    this.out.refer(name === "new" ? receiver + THEN + CLASS : `${receiver}${THEN}${name}/*`);
    return UNKNOWN;
  }

  private lambda(node: SyntaxNode): void {
    const parameters = child(node, "parameters");
    if (parameters?.type === "formal_parameters") this.visit(parameters);
    else if (parameters?.type === "identifier") this.out.local(this.textOf(parameters));
    else for (const parameter of operandsOf(parameters)) this.out.local(this.textOf(parameter));
    this.visit(child(node, "body"));
  }

  private variables(node: SyntaxNode): void {
    const type = child(node, "type");
    const declarators = node.children.filter((part) => part.type === "variable_declarator");
    this.children(
      node,
      (part) => part.type === "variable_declarator" || part.field === "name" || part.field === "value",
    );
    for (const declarator of declarators.length > 0 ? declarators : childrenAt(node, "name").map(() => node)) {
      const value = this.valueAt(child(declarator, "value"));
      this.out.refer(value);
      this.out.local(
        this.textOf(child(declarator, "name")),
        this.textOf(type) === "var" ? value : this.valueOfType(type),
      );
    }
  }

  /** Long chains lean left, so they are walked in a loop. A sum with strings in it is also one pattern. */
  private operation(node: SyntaxNode): void {
    const operands: (SyntaxNode | undefined)[] = [];
    let left: SyntaxNode | undefined = node;
    for (; left?.type === "binary_expression" && isSum(left) === isSum(node); left = child(left, "left"))
      operands.push(child(left, "right"));
    operands.push(left);
    operands.reverse();
    const isString = (operand: SyntaxNode | undefined) => operand?.type === "string_literal";
    if (isSum(node) && operands.some(isString)) {
      const parts = operands.map((operand) => (isString(operand) ? this.contentOf(operand) : "*"));
      this.out.string(parts.join("").replace(/\*+/g, "*"));
    }
    for (const operand of operands) if (!(isSum(node) && isString(operand))) this.visit(operand);
  }

  private contentOf(literal: SyntaxNode | undefined): string {
    return this.textOf(literal).slice(1, -1).replaceAll("\\\\", "\\").replace(/%[sd]/g, "*");
  }
}
