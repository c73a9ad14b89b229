import { nameOf } from "../../paths.ts";
import { Hasher } from "../hash.ts";
import type { Facts } from "../language.ts";
import { lineFinder } from "../lines.ts";
import {
  child,
  childOfType,
  childrenAt,
  hashSyntax,
  type SyntaxNode,
  type SyntaxTree,
  textOf,
} from "../syntax-tree.ts";
import { argumentsOf } from "./expressions.ts";
import { type Body, type ClassOutline, type Decorator, type Outline, provided } from "./facts.ts";
import { FIXTURE, isBuiltin, isStandardDunder, PLAIN_DECORATOR, TEST_MARK } from "./library.ts";
import { Draft, type Place, Scope } from "./scope.ts";
import { expressionOf, isDefinition, StatementReader, statementsOf } from "./statements.ts";
import { builtText, IDENTIFIER, importsIn, isString, TEMPLATE_NAME } from "./strings.ts";

const MAIN_GUARD = /^\(?\s*(__name__\s*==\s*["']__main__["']|["']__main__["']\s*==\s*__name__)\s*\)?$/;
const TYPE_GUARD = /^(\w+\.)?TYPE_CHECKING$/;
const SIMPLE_STATEMENTS = new Set(["expression_statement", "pass_statement", "type_alias_statement"]);
const SPLITS_AT_DOTS = /\.r?(split|partition)\(["'][.:]["']/;
const SKIPS_MODULE = /importorskip$|^pytest\.skip$|SkipTest$/;
const RUNNER_ATTRIBUTE = /^(__test__|fixtures)$/;
const ASSIGNED_TEST = /^test\w* *= *(lambda\b|_?(make|create|generate|gen|build)\w*\(|[\w.]*test\w*(\(|$))/;
/** Decorators that replace a test with several of other names. */
const MULTIPLIES_TESTS = /\b(parameterized(\.expand|_class|\.\w*parameters)|ddt)\b/;

class ModuleReader extends StatementReader {
  private readonly lineAt = lineFinder(this.text);
  /** Steps that need all bindings to be known. */
  private readonly last: (() => void)[] = [];

  protected lines(node: SyntaxNode): [number, number] {
    return [this.lineAt(node.start), this.lineAt(Math.max(node.end - 1, node.start))];
  }

  /** The parser accepts empty blocks and stray indentation, which Python refuses. */
  private checkIndentation(statements: SyntaxNode[], isTopLevel: boolean): void {
    let expected = isTopLevel ? 0 : undefined;
    if (!isTopLevel && statements.length === 0) this.outline.broken = true;
    for (const { start } of statements) {
      let lineStart = start;
      while (this.text[lineStart - 1] === " " || this.text[lineStart - 1] === "\t") lineStart--;
      if (lineStart > 0 && (this.text[lineStart - 1] !== "\n" || this.text[lineStart - 2] === "\\")) continue;
      expected ??= start - lineStart;
      if (expected !== start - lineStart) this.outline.broken = true;
    }
  }

  protected block(node: SyntaxNode | undefined, place: Place): void {
    const statements = statementsOf(node);
    this.checkIndentation(statements, node?.type === "module");
    if (!place.atLoad) this.readAll(statements, place);
    else for (const statement of statements) this.loadStatement(statement, { ...place, atLoad: "stored" });
  }

  private loadStatement(node: SyntaxNode, place: Place): void {
    const condition = node.type === "if_statement" ? textOf(this.text, child(node, "condition")) : "";
    const guardsMain = place.scope.kind === "module" && MAIN_GUARD.test(condition);
    if (guardsMain || TYPE_GUARD.test(condition)) {
      if (guardsMain) this.main(node, place.scope);
      else this.forTypeCheckers(child(node, "consequence"), place);
      for (const alternative of childrenAt(node, "alternative")) this.loadStatement(alternative, place);
    } else if (isDefinition(node) || SIMPLE_STATEMENTS.has(node.type) || node.type.includes("import")) {
      this.read(node, place);
    } else {
      const skipDefinition = (part: SyntaxNode) => {
        if (isDefinition(part))
          this.load.hasher.text(textOf(this.text, child(child(part, "definition") ?? part, "name")));
        return isDefinition(part);
      };
      if (!place.hashed) hashSyntax(this.load.hasher, this.text, node, skipDefinition);
      this.read(node, { ...place, atLoad: "run", hashed: true });
    }
  }

  private forTypeCheckers(block: SyntaxNode | undefined, { scope }: Place): void {
    const before = this.importsRun;
    this.importsRun = false;
    const [bound, unused] = [new Set(scope.names.keys()), new Draft({ name: "", kind: "value" })];
    this.block(block, { scope, holder: unused });
    for (const name of scope.names.keys()) if (!bound.has(name)) this.unboundAtRunTime.add(name);
    this.importsRun = before;
  }

  private readonly unboundAtRunTime = new Set<string>();

  private main(node: SyntaxNode, module: Scope): void {
    const holder = this.draft({ name: "__main__", kind: "main", lines: this.lines(node) });
    const body = child(node, "consequence");
    this.hashBody(holder.hasher, body);
    this.block(body, { scope: new Scope("function", holder, module), holder });
  }

  /** Hashes code without the bodies of the functions in it. */
  private hashBody(hasher: Hasher, node: SyntaxNode | undefined, without?: SyntaxNode): Hasher {
    const bodies = new Set<SyntaxNode | undefined>();
    return hashSyntax(hasher, this.text, node, (part) => {
      if (part.type === "function_definition") bodies.add(child(part, "body"));
      return part === without || (part.type === "block" && bodies.has(part));
    });
  }

  protected definition(whole: SyntaxNode, { scope, atLoad, hashed }: Place): void {
    const node = child(whole, "definition") ?? whole;
    const name = textOf(this.text, child(node, "name"));
    const kind = node.type === "class_definition" ? "class" : "function";
    if (atLoad && hashed && /^test|Test/.test(name)) this.outline.conditional = true;
    const parent = scope.kind === "module" ? undefined : scope.owner.definition.name;
    const holder = this.draft({ name: parent ? `${parent}.${name}` : name, kind, parent, lines: this.lines(whole) });
    const body = child(node, "body");
    hashSyntax(holder.hasher, this.text, whole, (part) => part === body);
    const place: Place = { scope, holder, atLoad: atLoad && "stored" };
    for (const name of this.targets(child(node, "type_parameters"))) scope.bind(name);
    for (const part of whole.children)
      if (part.type === "decorator") this.decorator(part.children[1], { ...place, inDecorator: true });
    if (kind === "class") this.classDefinition(node, place);
    else this.functionDefinition(node, place);

    scope.bind(name);
    const { definition } = holder;
    if (scope.kind === "module") this.outline.bindings.push([name, kind, definition.name]);
    if (scope.kind === "class") scope.methods.set(name, [...(scope.methods.get(name) ?? []), definition.name]);
    if (definition.decorators?.some(({ path }) => FIXTURE.test(path))) this.outline.fixtures.push(definition.name);
  }

  private decorator(node: SyntaxNode | undefined, place: Place): void {
    if (!node) return;
    const call = node.type === "call" ? node : undefined;
    const dotted = this.dotted(call ? call.children[0] : node);
    const name = place.scope.qualify(dotted ?? "");
    const label = this.keyword(call, "name") ?? argumentsOf(call)[0];
    const decorator: Decorator = { path: dotted ?? "", sender: this.dotted(this.keyword(call, "sender")) };
    if (isString(label)) decorator.label = builtText(this.text, label);
    const autouse = this.keyword(call, "autouse");
    if (autouse && autouse.type !== "false") decorator.autouse = true;
    const { definition } = place.holder;
    definition.decorators = [...(definition.decorators ?? []), decorator];
    this.last.push(() => {
      decorator.path = place.scope.pathsOf(decorator.path)[0] ?? "";
    });

    const isPlain = PLAIN_DECORATOR.test(name) || TEST_MARK.test(name);
    if (isPlain && call) {
      this.read(call.children[0], place);
      this.readAll(argumentsOf(call), { ...place, hashed: TEST_MARK.test(name) });
    } else this.read(node, isPlain || call ? place : this.running(node, place));
  }

  private functionDefinition(node: SyntaxNode, place: Place): void {
    const { holder } = place;
    const scope = new Scope("function", holder, place.scope);
    const required: string[] = [];
    let isPositional = true;
    for (const parameter of child(node, "parameters")?.children ?? []) {
      const [name] = this.targets(parameter);
      const isStarred = this.text[parameter.start] === "*";
      isPositional &&= !isStarred;
      if (!name) continue;
      this.annotation(child(parameter, "type"), place);
      this.read(child(parameter, "value"), place);
      scope.bind(name);
      const isSelf = name === "self" || name === "cls";
      if (isSelf && place.scope.kind === "class" && scope.names.size === 1) scope.self = name;
      if (isSelf || isStarred) continue;
      // Of a nested function, only the first parameter can be what a decorator is applied to.
      if (isPositional && (place.scope.kind !== "function" || scope.arguments.size === 0)) scope.arguments.add(name);
      if (!child(parameter, "value")) required.push(name);
    }
    if (required.length > 0 && place.scope.kind !== "function") holder.definition.parameters = required;
    this.annotation(child(node, "return_type"), place);

    const body = child(node, "body");
    const docstring = expressionOf(statementsOf(body)[0]);
    if (isString(docstring)) hashSyntax(holder.hasher, this.text, docstring);
    holder.definition.bodyHash = this.hashBody(new Hasher(), body, isString(docstring) ? docstring : undefined).value;
    this.block(body, { scope, holder });
  }

  private classDefinition(node: SyntaxNode, place: Place): void {
    const { holder } = place;
    const { definition } = holder;
    const superclasses = argumentsOf(node, "superclasses");
    const pathOf = (base: SyntaxNode | undefined) =>
      place.scope.pathsOf(this.dotted(base?.type === "subscript" ? base.children[0] : base) ?? "")[0] ?? "";
    const metaclass = this.keyword(node, "metaclass", "superclasses");
    this.readAll(superclasses, { ...place, hashed: true });
    const scope = new Scope("class", holder, place.scope);
    const body = child(node, "body");
    this.block(body, { ...place, scope });

    const fields = new Hasher();
    for (const statement of statementsOf(body)) {
      if (isDefinition(statement) || statement.type === "pass_statement") continue;
      this.hashBody(holder.hasher, statement);
      if (!isString(expressionOf(statement))) this.hashBody(fields, statement);
    }
    // Dataclasses, enums and named tuples check their fields when they are defined.
    const checksFields =
      definition.decorators?.some(({ path }) => /dataclass|define|frozen|unique/.test(path)) ||
      superclasses.some((base) => /(Enum|Flag|NamedTuple|Model|Choices)$/.test(this.dotted(base) ?? ""));
    if (place.atLoad && checksFields) this.load.hasher.hash(fields.value);

    this.last.push(() => {
      definition.bases = superclasses.filter(({ type }) => type !== "keyword_argument").map(pathOf);
      const outline: ClassOutline = {
        name: definition.name,
        bases: definition.bases,
        methods: [...scope.methods.values()].flat(),
      };
      if (metaclass) definition.metaclass = pathOf(metaclass);
      if (metaclass && !definition.metaclass?.endsWith("ABCMeta")) outline.hasMetaclass = true;
      const isAbstract = (name: string) =>
        this.drafts.get(name)?.definition.decorators?.some(({ path }) => path.includes("abstract"));
      const abstract = outline.methods.filter(isAbstract);
      if (abstract.length > 0) outline.abstract = abstract;
      const attributes = [...scope.names.keys()].filter(
        (name) => RUNNER_ATTRIBUTE.test(name) && !scope.methods.has(name),
      );
      const isSwitchedOff = statementsOf(body).some((line) => /^__test__ *= *False$/.test(textOf(this.text, line)));
      if (attributes.length > 0) outline.attributes = isSwitchedOff ? [...attributes, "__test__ = False"] : attributes;
      const decorators = [definition.name, ...outline.methods].flatMap(
        (name) => this.drafts.get(name)?.definition.decorators ?? [],
      );
      const assignsTest = statementsOf(body).some((line) => ASSIGNED_TEST.test(textOf(this.text, line)));
      if (assignsTest || decorators.some(({ path }) => MULTIPLIES_TESTS.test(path))) outline.generatesTests = true;
      if (definition.relations) outline.hasRelations = true;
      this.outline.classes.push(outline);
    });
  }

  /** In a file that does not parse, any word may be a reference and any line an import. */
  private readBroken(): void {
    this.load.hasher.text(this.text);
    for (const word of new Set(this.text.match(IDENTIFIER))) {
      this.load.add("refs", word);
      this.load.add("mentions", word);
      this.load.add("strings", word);
    }
    for (const module of importsIn(this.text)) this.load.add("refs", `${module}:`);
  }

  private provides(): string[] {
    const keys = new Set<string>();
    for (const { uses } of this.drafts.values()) {
      for (const module of uses.get("imports") ?? []) {
        if (!module.startsWith(".")) keys.add(provided.imports(module.replace(/[.:].*/, "")));
      }
      for (const text of uses.get("strings") ?? []) {
        if (TEMPLATE_NAME.test(text)) keys.add(provided.namesTemplate(nameOf(text)));
        // Looking a dunder up by its name is how a project calls one of its own protocols.
        else if (/^__\w+__$/.test(text) && !isStandardDunder(text)) keys.add(provided.callsDunder(text));
      }
    }
    if (this.text.includes("sys.path")) keys.add(provided.editsSysPath);
    return [...keys];
  }

  facts({ root, hasError }: SyntaxTree): Facts<Outline, Body> {
    this.drafts.set("", this.load);
    const scope = new Scope("module", this.load);
    const docstring = expressionOf(statementsOf(root)[0]);
    if (docstring && isString(docstring) && !childOfType(docstring, "interpolation")) {
      hashSyntax(this.value("__doc__", docstring).hasher, this.text, docstring);
    }
    this.block(root, { scope, holder: this.load, atLoad: "stored" });
    for (const [where, draft, use, dotted] of this.pending) where.settle(draft, use, dotted);
    for (const step of this.last) step();
    for (const draft of SPLITS_AT_DOTS.test(this.text) ? this.drafts.values() : []) {
      if (draft.uses.get("refs")?.has("getattr")) draft.add("traits", "followsPaths");
    }
    for (const path of this.load.uses.get("needs") ?? []) if (this.unboundAtRunTime.has(path)) this.early.add(path);
    const run = [...(this.load.uses.get("refs") ?? [])];
    if (run.some((path) => SKIPS_MODULE.test(scope.qualify(path))) || /^del .*test/im.test(this.text))
      this.outline.conditional = true;
    this.outline.broken ||= hasError;
    if (this.outline.broken) this.readBroken();
    const examples = this.text.includes(">>> ") ? (this.text.match(/>>> (from|import) .*/g) ?? []) : undefined;
    const module = {
      definitions: Array.from(this.drafts.values(), (draft) => draft.finish()),
      early: [...this.early].filter((name) => !isBuiltin(name)).sort(),
      doctestImports: examples && [...new Set(importsIn(examples.join("\n")))],
    };
    return { outline: { module: this.outline }, body: { module }, provides: this.provides() };
  }
}

export const extractModule = (text: string, tree: SyntaxTree): Facts<Outline, Body> =>
  new ModuleReader(text, new Draft({ name: "", kind: "load" })).facts(tree);
