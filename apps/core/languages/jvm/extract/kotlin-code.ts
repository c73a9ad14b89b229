import { childOfType, isLayout, type SyntaxNode, textOf } from "../../syntax-tree.ts";
import { CLASS, IMPLICIT, SUPER, THEN, THIS, UNKNOWN } from "../facts.ts";
import type { Collector } from "./collector.ts";
import { OPERATORS } from "./kotlin-operators.ts";
import { endOfTypeArguments, endsOperand, flatten, isFlat, isString, isType, LITERAL_WORDS } from "./kotlin-tokens.ts";

/** Reads the references in Kotlin's statements, expressions and types. */
export abstract class KotlinCode {
  protected readonly text: string;
  readonly out: Collector;
  /** In a lambda or an extension, a name may be a member of a receiver whose type is not known. */
  private hasReceiver = false;

  constructor(text: string, out: Collector) {
    this.text = text;
    this.out = out;
  }

  /** Reads a local class or function, or an object expression. */
  protected abstract localDeclaration(node: SyntaxNode): void;

  protected nameOf(node: SyntaxNode | undefined): string {
    const name = textOf(this.text, node);
    return name.startsWith("`") ? name.slice(1, -1) : name;
  }

  protected nameIn(node: SyntaxNode | undefined): string {
    return this.nameOf(childOfType(node, "identifier"));
  }

  /** A class type's dotted name, without its arguments. */
  protected typeName(node: SyntaxNode | undefined): string | undefined {
    if (node?.type === "user_type" || node?.type === "qualified_identifier")
      return node.children.flatMap((part) => (part.type === "identifier" ? this.nameOf(part) : [])).join(".");
    if (!node || node.type === "function_type") return undefined;
    return this.typeName(
      node.children.find((part) => isType(part) || /^(constructor_invocation|explicit_delegation)$/.test(part.type)),
    );
  }

  protected valueOfType(node: SyntaxNode | undefined): string | undefined {
    const name = this.typeName(node);
    return node && (name === undefined ? UNKNOWN : this.out.typeReference(name));
  }

  /** The type of a variable that has none written, where it starts as `Name(…)`. */
  protected constructed(declaration: SyntaxNode): string | undefined {
    const call = childOfType(declaration, "=") && childOfType(declaration, "call_expression");
    const [callee] = call?.children ?? [];
    if (callee?.type !== "identifier" || !/^[A-Z]/.test(this.nameOf(callee))) return undefined;
    return this.out.hidesType(this.nameOf(callee)) ? undefined : `${this.nameOf(callee)}/*`;
  }

  protected withReceiver<Result>(hasReceiver: boolean, walk: () => Result): Result {
    const before = this.hasReceiver;
    this.hasReceiver ||= hasReceiver;
    const result = walk();
    this.hasReceiver = before;
    return result;
  }

  protected arguments(list: SyntaxNode | undefined): number {
    const operands = list?.children.filter(({ type }) => type === "value_argument") ?? [];
    for (const { children } of operands) this.visit(children.findLast((part) => !isLayout(part)));
    return operands.length;
  }

  protected children(node: SyntaxNode | undefined, skip?: (part: SyntaxNode) => boolean): void {
    for (const part of node?.children ?? []) if (!skip?.(part)) this.visit(part);
  }

  /** All of a declaration but its name. */
  protected signature(node: SyntaxNode | undefined): void {
    this.children(node, ({ type }) => type === "identifier");
  }

  protected visit(node: SyntaxNode | undefined): void {
    if (!node) return;
    const { out } = this;
    switch (node.type) {
      case "identifier":
        this.run([node]);
        break;
      case "user_type":
        out.refer(this.valueOfType(node) ?? UNKNOWN);
        this.signature(node);
        break;
      case "type_arguments":
      case "nullable_type":
        this.children(node, ({ children }) => children.length === 0);
        break;
      case "type_parameters":
        for (const parameter of node.children) out.hideType(this.nameIn(parameter));
        for (const parameter of node.children) this.signature(parameter);
        break;
      case "variance_modifier":
      case "type_projection":
        this.children(node, (part) => !isType(part));
        break;
      case "annotation":
        for (const part of node.children) {
          const name =
            part.type === "user_type" || part.type === "constructor_invocation" ? this.typeName(part) : undefined;
          if (name) out.inAnnotation(name, () => this.arguments(childOfType(part, "value_arguments")));
        }
        break;
      case "value_arguments":
        this.arguments(node);
        break;
      case "string_literal":
      case "multiline_string_literal":
        out.string(this.template(node));
        break;
      case "block":
        out.block(() => this.children(node));
        break;
      case "lambda_literal":
      case "anonymous_function":
        out.block(() => {
          if (node.type === "lambda_literal" && !childOfType(node, "lambda_parameters")) out.maybeLocal("it");
          this.withReceiver(true, () => this.children(node));
        });
        break;
      case "for_statement":
        out.block(() => this.loop(node));
        break;
      case "when_expression":
        out.block(() => this.children(node));
        break;
      case "catch_block":
        out.block(() => {
          out.local(this.nameIn(node));
          this.signature(node);
        });
        break;
      case "property_declaration":
      case "when_subject":
        this.variables(node);
        break;
      case "multi_variable_declaration":
        for (const [index] of node.children.filter(({ type }) => type === "variable_declaration").entries())
          out.refer(`${UNKNOWN}${THEN}component${index + 1}/0`);
        this.children(node);
        break;
      case "variable_declaration":
      case "parameter":
        this.signature(node);
        out.local(this.nameIn(node), this.valueOfType(node.children.find(isType)));
        break;
      case "function_type_parameters":
        out.block(() => this.children(node));
        break;
      case "class_declaration":
      case "object_declaration":
      case "object_literal":
      case "function_declaration":
        this.localDeclaration(node);
        break;
      case "this_expression":
      case "super_expression":
        break;
      default:
        if (node.children.length === 0)
          for (const step of OPERATORS.get(node.type) ?? []) out.refer(UNKNOWN + THEN + step);
        else if (isFlat(node)) this.run(flatten(node));
        else this.children(node);
    }
  }

  /** A variable is not in scope in its own initialiser. */
  private variables(node: SyntaxNode): void {
    const variable = node.children.find(({ type }) => type.endsWith("variable_declaration"));
    this.children(node, (part) => part === variable);
    this.visit(variable);
    const isInferred = variable?.type === "variable_declaration" && !variable.children.some(isType);
    const value = isInferred ? this.constructed(node) : undefined;
    if (value) this.out.local(this.nameIn(variable), value);
  }

  private loop(node: SyntaxNode): void {
    const close = node.children.findIndex(({ type }) => type === ")");
    this.variables({ ...node, children: node.children.slice(0, close) });
    for (const part of node.children.slice(close)) this.visit(part);
  }

  /** Records what a string interpolates, and gives its text with `*` for each of those parts. */
  private template(node: SyntaxNode): string {
    const quotes = node.type === "string_literal" ? 1 : 3;
    let pattern = "";
    let at = node.start + quotes;
    for (const part of node.children) {
      if (part.type !== "interpolation") continue;
      pattern += `${this.text.slice(at, part.start)}*`;
      at = part.end;
      this.children(part);
    }
    pattern += this.text.slice(at, node.end - quotes);
    return pattern.replaceAll("\\\\", "\\").replace(/\\\$|\$([\p{L}_][\p{L}\p{N}_]*|`[^`]+`)/gu, (_, name?: string) => {
      if (name !== undefined) this.out.refer(this.bare(name.replaceAll("`", ""), ""));
      return name === undefined ? "$" : "*";
    });
  }

  private bare(name: string, arity: string): string {
    const reference = (this.hasReceiver ? IMPLICIT + THEN : "") + name + arity;
    return this.out.valueOf(name, reference, arity !== "");
  }

  /** Turns a run of tokens into chains of names. */
  private run(tokens: SyntaxNode[]): void {
    const { out } = this;
    let chain: string | undefined;
    for (let at = 0; at < tokens.length; at++) {
      const token = tokens[at];
      const before = tokens[at - 1]?.type;
      if (!token || token.type === "." || token.type === "?." || token.type === "::" || token.type === "!!") continue;
      const continues = before === "." || before === "?." || (before === "::" && endsOperand(tokens[at - 2]));
      if (!continues && chain !== undefined) out.refer(chain);
      const receiver = continues ? (chain ?? UNKNOWN) : undefined;
      const name = token.type === "identifier" || token.type === "class" ? this.nameOf(token) : undefined;
      chain = undefined;
      if (name === "class" && before === "::") chain = (receiver ?? UNKNOWN) + THEN + CLASS;
      else if (name !== undefined && !LITERAL_WORDS.has(name)) {
        const call = this.suffixes(tokens, at, name);
        const arity = before === "::" ? "/*" : call.arity;
        chain = receiver === undefined ? this.bare(name, arity) : receiver + THEN + name + arity;
        if (before === "::") {
          out.refer(chain);
          chain = undefined;
        }
        at = call.last;
      } else chain = this.operand(tokens, at);
    }
    if (chain !== undefined) out.refer(chain);
  }

  /** Reads a token that is no name, and gives the chain that it starts. */
  private operand(tokens: SyntaxNode[], at: number): string | undefined {
    const { out } = this;
    const token = tokens[at];
    if (token?.type === "this_expression") return this.hasReceiver || token.children.length > 1 ? UNKNOWN : THIS;
    if (token?.type === "super_expression") return childOfType(token, "identifier") ? UNKNOWN : SUPER;
    if (token?.type === "infix") out.refer(`${UNKNOWN}${THEN}${this.nameOf(token)}/1`);
    else if (token?.type === "index") {
      const arity = token.children.filter(({ type }) => type === ",").length + 1;
      out.refer(`${UNKNOWN}${THEN}get/${arity}`);
      out.refer(`${UNKNOWN}${THEN}set/${arity + 1}`);
      this.children(token);
    } else if (token && isString(token)) {
      const joined = (other: number) => (tokens[other]?.type === "+" ? "*" : "");
      out.string((joined(at - 1) + this.template(token) + joined(at + 1)).replace(/\*+/g, "*"));
    } else if (token?.type !== "identifier") this.visit(token);
    return undefined;
  }

  /** Reads the type arguments, arguments and trailing lambda after the name at `at`. */
  private suffixes(tokens: SyntaxNode[], at: number, name: string): { arity: string; last: number } {
    let next = at + 1;
    if (tokens[next]?.type === "type_arguments") this.visit(tokens[next++]);
    const end = endOfTypeArguments(tokens, next);
    if (end !== undefined) {
      // The tokens may be two comparisons after all, so they are read both ways.
      const inner = tokens.slice(next, end);
      this.run(inner);
      this.out.refer(this.bare(name, ""));
      for (const [type] of textOf(this.text, inner[0] && { ...inner[0], end: inner.at(-1)?.end ?? 0 }).matchAll(
        /[\w.]+/g,
      ))
        this.out.refer(this.out.typeReference(type));
      next = end;
    }
    let count: number | undefined;
    const list = tokens[next];
    if (list?.type === "value_arguments" || list?.type === "parenthesized_expression") {
      if (list.type === "parenthesized_expression") this.visit(list);
      count = list.type === "value_arguments" ? this.arguments(list) : 1;
      this.out.call(name, childOfType(list, "value_argument"));
      next++;
    }
    while (tokens[next]?.type === "annotation" && tokens[next + 1]?.type === "lambda_literal")
      this.visit(tokens[next++]);
    if (tokens[next]?.type === "lambda_literal") {
      this.visit(tokens[next++]);
      count = (count ?? 0) + 1;
    }
    return { arity: count === undefined ? "" : `/${count}`, last: next - 1 };
  }
}
