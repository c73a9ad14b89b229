import { mayBePath } from "../named-files.ts";
import { child, childOfType, childrenAt, isLayout, type SyntaxNode, textOf } from "../syntax-tree.ts";

const SCOPES = new Set([
  "block",
  "func_literal",
  "function_type",
  "if_statement",
  "for_statement",
  "expression_switch_statement",
  "expression_case",
  "type_case",
  "default_case",
  "communication_case",
]);

/** Collects what one declaration uses from outside itself. */
export class Uses {
  readonly refs = new Set<string>();
  readonly keys = new Set<string>();
  readonly mentions = new Set<string>();
  readonly required = new Set<string>();
  readonly strings = new Set<string>();
  /** What is called outside function literals. */
  readonly calls = new Set<string>();
  /** The local names in scope, innermost last. */
  private readonly locals: string[] = [];
  private literalDepth = 0;

  constructor(private readonly text: string) {}

  bind(names: readonly SyntaxNode[]): void {
    for (const name of names) this.locals.push(textOf(this.text, name));
  }

  /** The name that a node is, unless that is local. */
  private freeName(node: SyntaxNode | undefined): string | undefined {
    if (node?.type !== "identifier" && node?.type !== "type_identifier") return undefined;
    const name = textOf(this.text, node);
    return this.locals.includes(name) ? undefined : name;
  }

  /** The text that an expression builds, with `*` for each unknown part. */
  private built(node: SyntaxNode | undefined): string {
    if (node?.type.endsWith("string_literal"))
      return textOf(this.text, node)
        .slice(1, -1)
        .replace(/%[svdq]/g, "*");
    if (node?.type !== "binary_expression" || child(node, "operator")?.type !== "+") return "*";
    return this.built(child(node, "left")) + this.built(child(node, "right"));
  }

  private string(value: string): void {
    const pattern = value.replace(/\*+/g, "*");
    if (pattern === "." || pattern === ".." || (mayBePath(pattern) && !pattern.includes(" ")))
      this.strings.add(pattern);
  }

  /** Reads a function's parameters and results. Their names come into scope after all their types. */
  signature(node: SyntaxNode): void {
    for (const parameter of child(node, "type_parameters")?.children ?? []) this.bind(childrenAt(parameter, "name"));
    const lists = node.children.filter(({ field }) => field !== undefined && field !== "name" && field !== "body");
    this.readAll(lists);
    for (const list of lists) {
      for (const parameter of list.type === "parameter_list" ? list.children : [])
        this.bind(childrenAt(parameter, "name"));
    }
  }

  private call(node: SyntaxNode): void {
    const [callee] = node.children;
    const name =
      callee?.type === "identifier" || callee?.type === "selector_expression" ? textOf(this.text, callee) : "";
    const isConversion = callee?.type === "parenthesized_expression" && textOf(this.text, callee).startsWith("(*");
    if (this.literalDepth === 0 && !isConversion) this.calls.add(/^\w+(\.\w+)?$/.test(name) ? name : "");
    if (name !== "filepath.Join" && name !== "path.Join") {
      this.readAll(node.children);
      return;
    }
    const parts =
      child(node, "arguments")
        ?.children.slice(1, -1)
        .filter((part) => part.type !== "," && !isLayout(part)) ?? [];
    const joined = parts.map((part) => this.built(part)).join("/");
    // With an unknown part in the middle, the name at the end may say more than the folder at the start.
    for (const text of [joined, joined.slice(joined.lastIndexOf("*") + 1)]) this.string(text);
    this.read(callee);
    this.readAll(parts.filter((part) => !part.type.endsWith("string_literal")));
  }

  readAll(nodes: readonly SyntaxNode[]): void {
    for (const node of nodes) this.read(node);
  }

  read(node: SyntaxNode | undefined): void {
    if (!node) return;
    const outer = this.locals.length;
    switch (node.type) {
      case "identifier":
      case "type_identifier": {
        const name = this.freeName(node);
        if (name) this.refs.add(name);
        return;
      }
      case "selector_expression": {
        const name = this.freeName(node.children[0]);
        const selected = textOf(this.text, node.children.at(-1));
        if (name) this.refs.add(`${name}.${selected}`);
        else {
          this.mentions.add(selected);
          this.read(node.children[0]);
        }
        return;
      }
      case "iota":
        this.refs.add("iota");
        return;
      case "qualified_type":
        this.refs.add(`${textOf(this.text, child(node, "package"))}.${textOf(this.text, child(node, "name"))}`);
        return;
      case "interpreted_string_literal":
      case "raw_string_literal":
        this.string(this.built(node));
        return;
      case "binary_expression":
        if (node.children.some(({ type }) => type.endsWith("string_literal"))) this.string(this.built(node));
        this.readAll(node.children);
        return;
      case "call_expression":
        this.call(node);
        return;
      case "keyed_element": {
        const key = node.children[0]?.children[0];
        const name = this.freeName(key);
        if (name) this.keys.add(name);
        this.readAll(name ? node.children.slice(1) : node.children);
        return;
      }
      case "method_elem":
        this.required.add(textOf(this.text, child(node, "name")));
        this.readAll(node.children);
        return;
      case "parameter_declaration":
      case "variadic_parameter_declaration":
        this.read(child(node, "type"));
        return;
      case "short_var_declaration":
      case "range_clause":
      case "receive_statement":
        this.read(child(node, "right"));
        if (childOfType(node, ":=")) this.bind(child(node, "left")?.children ?? []);
        else this.read(child(node, "left"));
        return;
      case "var_spec":
      case "const_spec":
        this.readAll(node.children.filter(({ field }) => field !== "name"));
        this.bind(childrenAt(node, "name"));
        return;
      case "type_spec":
      case "type_alias":
        this.bind(childrenAt(node, "name"));
        this.signature(node);
        return;
      case "type_switch_statement":
        this.readAll(node.children.filter(({ field }) => field === "initializer" || field === "value"));
        this.bind(child(node, "alias")?.children ?? []);
        this.readAll(node.children.filter(({ field }) => field === undefined));
        this.locals.length = outer;
        return;
      case "func_literal":
        this.literalDepth++;
        this.signature(node);
        this.read(child(node, "body"));
        this.literalDepth--;
        break;
      default:
        this.readAll(node.children);
    }
    if (SCOPES.has(node.type)) this.locals.length = outer;
  }
}
