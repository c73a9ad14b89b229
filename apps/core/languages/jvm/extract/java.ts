import { Hasher } from "../../hash.ts";
import { child, childOfType, childrenAt, hashSyntax, isLayout, type SyntaxNode } from "../../syntax-tree.ts";
import {
  ABSTRACT,
  EAGER,
  INNER,
  lastName,
  type Member,
  NEW,
  PRIVATE,
  PUBLIC,
  SEALED,
  STATIC,
  SUPER,
  type TypeOutline,
  UNKNOWN,
  VARIADIC,
} from "../facts.ts";
import { Collector, type Extent } from "./collector.ts";
import { JavaCode } from "./java-code.ts";

const TYPE_KINDS = new Map<string, TypeOutline["kind"]>([
  ["class_declaration", "class"],
  ["record_declaration", "class"],
  ["interface_declaration", "interface"],
  ["enum_declaration", "enum"],
  ["annotation_type_declaration", "annotation"],
]);

const FLAGS = new Map([
  ["static", STATIC],
  ["private", PRIVATE],
  ["public", PUBLIC],
  ["abstract", ABSTRACT],
  ["sealed", SEALED],
]);

const modifiersOf = (node: SyntaxNode) => childOfType(node, "modifiers")?.children ?? [];

const flagsOf = (node: SyntaxNode) => modifiersOf(node).reduce((flags, { type }) => flags | (FLAGS.get(type) ?? 0), 0);

const isTypeBody = ({ type }: SyntaxNode) => type === "class_body" || type === "interface_body" || type === "enum_body";

const isParameter = ({ type }: SyntaxNode) => type === "formal_parameter" || type === "spread_parameter";

const isLiteral = (node: SyntaxNode | undefined): boolean =>
  node !== undefined &&
  (/(?<!class)_literal$|^true$|^false$/.test(node.type) ||
    (node.type === "unary_expression" && isLiteral(child(node, "operand"))));

export function readJava(text: string, root: SyntaxNode): Collector {
  const reader = new JavaReader(text, new Collector(text, false));
  reader.file(root);
  return reader.out;
}

/** Reads declarations. */
class JavaReader extends JavaCode {
  file(root: SyntaxNode): void {
    const { outline } = this.out;
    for (const node of root.children) {
      if (node.type === "package_declaration") outline.package = this.nameIn(node);
      else if (node.type !== "import_declaration") this.memberOf(undefined, node);
      else if (childOfType(node, "asterisk")) outline.starImports.push(this.nameIn(node));
      else outline.imports.push([lastName(this.nameIn(node)), this.nameIn(node)]);
    }
  }

  protected typeDeclaration(node: SyntaxNode, outer?: TypeOutline): void {
    const kind = TYPE_KINDS.get(node.type) ?? "class";
    const flags = flagsOf(node);
    const isInner = node.type === "class_declaration" && outer && outer.kind !== "interface" && !(flags & STATIC);
    const body = child(node, "body");
    const components = child(node, "parameters");
    this.out.type({ name: this.textOf(child(node, "name")), kind, flags: flags | (isInner ? INNER : 0) }, (type) => {
      type.annotations = this.annotationsOf(node);
      for (const part of node.children) {
        if (/^(superclass|super_interfaces|extends_interfaces)$/.test(part.type))
          for (const base of (childOfType(part, "type_list") ?? part).children) this.extend(type, base);
        if (part !== body && part !== components && part.field !== "name" && part.type !== "permits") this.visit(part);
      }
      for (const component of components?.children.filter(isParameter) ?? []) this.component(component);
      this.members(type, body);

      return this.extent(node, (part) => part === body || part.type === "permits");
    });
  }

  protected anonymousClass(body: SyntaxNode, base: string, arity: number): void {
    this.out.type({ name: "", kind: "class", flags: 0 }, (type) => {
      type.supers.push(this.out.hidesType(base) ? UNKNOWN : base);
      this.out.refer(`${SUPER}/${arity}`);
      this.members(type, body);
      return { start: body.start, end: body.end, hash: new Hasher().text(base).value };
    });
  }

  private extend(type: TypeOutline, base: SyntaxNode): void {
    const name = this.typeName(base);
    if (name) type.supers.push(this.out.hidesType(name) ? UNKNOWN : name);
  }

  private members(type: TypeOutline, body: SyntaxNode | undefined): void {
    for (const node of body?.children ?? []) this.memberOf(type, node);
  }

  private memberOf(type: TypeOutline | undefined, node: SyntaxNode): void {
    if (TYPE_KINDS.has(node.type)) this.typeDeclaration(node, type);
    else if (node.type === "method_declaration" || node.type === "annotation_type_element_declaration")
      this.method(node, "function");
    else if (node.type.endsWith("constructor_declaration")) this.method(node, "constructor");
    else if (node.type === "block" || node.type === "static_initializer") this.initializer(node);
    else if (node.type === "enum_constant" && type) this.enumConstant(node, type);
    else if (node.type === "enum_body_declarations" && type) this.members(type, node);
    else for (const declarator of childrenAt(node, "declarator")) this.field(node, declarator);
  }

  private method(node: SyntaxNode, kind: "function" | "constructor"): void {
    const parameters = child(node, "parameters")?.children.filter(isParameter) ?? [];
    const body = child(node, "body");
    // A record's compact constructor takes the components, and an annotation's defaults are read by reflection.
    const isVariadic = parameters.at(-1)?.type === "spread_parameter" || node.type.startsWith("compact");
    const isEager = node.type === "annotation_type_element_declaration" || node.type.startsWith("compact");
    const shape: Omit<Member, "id"> = {
      name: kind === "constructor" ? "constructor" : this.textOf(child(node, "name")),
      kind,
      flags: flagsOf(node) | (isVariadic ? VARIADIC : 0) | (isEager ? EAGER : 0),
      parameters: parameters.map((parameter) => this.simpleTypeOf(parameter)),
      annotations: this.annotationsOf(node),
    };
    this.out.member(shape, (member) => {
      for (const part of node.children) if (part.field !== "name") this.visit(part);
      member.type = this.memberType(child(node, "type"));
      if (kind === "constructor" && !childOfType(body, "explicit_constructor_invocation")) this.out.refer(`${SUPER}/0`);
      const bodyHash = body && hashSyntax(new Hasher(), this.text, body, isTypeBody).value;
      return { ...this.extent(node, (part) => part === body), bodyHash };
    });
  }

  private field(node: SyntaxNode, declarator: SyntaxNode): void {
    const value = child(declarator, "value");
    const name = this.textOf(child(declarator, "name"));
    const inInterface = node.type === "constant_declaration";
    const flags = flagsOf(node) | (inInterface ? STATIC : 0);
    const annotations = this.annotationsOf(node);
    const isFinal = inInterface || modifiersOf(node).some(({ type }) => type === "final");
    const isConstant = flags & STATIC && isFinal && isLiteral(value) && !annotations && name !== "serialVersionUID";
    this.out.member({ name, kind: isConstant ? "constant" : "field", flags, annotations }, (member) => {
      this.visit(childOfType(node, "modifiers"));
      this.visit(child(node, "type"));
      this.visit(value);
      member.type = this.memberType(child(node, "type"));
      const children = node.children.filter(
        (part) => part === declarator || !/^(,|variable_declarator)$/.test(part.type),
      );
      return this.extent({ ...node, children }, isTypeBody);
    });
  }

  private component(node: SyntaxNode): void {
    const name = this.textOf(child(childOfType(node, "variable_declarator") ?? node, "name"));
    this.out.member({ name, kind: "property", flags: EAGER }, (member) => {
      this.visit(node);
      member.type = this.memberType(child(node, "type"));
      return this.extent(node, isTypeBody);
    });
  }

  private initializer(node: SyntaxNode): void {
    const isStatic = node.type === "static_initializer";
    this.out.member(
      { name: isStatic ? "<static>" : "<init>", kind: "initializer", flags: isStatic ? STATIC : 0 },
      () => {
        this.visit(node);
        return this.extent(node, isTypeBody);
      },
    );
  }

  private enumConstant(node: SyntaxNode, { name }: TypeOutline): void {
    const type = this.out.typeReference(name);
    this.out.member({ name: this.textOf(child(node, "name")), kind: "field", flags: STATIC, type }, () => {
      const body = child(node, "body");
      this.visit(childOfType(node, "modifiers"));
      const arity = this.arguments(child(node, "arguments"));
      if (body) this.anonymousClass(body, name, arity);
      else this.out.refer(`${NEW}${name}/${arity}`);
      return this.extent(node, isTypeBody);
    });
  }

  private memberType(node: SyntaxNode | undefined): string | undefined {
    const value = this.valueOfType(node);
    return value === UNKNOWN ? undefined : value;
  }

  private simpleTypeOf(parameter: SyntaxNode): string {
    const type = parameter.children.find((part) => part.type !== "modifiers" && !isLayout(part));
    return lastName(this.typeName(type) ?? this.textOf(type).replace(/<.*>|\s/gs, ""));
  }

  private annotationsOf(node: SyntaxNode): string[] | undefined {
    const annotations = modifiersOf(node).filter(({ type }) => type.endsWith("annotation"));
    return annotations.length > 0 ? annotations.map((annotation) => this.nameIn(annotation)) : undefined;
  }

  private extent(node: SyntaxNode, skip: (part: SyntaxNode) => boolean): Extent {
    return { start: node.start, end: node.end, hash: hashSyntax(new Hasher(), this.text, node, skip).value };
  }
}
