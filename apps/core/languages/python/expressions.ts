import { child, childrenAt, hashSyntax, isLayout, type SyntaxNode, textOf } from "../syntax-tree.ts";
import type { PathUse, Trait, Use } from "./facts.ts";
import { FILLING_METHOD, STORING_CALL, TEST_MARK } from "./library.ts";
import { readReflection } from "./reflection.ts";
import { type Draft, type Place, type Scope, splitFirst } from "./scope.ts";
import { builtText, isString, readString } from "./strings.ts";

const COMPREHENSIONS = new Set(["list_comprehension", "set_comprehension", "dictionary_comprehension"]);
const CLASS_NAME = /(^|\.)_?[A-Z]\w*[a-z]\w*$/;
const NUMBERS = new Set(["integer", "float"]);
const LISTS_FOLDER = /(^|\.)(i?glob|rglob|listdir|scandir|iterdir)$|^os\.walk$/;

const LITERALS = new Set([...COMPREHENSIONS, "list", "set", "tuple", "dictionary", "string", "concatenated_string"]);

export const isLiteral = (node: SyntaxNode | undefined): boolean => LITERALS.has(node?.type ?? "");

export const argumentsOf = (call: SyntaxNode | undefined, field = "arguments"): SyntaxNode[] => {
  const list = child(call, field);
  if (list?.type !== "argument_list") return list ? [list] : [];
  return list.children.slice(1, -1).filter((node) => node.type !== "," && !isLayout(node));
};

/** Reads what expressions use. */
export abstract class ExpressionReader {
  /** Uses of names, which wait until all bindings are known. */
  protected readonly pending: [Scope, Draft, PathUse, string][] = [];
  protected readonly early = new Set<string>();

  constructor(
    readonly text: string,
    protected readonly load: Draft,
  ) {}

  /** Reads a statement, or any node that is no expression with a rule of its own. */
  protected abstract other(node: SyntaxNode, place: Place): void;

  /** `a.b.c` for a name or a chain of attributes on one. */
  dotted(node: SyntaxNode | undefined): string | undefined {
    if (node?.type === "identifier") return textOf(this.text, node);
    if (node?.type !== "attribute") return undefined;
    const object = this.dotted(node.children[0]);
    return object && `${object}.${textOf(this.text, node.children.at(-1))}`;
  }

  protected keyword(call: SyntaxNode | undefined, name: string, field?: string): SyntaxNode | undefined {
    const named = (node: SyntaxNode) => node.type === "keyword_argument" && this.dotted(node.children[0]) === name;
    return child(argumentsOf(call, field).find(named), "value");
  }

  add(place: Place, use: Use, value: string): void {
    place.holder.add(use, value);
    if (place.atLoad === "run") this.load.add(use, value);
  }

  trait(place: Place, trait: Trait): void {
    this.add(place, "traits", trait);
  }

  usePath(place: Place, use: PathUse, dotted: string, useWhenStored: PathUse = "needs"): void {
    const { scope, holder, atLoad } = place;
    const [first, rest] = splitFirst(dotted);
    const isPlainLocal =
      scope.kind === "function" && scope.names.get(first)?.length === 0 && !(rest && scope.literals.has(first));
    if (isPlainLocal || place.shadowed?.includes(first)) {
      if (use === "opens") this.trait(place, "opensAnything");
      const isSelf = isPlainLocal && scope.self === first && !place.shadowed?.includes(first);
      if (rest !== "")
        rest.split(".").forEach((name, index) => {
          this.add(place, isSelf && index === 0 ? "own" : "mentions", name);
        });
      return;
    }
    this.pending.push([scope, holder, place.inAnnotation && use === "refs" ? "annotations" : use, dotted]);
    if (!atLoad) return;
    this.pending.push([scope, this.load, atLoad === "run" ? use : useWhenStored, dotted]);
    if (scope.qualify(first) === first && !scope.names.has(first)) this.early.add(first);
  }

  /** Reads a node as the given use if it is a path, else as any expression. */
  protected use(node: SyntaxNode | undefined, place: Place, use: PathUse, useWhenStored?: PathUse): void {
    const dotted = this.dotted(node);
    if (dotted) this.usePath(place, use, dotted, useWhenStored);
    else this.read(node, place);
  }

  /** Notes load-time code that can fail or act. */
  protected effect(node: SyntaxNode, place: Place): Place {
    if (!place.atLoad || place.hashed) return place;
    hashSyntax(this.load.hasher, this.text, node);
    return { ...place, hashed: true };
  }

  protected running(node: SyntaxNode, place: Place): Place {
    return place.atLoad ? { ...this.effect(node, place), atLoad: "run" } : place;
  }

  protected readAll(nodes: readonly SyntaxNode[], place: Place): void {
    for (const node of nodes) this.read(node, place);
  }

  protected read(node: SyntaxNode | undefined, place: Place): void {
    if (!node) return;
    if (node.type === "identifier") this.usePath(place, "refs", textOf(this.text, node));
    else if (node.children.length === 0) return;
    else if (node.type === "attribute") this.attribute(node, place);
    else if (node.type === "call") this.call(node, place);
    else if (isString(node)) this.string(node, place);
    else if (node.type === "keyword_argument") this.read(node.children.at(-1), place);
    else if (node.type === "subscript") this.subscript(node, place);
    else if (node.type === "binary_operator") this.operator(node, place);
    else if (node.type === "comparison_operator") this.comparison(node, place);
    else if (node.type === "lambda") this.lambda(node, place);
    else if (node.type === "generator_expression" || COMPREHENSIONS.has(node.type)) this.comprehension(node, place);
    else this.other(node, place);
  }

  private attribute(node: SyntaxNode, place: Place): void {
    const dotted = this.dotted(node);
    if (dotted) this.usePath(place, "refs", dotted);
    else {
      const inner = this.running(node, place);
      if (!isLiteral(node.children[0])) this.add(inner, "mentions", textOf(this.text, node.children.at(-1)));
      this.read(node.children[0], inner);
    }
  }

  private subscript(node: SyntaxNode, place: Place): void {
    const inner = place.inAnnotation ? place : this.effect(node, place);
    const [value, ...rest] = node.children;
    const dotted = this.dotted(value);
    if (dotted === "sys.modules" && this.dotted(child(node, "subscript")) === "__name__")
      this.trait(place, "opensModule");
    this.use(value, inner, place.inAnnotation ? "refs" : "keyed", place.inAnnotation ? "needs" : "touches");
    if (!place.inAnnotation || !dotted?.endsWith("Literal")) this.readAll(rest, inner);
  }

  private operator(node: SyntaxNode, place: Place): void {
    const [left, right] = [child(node, "left"), child(node, "right")];
    if (place.inAnnotation) {
      this.readAll(node.children, place);
      return;
    }
    if (isString(left) || isString(right)) this.built(node, place);
    const cannotFail =
      NUMBERS.has(left?.type ?? "") && NUMBERS.has(right?.type ?? "") && Number(textOf(this.text, right));
    const inner = cannotFail ? place : this.effect(node, place);
    this.use(left, inner, "refs", "touches");
    this.use(right, inner, "refs", "touches");
  }

  private comparison(node: SyntaxNode, place: Place): void {
    for (const operand of node.children) {
      this.use(operand, isLiteral(operand) ? { ...place, inert: true } : place, "handles", "touches");
    }
  }

  private built(node: SyntaxNode, place: Place): void {
    if (place.inert) return;
    const user = place.inDecorator ? { ...place, atLoad: undefined } : place;
    readString(builtText(this.text, node), (use, value) => this.add(user, use, value));
  }

  private string(node: SyntaxNode, place: Place): void {
    if (place.inAnnotation) {
      const quoted = { ...place, atLoad: undefined };
      for (const [path] of builtText(this.text, node).matchAll(/[A-Za-z_][\w.]*/g)) this.usePath(quoted, "refs", path);
      return;
    }
    this.built(node, place);
    for (const string of node.type === "string" ? [node] : node.children) {
      for (const part of string.children)
        if (part.type === "interpolation") this.other(part, this.running(part, place));
    }
  }

  /** The names that a target of an assignment or a parameter binds. */
  protected targets(node: SyntaxNode | undefined): string[] {
    if (!node || node.type === "attribute" || node.type === "subscript") return [];
    if (node.type === "identifier") return [textOf(this.text, node)];
    return node.children.flatMap((part) => (part.field === "value" || part.field === "type" ? [] : this.targets(part)));
  }

  private lambda(node: SyntaxNode, place: Place): void {
    const parameters = child(node, "parameters");
    for (const parameter of parameters?.children ?? []) this.read(child(parameter, "value"), place);
    const shadowed = [...(place.shadowed ?? []), ...this.targets(parameters)];
    this.read(child(node, "body"), { ...place, shadowed, atLoad: place.atLoad === "run" ? "run" : undefined });
  }

  private comprehension(node: SyntaxNode, place: Place): void {
    let inner = this.running(node, place);
    for (const clause of node.children) {
      if (clause.type === "for_in_clause") {
        this.readAll(childrenAt(clause, "right"), inner);
        inner = { ...inner, shadowed: [...(inner.shadowed ?? []), ...this.targets(child(clause, "left"))] };
      } else if (clause.type === "if_clause") this.read(clause, inner);
    }
    this.read(child(node, "body"), inner);
  }

  /** Whether a node is a parameter through which a decorator could have got its function. */
  protected isArgument(node: SyntaxNode | undefined, { scope }: Place): boolean {
    if (node?.type === "keyword_argument") return this.isArgument(node.children.at(-1), { scope, holder: scope.owner });
    if (node?.type !== "identifier") return false;
    const name = textOf(this.text, node);
    return scope.functionWith(name)?.arguments.has(name) ?? false;
  }

  /** Notes that something is put into a container. */
  protected fill(container: SyntaxNode | undefined, isArgument: boolean, place: Place): void {
    let root = container;
    while (root?.type === "subscript" || root?.type === "call") root = root.children[0];
    const dotted = this.dotted(root);
    if (dotted && !place.scope.functionWith(splitFirst(dotted)[0])) this.usePath(place, "fills", dotted);
    else if (isArgument) this.trait(place, "keepsArgument");
  }

  private handedClasses(callee: string, parameters: SyntaxNode[], place: Place): void {
    for (const parameter of parameters) {
      const value = parameter.type === "keyword_argument" ? parameter.children.at(-1) : parameter;
      const given = this.dotted(value?.type === "call" ? value.children[0] : value);
      if (!given || !CLASS_NAME.test(given)) continue;
      const paths = [callee, given].map((dotted) => place.scope.pathsOf(dotted)[0]);
      if (!paths.includes(undefined)) this.add(place, "hands", paths.join(" "));
    }
  }

  private call(node: SyntaxNode, outer: Place): void {
    const [callee] = node.children;
    const parameters = argumentsOf(node);
    const dotted = this.dotted(callee);
    const name = dotted ? outer.scope.qualify(dotted) : `?.${textOf(this.text, child(callee, "attribute"))}`;
    let place = outer.inAnnotation ? { ...outer, inAnnotation: false } : outer;
    if (place.atLoad && TEST_MARK.test(name)) place = { ...place, hashed: true };
    else if (place.atLoad && STORING_CALL.test(name)) place = this.effect(node, place);
    // A class-based view does not run until a request comes.
    else if (!name.endsWith(".as_view")) place = this.running(node, place);

    const method = name.slice(name.lastIndexOf(".") + 1);
    const receiver = callee?.type === "attribute" ? callee.children[0] : undefined;
    const passesArgument = !place.atLoad && parameters.some((parameter) => this.isArgument(parameter, place));
    const taker = passesArgument && this.dotted(callee?.type === "call" ? callee.children[0] : callee);
    if (taker) this.usePath(place, "passes", taker);
    if (receiver && FILLING_METHOD.test(method)) {
      this.fill(receiver, passesArgument, place);
      if (dotted) this.usePath(place, "handles", dotted);
      else this.read(callee, place);
    } else {
      if (dotted && place.scope.arguments.has(dotted)) this.trait(place, "keepsArgument");
      if (dotted && name.endsWith(".as_view")) this.usePath(place, "refs", dotted.slice(0, -".as_view".length));
      else this.use(callee, place, method === "get" ? "keyed" : "refs");
    }
    if (LISTS_FOLDER.test(name)) this.trait(place, "listsFolder");
    if (dotted) this.handedClasses(dotted, parameters, place);
    readReflection(this, name, parameters, place);
    this.readAll(parameters, place);
  }
}
