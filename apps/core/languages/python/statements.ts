import { child, childOfType, childrenAt, hashSyntax, isLayout, type SyntaxNode, textOf } from "../syntax-tree.ts";
import { argumentsOf, ExpressionReader, isLiteral } from "./expressions.ts";
import type { Binding, Definition, ModuleOutline, Path } from "./facts.ts";
import { Draft, type Place, type Scope } from "./scope.ts";
import { builtText, isString } from "./strings.ts";

export const isDefinition = ({ type }: SyntaxNode): boolean =>
  type === "function_definition" || type === "class_definition" || type === "decorated_definition";

export const statementsOf = (block: SyntaxNode | undefined): SyntaxNode[] =>
  block?.children.filter((node) => !isLayout(node) && node.type !== ";") ?? [];

/** The expression that a statement consists of. */
export const expressionOf = (statement: SyntaxNode | undefined): SyntaxNode | undefined =>
  statement?.type === "expression_statement" && statement.children.length === 1 ? statement.children[0] : statement;

const RELATION = /(ForeignKey|OneToOneField|ManyToManyField)$/;

/** Reads the statements that bind names, other than definitions. */
export abstract class StatementReader extends ExpressionReader {
  protected readonly drafts = new Map<string, Draft>();
  protected readonly outline: ModuleOutline = { bindings: [], stars: [], classes: [], fixtures: [], broken: false };
  /** Whether the imports being read run, which those for type checkers do not. */
  protected importsRun = true;
  protected lazyAnnotations = false;
  private readonly values = new Map<string, Draft>();

  protected abstract lines(node: SyntaxNode): [number, number];
  protected abstract definition(node: SyntaxNode, place: Place): void;
  protected abstract block(node: SyntaxNode | undefined, place: Place): void;

  /** Starts a definition, with an ordinal if its name is taken. */
  protected draft(definition: Omit<Definition, "hash" | "uses">): Draft {
    let { name } = definition;
    for (let ordinal = 2; this.drafts.has(name); ordinal++) name = `${definition.name}#${ordinal}`;
    const draft = new Draft({ ...definition, name });
    this.drafts.set(name, draft);
    return draft;
  }

  /** All assignments to a global name make one declaration. */
  protected value(name: string, node: SyntaxNode, source?: Path): Draft {
    let draft = this.values.get(name);
    if (!draft) {
      draft = this.draft({ name, kind: "value", lines: this.lines(node) });
      this.values.set(name, draft);
      const binding: Binding = [name, "value", draft.definition.name];
      this.outline.bindings.push(source ? [name, "value", draft.definition.name, source] : binding);
    }
    return draft;
  }

  private bind(target: SyntaxNode | undefined, place: Place): void {
    if (!target) return;
    for (const name of this.targets(target)) {
      place.scope.bind(name);
      if (place.scope.kind === "module") this.value(name, target);
    }
    this.writes(target, undefined, place);
  }

  /** Reads the attributes and entries among the targets of an assignment. */
  private writes(target: SyntaxNode, value: SyntaxNode | undefined, place: Place): void {
    if (target.type === "subscript") {
      const [container, ...index] = target.children;
      this.fill(container, this.isArgument(value, place), place);
      this.use(container, place, "touches");
      this.readAll(index, place);
    } else if (target.type === "attribute") {
      if (this.isArgument(value, place)) this.fill(target.children[0], false, place);
      this.use(target, place, "touches");
    } else for (const part of target.children) this.writes(part, value, place);
  }

  protected annotation(node: SyntaxNode | undefined, place: Place): void {
    const isEvaluated = !this.lazyAnnotations && this.importsRun;
    if (node) this.read(node, { ...place, inAnnotation: true, atLoad: isEvaluated ? place.atLoad : undefined });
  }

  /** The class of this file that a target such as `Class.attribute` stores into. */
  private ownerOf(target: SyntaxNode | undefined): Draft | undefined {
    const owner = target?.type === "attribute" ? this.drafts.get(this.dotted(target.children[0]) ?? "") : undefined;
    return owner?.definition.kind === "class" ? owner : undefined;
  }

  private assignment(node: SyntaxNode, place: Place): void {
    const targets: SyntaxNode[] = [];
    let value: SyntaxNode | undefined = node;
    for (; value?.type === "assignment" || value === node; value = child(value, "right")) {
      targets.push(...childrenAt(value, "left"));
    }
    const { scope } = place;
    const names = targets.flatMap((target) => this.targets(target));
    const isPlain = targets.every(({ type }) => type === "identifier");
    const owner = targets.length === 1 && scope.kind === "module" ? this.ownerOf(targets[0]) : undefined;
    const inner = isPlain ? place : owner ? { ...this.effect(node, place), holder: owner } : this.running(node, place);
    for (const target of owner ? [] : targets) this.writes(target, value, inner);
    if (scope.kind !== "module" || names.length === 0) {
      this.annotation(child(node, "type"), inner);
      this.read(value, inner);
      if (scope.kind === "class") this.relation(value, scope);
    } else if (names[0] === "__all__") this.exports(value, node.type === "assignment" && !place.hashed);
    const source = this.dotted(value?.type === "call" ? value.children[0] : value);
    for (const name of names) {
      if (scope.kind === "module") {
        const holder = this.value(name, node, source && (value?.type === "call" ? `${source}()` : source));
        hashSyntax(holder.hasher, this.text, node);
        this.annotation(child(node, "type"), { ...inner, holder });
        this.read(value, { ...inner, holder, inert: name === "__all__" });
      } else if (scope.outer.has(name)) this.usePath(place, "fills", name);
      if (node.type === "augmented_assignment") this.usePath(place, "touches", name, "touches");
      scope.bind(name, undefined, isPlain && isLiteral(value));
    }
  }

  private relation(value: SyntaxNode | undefined, { owner: { definition } }: Scope): void {
    if (value?.type !== "call" || !RELATION.test(this.dotted(value.children[0]) ?? "")) return;
    const target = this.keyword(value, "to") ?? argumentsOf(value)[0];
    definition.relations ??= [];
    definition.relations.push(isString(target) ? `"${builtText(this.text, target)}` : (this.dotted(target) ?? ""));
  }

  private exports(value: SyntaxNode | undefined, replaces: boolean): void {
    const all = (!replaces && this.outline.all) || { names: [], computed: false };
    const collect = (node: SyntaxNode): void => {
      if (isString(node)) all.names.push(builtText(this.text, node));
      else if (node.type === "identifier") all.computed = true;
      else node.children.forEach(collect);
    };
    if (value) collect(value);
    this.outline.all = all;
  }

  private imports(node: SyntaxNode, outer: Place): void {
    const spelled = (name: SyntaxNode | undefined) => textOf(this.text, name).replace(/[\s\\]/g, "");
    const from = spelled(child(node, "module_name"));
    const place = this.importsRun ? this.running(node, outer) : undefined;
    if (from && place) this.add(place, "imports", from);
    if (childOfType(node, "wildcard_import")) this.outline.stars.push(from);
    for (const item of childrenAt(node, "name")) {
      const name = spelled(child(item, "name") ?? item);
      const alias = spelled(child(item, "alias"));
      const bound = alias || name.replace(/\..*/, "");
      const path = from ? `${from}:${name}` : `${alias ? name : bound}:`;
      outer.scope.bind(bound, path);
      if (outer.scope.kind === "module" || outer.scope.outer.has(bound))
        this.outline.bindings.push([bound, "import", path]);
      if (place) this.add(place, "imports", from ? path : name);
      // An import in a script's main block or in a class may serve code that is outside its scope.
      const { kind } = outer.holder.definition;
      if (from && (kind === "main" || kind === "class")) outer.holder.add("refs", path);
    }
  }

  private expressionStatement(node: SyntaxNode, place: Place): void {
    const expression = expressionOf(node);
    if (expression?.type === "string" && !childOfType(expression, "interpolation")) return;
    if (place.scope.kind !== "module" || expression?.type !== "call") {
      const isAssignment = expression?.type === "assignment" || expression?.type === "augmented_assignment";
      this.readAll(node.children, isAssignment || expression?.type === "ellipsis" ? place : this.running(node, place));
      return;
    }
    const callee = place.scope.qualify(this.dotted(expression.children[0]) ?? "");
    if (callee.startsWith(".__all__.")) {
      this.exports(child(expression, "arguments"), false);
      hashSyntax(this.value("__all__", node).hasher, this.text, node);
    } else if (callee === "django.contrib.admin.site.register") {
      // A model's admin pages are routes like any other.
      this.read(expression, { ...place, holder: this.value("urlpatterns", node) });
    } else this.read(expression, this.running(node, place));
  }

  protected other(node: SyntaxNode, place: Place): void {
    switch (node.type) {
      case "expression_statement":
        this.expressionStatement(node, place);
        break;
      case "assignment":
      case "augmented_assignment":
        this.assignment(node, place);
        break;
      case "block":
        this.block(node, place);
        break;
      case "function_definition":
      case "class_definition":
      case "decorated_definition":
        this.definition(node, place);
        break;
      case "import_statement":
      case "import_from_statement":
        this.imports(node, place);
        break;
      case "future_import_statement":
        this.effect(node, place);
        this.lazyAnnotations ||= textOf(this.text, node).includes("annotations");
        break;
      case "global_statement":
      case "nonlocal_statement":
        for (const name of place.scope.kind === "module" ? [] : this.targets(node)) {
          place.scope.outer.add(name);
          if (node.type === "global_statement") this.value(name, node);
        }
        break;
      case "for_statement":
      case "named_expression":
        this.bind(
          node.children.find(({ field }) => field === "left" || field === "name"),
          place,
        );
        this.readAll(
          node.children.filter(({ field }) => field !== "left" && field !== "name"),
          place,
        );
        break;
      case "as_pattern_target":
        this.bind(node, place);
        break;
      case "type_alias_statement": {
        const [name = ""] = textOf(this.text, child(node, "left")).split("[");
        const holder = place.scope.kind === "module" ? this.value(name, node) : place.holder;
        if (holder !== place.holder) hashSyntax(holder.hasher, this.text, node);
        place.scope.bind(name);
        this.read(child(node, "right"), { scope: place.scope, holder });
        break;
      }
      case "dotted_name":
      case "member_type":
        this.usePath(place, "refs", textOf(this.text, node).replace(/[^\p{L}\p{N}_.]/gu, ""));
        break;
      case "keyword_pattern":
        this.add(place, "mentions", textOf(this.text, node.children[0]));
        this.readAll(node.children.slice(1), place);
        break;
      case "yield":
        place.scope.owner.yields = true;
        this.readAll(node.children, place);
        break;
      case "print_statement":
      case "exec_statement":
        this.outline.broken ||= !childOfType(node, "chevron");
        this.readAll(node.children, place);
        break;
      default:
        this.readAll(node.children, place);
    }
  }
}
