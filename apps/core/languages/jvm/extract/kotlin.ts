import { Hasher } from "../../hash.ts";
import { child, childOfType, hashSyntax, type SyntaxNode, textOf } from "../../syntax-tree.ts";
import {
  ABSTRACT,
  EAGER,
  EXTENSION,
  lastName,
  type Member,
  NEW,
  STATIC,
  SUPER,
  THIS,
  type TypeOutline,
  UNKNOWN,
  VARIADIC,
} from "../facts.ts";
import { Collector, type Extent } from "./collector.ts";
import { KotlinCode } from "./kotlin-code.ts";
import { flagsOf, has, hasReceiver, isBody, isNested, isProperty, kindOf } from "./kotlin-shapes.ts";
import { isType } from "./kotlin-tokens.ts";
import type { KotlinTree } from "./kotlin-tree.ts";

export function readKotlin(tree: KotlinTree): Collector {
  const reader = new KotlinReader(tree.text, new Collector(tree.text, true));
  reader.file(tree);
  return reader.out;
}

/** Reads declarations. */
class KotlinReader extends KotlinCode {
  file({ header, declarations, hidden }: KotlinTree): void {
    this.out.header.text(hidden);
    const { outline } = this.out;
    for (const node of header) {
      const name = this.typeName(childOfType(node, "qualified_identifier")) ?? "";
      if (node.type === "package_header") outline.package = name;
      else if (node.type === "import" && childOfType(node, "*")) outline.starImports.push(name);
      else if (node.type === "import") outline.imports.push([this.nameIn(node) || lastName(name), name]);
    }
    for (const annotation of header.filter(({ type }) => type === "file_annotation")) {
      hashSyntax(this.out.header, this.text, annotation);
      const name = this.jvmNameIn(annotation);
      if (name) this.out.facade(name);
    }
    for (const node of declarations) this.memberOf(undefined, node);
  }

  protected localDeclaration(node: SyntaxNode): void {
    if (node.type === "function_declaration") this.out.localFunction(this.nameIn(node), () => this.functionCode(node));
    else this.typeDeclaration(node);
  }

  private memberOf(type: TypeOutline | undefined, node: SyntaxNode): void {
    const flags = flagsOf(node) | (type ? 0 : STATIC);
    if (/^(class_declaration|object_declaration|companion_object|type_alias)$/.test(node.type))
      this.typeDeclaration(node);
    else if (node.type === "function_declaration") this.function(node, flags);
    else if (node.type === "property_declaration") this.property(node, flags);
    else if (node.type === "secondary_constructor") this.secondaryConstructor(node, flags);
    else if (node.type === "enum_entry" && type) this.enumEntry(node, type);
    else if (node.type === "anonymous_initializer")
      this.out.member({ name: "<init>", kind: "initializer", flags: 0 }, () => {
        this.children(node);
        return this.extent(node, isNested);
      });
  }

  private typeDeclaration(node: SyntaxNode): void {
    const kind = kindOf(node);
    const body = node.children.find(isBody);
    const primary = childOfType(node, "primary_constructor");
    const parameters =
      childOfType(primary, "class_parameters")?.children.filter(({ type }) => type === "class_parameter") ?? [];
    const bases =
      childOfType(node, "delegation_specifiers")?.children.filter(({ type }) => type === "delegation_specifier") ?? [];
    const name = this.nameIn(node) || (kind === "companion" ? "Companion" : "");
    this.out.type({ name, kind, flags: flagsOf(node) }, (type) => {
      type.annotations = this.annotationsOf(node);
      for (const base of kind === "alias" ? [node] : bases) {
        const written = this.typeName(base);
        type.supers.push(written === undefined || this.out.hidesType(written) ? UNKNOWN : written);
      }
      this.children(
        node,
        (part) => part === body || part === primary || /^(identifier|delegation_specifiers)$/.test(part.type),
      );
      for (const base of bases) this.visit((base.children.find((part) => !isType(part)) ?? base).children.find(isType));
      for (const parameter of parameters) if (!isProperty(parameter)) this.out.maybeLocal(this.nameIn(parameter));

      const runsCode = bases.some((base) => !base.children.some(isType));
      if (primary || runsCode) this.primaryConstructor(node, parameters, bases);

      for (const parameter of parameters.filter(isProperty)) this.parameterProperty(parameter);
      for (const member of body?.children ?? []) this.memberOf(type, member);
      return this.extent(
        node,
        (part) =>
          part === body ||
          part === primary ||
          (bases.length > 0 && part.type === "value_arguments" && part.start > (bases[0]?.start ?? 0)),
      );
    });
  }

  /** It holds the parameters' defaults, the call of the base's constructor, and the delegates of interfaces. */
  private primaryConstructor(node: SyntaxNode, parameters: SyntaxNode[], bases: SyntaxNode[]): void {
    const primary = childOfType(node, "primary_constructor");
    // An object is built once, by no call.
    const isEager = node.type !== "class_declaration" || has(node, "annotation");
    const isVariadic = parameters.some((parameter) => has(parameter, "vararg"));
    const shape: Omit<Member, "id"> = {
      name: "constructor",
      kind: "constructor",
      flags: (isVariadic ? VARIADIC : 0) | (isEager ? EAGER : 0),
      parameters: parameters.map((parameter) => this.simpleTypeOf(parameter)),
      optional: parameters.filter((parameter) => has(node, "actual") || childOfType(parameter, "=")).length,
      annotations: primary && this.annotationsOf(primary),
    };
    this.out.member(shape, () => {
      this.visit(childOfType(primary, "modifiers"));
      for (const parameter of parameters) {
        const name = childOfType(parameter, "identifier");
        this.children(parameter, (part) => part === name);
        this.out.local(this.nameOf(name), this.valueOfType(parameter.children.find(isType)));
      }
      const hasher = hashSyntax(new Hasher(), this.text, primary, isNested);
      for (const base of bases) {
        const call = childOfType(childOfType(base, "constructor_invocation"), "value_arguments");
        if (call) this.out.refer(`${SUPER}/${this.arguments(call)}`);
        this.delegate(childOfType(base, "explicit_delegation"));
        hashSyntax(hasher, this.text, base, isNested);
      }
      const { start } = primary ?? bases[0] ?? node;
      return { start, end: (bases.at(-1) ?? primary ?? node).end, hash: hasher.value };
    });
  }

  /** Calls reach the delegate by the interface that both have, so only its expression is read. */
  private delegate(delegation: SyntaxNode | undefined): void {
    this.children(delegation, ({ type }) => type === "by");
  }

  private parameterProperty(node: SyntaxNode): void {
    const flags = flagsOf(node) | EAGER;
    this.out.member({ name: this.nameIn(node), kind: "property", flags }, (member) => {
      const type = node.children.find(isType);
      this.visit(type);
      member.type = this.memberType(has(node, "vararg") ? undefined : this.valueOfType(type));
      return this.extent(
        { ...node, children: node.children.filter(({ start }) => start < (type?.end ?? 0)) },
        isNested,
      );
    });
  }

  private secondaryConstructor(node: SyntaxNode, flags: number): void {
    this.out.member(this.callable(node, "constructor", "constructor", flags), () => {
      const call = childOfType(node, "constructor_delegation_call");
      const extent = this.functionCode(node);
      const arity = childOfType(call, "value_arguments")?.children.filter(
        ({ type }) => type === "value_argument",
      ).length;
      this.out.refer(`${childOfType(call, "this") ? THIS : SUPER}/${arity ?? 0}`);
      return extent;
    });
  }

  private function(node: SyntaxNode, flags: number): void {
    const name = this.nameOf(child(node, "name"));
    this.out.member(this.callable(node, name, "function", flags | (hasReceiver(node) ? EXTENSION : 0)), (member) =>
      this.functionCode(node, member),
    );
  }

  private callable(node: SyntaxNode, name: string, kind: Member["kind"], flags: number): Omit<Member, "id"> {
    const parts = childOfType(node, "function_value_parameters")?.children ?? [];
    const parameters = parts
      .filter(({ type }) => type === "parameter")
      .map((parameter) => this.simpleTypeOf(parameter));
    const isVariadic = parts.some(
      ({ type, children }) =>
        type === "parameter_modifiers" && children.some((modifier) => childOfType(modifier, "vararg")),
    );
    // The defaults of an `actual` function are written at its `expect`.
    const optional = has(node, "actual") ? parameters.length : parts.filter(({ type }) => type === "=").length;
    const annotations = this.annotationsOf(node);
    const jvmName = annotations && this.jvmNameIn(childOfType(node, "modifiers"));
    return {
      name,
      kind,
      flags: flags | (isVariadic ? VARIADIC : 0),
      parameters,
      optional: optional || undefined,
      annotations,
      jvmName,
    };
  }

  private functionCode(node: SyntaxNode, member?: Member): Extent {
    const body = childOfType(node, "function_body") ?? childOfType(node, "block");
    this.withReceiver(hasReceiver(node), () => this.signature(node));
    const result = node.children.findLast(isType);
    if (member && result && result.start > (child(node, "name")?.start ?? 0))
      member.type = this.memberType(this.valueOfType(result));
    // An inlined body runs without the function being entered.
    if (has(node, "inline")) return this.extent(node, isNested);
    const bodyHash = body && hashSyntax(new Hasher(), this.text, body, isNested).value;
    return { ...this.extent(node, (part) => part === body || isNested(part)), bodyHash };
  }

  private property(node: SyntaxNode, flags: number): void {
    const variable = childOfType(node, "variable_declaration");
    const delegate = childOfType(node, "property_delegate");
    const annotations = this.annotationsOf(node);
    const isLazy = /^by\s+lazy\s*\{/.test(textOf(this.text, delegate));
    const isEager =
      childOfType(node, "=") !== undefined || has(node, "lateinit") || (delegate !== undefined && !isLazy);
    const hasField = !delegate && !childOfType(node, "getter");
    const isConstant = has(node, "const");
    const shape: Omit<Member, "id"> = {
      name: this.nameIn(variable),
      kind: isConstant ? "constant" : "property",
      flags:
        flags |
        (!isConstant && (isEager || (hasField && !(flags & ABSTRACT))) ? EAGER : 0) |
        (hasReceiver(node) ? EXTENSION : 0),
      annotations,
      jvmName:
        this.jvmNameIn(childOfType(node, "modifiers")) ??
        this.jvmNameIn(childOfType(childOfType(node, "getter"), "modifiers")),
    };
    this.out.member(shape, (member) => {
      this.signature(variable);
      this.withReceiver(hasReceiver(node), () => {
        for (const part of node.children) {
          if (part.type !== "getter" && part.type !== "setter") this.visit(part === variable ? undefined : part);
          else this.out.block(() => this.accessor(part));
        }
      });
      member.type = this.memberType(this.valueOfType(variable?.children.find(isType)) ?? this.constructed(node));
      return this.extent(node, isNested);
    });
  }

  private accessor(node: SyntaxNode): void {
    this.out.local("field");
    this.out.local(this.nameIn(node));
    this.signature(node);
  }

  private enumEntry(node: SyntaxNode, { name }: TypeOutline): void {
    const type = this.out.typeReference(name);
    this.out.member({ name: this.nameIn(node), kind: "field", flags: STATIC, type }, () => {
      const body = childOfType(node, "class_body");
      this.visit(childOfType(node, "modifiers"));
      this.out.refer(`${NEW}${name}/${this.arguments(childOfType(node, "value_arguments"))}`);
      if (body)
        this.out.type({ name: "", kind: "class", flags: 0 }, (entry) => {
          entry.supers.push(name);
          for (const member of body.children) this.memberOf(entry, member);
          return { start: body.start, end: body.end, hash: 0 };
        });
      return this.extent(node, isNested);
    });
  }

  private memberType(value: string | undefined): string | undefined {
    return value === UNKNOWN ? undefined : value;
  }

  private simpleTypeOf(parameter: SyntaxNode): string {
    return lastName(this.typeName(parameter.children.find(isType)) ?? "Function");
  }

  private jvmNameIn(node: SyntaxNode | undefined): string | undefined {
    return /\bJvmName\s*\([^")]*"([^"]+)"/.exec(textOf(this.text, node))?.[1];
  }

  private annotationsOf(node: SyntaxNode): string[] | undefined {
    const annotations = childOfType(node, "modifiers")?.children.filter(({ type }) => type === "annotation") ?? [];
    const names = annotations.flatMap(({ children }) => children.flatMap((part) => this.typeName(part) ?? []));
    return names.length > 0 ? names : undefined;
  }

  private extent(node: SyntaxNode, skip: (part: SyntaxNode) => boolean): Extent {
    return { start: node.start, end: node.end, hash: hashSyntax(new Hasher(), this.text, node, skip).value };
  }
}
