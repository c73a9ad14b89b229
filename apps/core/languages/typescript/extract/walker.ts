// biome-ignore-all lint/correctness/noVoidTypeReturn: a case reads its node and is done.
import type { Node } from "oxc-parser";
import { ANY_MEMBER, ITSELF } from "../facts.ts";
import { readPattern, readVariables } from "./bindings.ts";
import { readCall } from "./calls.ts";
import { readClass } from "./classes.ts";
import type { Draft, FileDraft, Use } from "./draft.ts";
import { noteBuiltString, noteComputedImport, noteString } from "./strings.ts";
import * as syntax from "./syntax.ts";
import { childAt, readType, shapes } from "./types.ts";

const COMPARISONS = new Set(["===", "!==", "==", "!="]);

/** Reads code into the current unit: hashes it, and notes what it refers to and mentions. */
export class Walker {
  draft: Draft;
  /** The top-level name that `this` stands for. */
  self = "exports";
  /** Set where `this` is an instance of a top-level class: its unit, and the names that it defines. */
  ownClass: { index: number; names: Set<string> } | undefined;
  /** In a decorated class, the compiler may turn the types of parameters into code. */
  emitsTypes: Draft | undefined;
  /** Strings name nothing by themselves here. */
  quiet = false;

  constructor(readonly file: FileDraft) {
    this.draft = file.load;
  }

  within(draft: Draft, read: () => void): void {
    const outer = this.draft;
    this.draft = draft;
    read();
    this.draft = outer;
  }

  use(name: string, members = "", role?: Use["role"], callee?: string): void {
    this.file.uses.push({ name, members, draft: this.draft, role, callee });
  }

  all(nodes: readonly (Node | null)[]): void {
    for (const node of nodes) this.walk(node);
    this.draft.hasher.code(1);
  }

  walk(node: Node | null | undefined): void {
    if (!node) return void this.draft.hasher.code(0);
    switch (node.type) {
      case "Identifier":
      case "MemberExpression":
      case "JSXMemberExpression":
      case "ThisExpression":
        return this.chain(node, "");
      case "Literal":
        if (typeof node.value !== "string") return void this.draft.hasher.code(2).text(node.raw ?? "");
        this.draft.hasher.code(3).text(node.value);
        return this.quiet ? undefined : noteString(this.draft, node.value);
      case "CallExpression":
      case "NewExpression":
        return readCall(this, node);
      case "ArrowFunctionExpression":
      case "FunctionExpression":
        return node.id ? this.named(node.id.name, node) : this.function(node);
      case "FunctionDeclaration":
        if (node.id) this.file.bind(node.id.name);
        return this.named(node.id?.name ?? "default", node);
      case "ClassDeclaration":
      case "ClassExpression":
        if (node.type === "ClassDeclaration" && node.id) this.file.bind(node.id.name);
        return readClass(this, node, false);
      case "VariableDeclaration":
        return readVariables(this, node);
      case "TSAsExpression":
      case "TSSatisfiesExpression":
      case "TSTypeAssertion":
        readType(this.file, node.typeAnnotation);
        return this.walk(node.expression);
      case "TSNonNullExpression":
        return this.walk(node.expression);
      case "TSTypeAliasDeclaration":
      case "TSInterfaceDeclaration":
      case "TSDeclareFunction":
      case "TSTypeAnnotation":
      case "TSTypeParameterInstantiation":
        return readType(this.file, node);
      case "EmptyStatement":
      case "JSXClosingElement":
        return;
      case "JSXText": {
        const text = node.value.replace(/^[ \t]*\n[ \t\n]*|(?<![ \t\n])[ \t]*\n[ \t\n]*$/g, "");
        return void (text && this.draft.hasher.text(text.replace(/(?<![ \t])[ \t]*\n[ \t\n]*/g, " ")));
      }
      case "JSXExpressionContainer":
        return node.expression.type === "JSXEmptyExpression" ? undefined : this.walk(node.expression);
      default:
        this.compound(node);
    }
  }

  private compound(node: Node): void {
    const { draft, file } = this;
    const shape = shapes.get(node.type);
    const hasher = draft.hasher.code(shape?.code ?? 0);
    let scoped = false;
    switch (node.type) {
      case "ExpressionStatement":
        return this.walk(node.expression);
      case "Property": {
        const name = this.key(node.key, node.computed);
        hasher.text(node.kind);
        return this.named(name, node.value);
      }
      case "ObjectPattern":
      case "ArrayPattern":
        return readPattern(this, node);
      case "AssignmentExpression":
        hasher.text(node.operator);
        if (this.passesOnModule(node.left, node.right)) return;
        if (node.left.type === "MemberExpression") this.chain(node.left, "", node.operator === "=");
        else this.walk(node.left);
        if (node.left.type !== "MemberExpression") return this.named(syntax.keyOf(node.left), node.right);
        return this.named(syntax.keyOf(node.left.property, node.left.computed), node.right);
      case "BinaryExpression":
        hasher.text(node.operator);
        if (node.operator === "+") return this.built(node, [node.left, node.right]);
        if (!COMPARISONS.has(node.operator)) break;
        this.shown(node.left);
        return this.shown(node.right);
      case "TemplateLiteral":
        for (const quasi of node.quasis) hasher.text(quasi.value.raw);
        return this.built(node, node.expressions);
      case "SwitchCase":
        this.shown(node.test);
        return this.all(node.consequent);
      case "ImportExpression":
        this.import(node.source);
        return this.walk(node.options);
      case "AwaitExpression":
        if (this.readModule(node, "")) return;
        break;
      case "UpdateExpression":
        hasher.text(node.operator).code(node.prefix ? 1 : 0);
        break;
      case "LogicalExpression":
      case "UnaryExpression":
        hasher.text(node.operator);
        break;
      case "YieldExpression":
        hasher.code(node.delegate ? 1 : 0);
        break;
      case "PrivateIdentifier":
      case "JSXIdentifier":
        return void hasher.text(node.name);
      case "MetaProperty":
        return void hasher.text(node.meta.name);
      case "JSXOpeningElement":
        draft.act("jsx");
        if (node.name.type === "JSXIdentifier" && !/^[a-z]/.test(node.name.name)) this.use(node.name.name);
        break;
      case "JSXOpeningFragment":
        return draft.act("jsx");
      case "CatchClause":
        file.enterScope();
        readPattern(this, node.param, false);
        this.walk(node.body);
        return file.leaveScope();
      case "SwitchStatement":
        this.walk(node.discriminant);
        file.enterScope();
        this.all(node.cases);
        return file.leaveScope();
      case "ForOfStatement":
      case "ForInStatement":
      case "ForStatement":
      case "BlockStatement":
      case "StaticBlock":
      case "TSModuleBlock":
        hasher.code(node.type === "ForOfStatement" && node.await ? 1 : 0);
        scoped = true;
        file.enterScope();
    }
    for (const key of shape?.keys ?? []) {
      const child = childAt(node, key);
      if (Array.isArray(child)) this.all(child);
      else if (child || !key.startsWith("type")) this.walk(child);
    }
    if (scoped) file.leaveScope();
  }

  /** An expression that is only compared or printed. */
  shown(node: Node | null): void {
    const outer = this.quiet;
    this.quiet ||= node?.type === "Literal" || node?.type === "TemplateLiteral";
    this.walk(node);
    this.quiet = outer;
  }

  /** A string that is built from parts. Of a long sum, only the whole is noted. */
  private built(node: Node, parts: readonly Node[]): void {
    const outer = this.quiet;
    if (!outer) noteBuiltString(this.draft, node);
    for (const part of parts) {
      this.quiet = part.type === "Literal" || (part.type === "BinaryExpression" && part.operator === "+");
      this.walk(part);
    }
    this.quiet = outer;
  }

  key(key: Node, computed: boolean): string | undefined {
    const name = syntax.keyOf(key, computed);
    if (name === undefined) this.walk(key);
    else this.draft.hasher.code(4).text(name);
    return name;
  }

  /** An expression of which `members` are read. */
  private chain(node: Node, members: string, assigned = false): void {
    const { hasher } = this.draft;
    switch (node.type) {
      case "Identifier":
      case "JSXIdentifier":
        hasher.code(5).text(node.name);
        return this.use(node.name, members);
      case "ThisExpression":
        hasher.code(6);
        if (this.self === "exports") return this.use(this.self, members);
        return this.use(this.self, ` ${ITSELF}`);
      case "MemberExpression":
      case "JSXMemberExpression": {
        const name = this.key(node.property, node.type === "MemberExpression" && node.computed);
        hasher.code(node.type === "MemberExpression" && node.optional ? 7 : 8);
        // To replace a member is not to call it.
        if (!assigned && name !== undefined) this.mention(node.object, name);
        if (name === "vitest" && node.object.type === "MetaProperty") this.file.traits.add("has inline tests");
        return this.chain(node.object, ` ${name?.replaceAll(" ", "_") ?? (assigned ? ITSELF : ANY_MEMBER)}${members}`);
      }
      case "TSAsExpression":
      case "TSNonNullExpression":
        if (node.type === "TSAsExpression") readType(this.file, node.typeAnnotation);
        return this.chain(node.expression, members);
      default:
        if (!this.readModule(node, members)) this.walk(node);
    }
  }

  /** Reads a `module.exports = require("m")` that load-time code chooses, as an entry does between builds. */
  private passesOnModule(target: Node, value: Node): boolean {
    const [specifier, members] = (this.draft === this.file.load && syntax.moduleRead(value)) || [];
    if (specifier === undefined || members || syntax.dottedName(target) !== "module.exports") return false;
    this.loadModule(value);
    this.file.stars.push(this.file.module(specifier));
    return true;
  }

  private mention(object: Node, name: string): void {
    if (object.type === "ThisExpression" && this.ownClass?.names.has(name)) this.draft.add("ownMentions", name);
    else this.draft.mention(name);
  }

  /** Reads `require("m")` or `await import("m")`, if the node is one. */
  private readModule(node: Node, members: string): boolean {
    const reference = this.loadModule(node);
    if (reference) this.draft.add("references", reference + members);
    return reference !== undefined;
  }

  loadModule(node: Node): string | undefined {
    const read = syntax.moduleRead(node);
    if (!read) return undefined;
    const [specifier, members] = read;
    const module = this.file.module(specifier);
    this.draft.hasher.text(node.type).text(specifier).text(members);
    this.draft.load(module);
    for (const name of members.split(" ").slice(1)) this.draft.mention(name);
    return `#${module}${members}`;
  }

  import(source: Node): void {
    const specifier = syntax.stringOf(source);
    if (specifier) {
      this.draft.load(this.file.module(specifier));
      this.draft.add("references", `#${this.file.module(specifier)}`);
    } else noteComputedImport(this.file, this.draft, source);
    this.shown(source);
  }

  /** The function in a value, if that is all there is to it. The types around it are read. */
  functionIn(value: Node | null): syntax.FunctionNode | undefined {
    const node = value && syntax.unwrapped(value);
    if (!node || !syntax.isFunction(node)) return undefined;
    if (value !== node && "typeAnnotation" in value) readType(this.file, value.typeAnnotation);
    return node;
  }

  /** A value that has a name. If it is a function, it is a unit of its own. */
  named(name: string | undefined, value: Node | null): void {
    const node = name === undefined ? undefined : this.functionIn(value);
    if (name === undefined || !node) return this.walk(value);
    this.draft.hasher.code(12).text(name);
    this.functionUnit(this.file.declareIn(this.draft, name, "function", node), node);
  }

  functionUnit(draft: Draft, node: syntax.FunctionNode): void {
    const outer = this.draft;
    this.draft = draft;
    this.function(node, draft);
    this.draft = outer;
  }

  function(node: syntax.FunctionNode, own?: Draft): void {
    const { file, quiet, emitsTypes, ownClass } = this;
    if (node.type !== "ArrowFunctionExpression" && own?.unit.parent !== ownClass?.index) this.ownClass = undefined;
    const hasher = this.draft.hasher.code(node.type === "ArrowFunctionExpression" ? 13 : 14);
    hasher.code((node.async ? 1 : 0) + (node.generator ? 2 : 0)).text(node.id?.name ?? "");
    this.quiet = false;
    file.enterScope();
    if (node.id && node.type === "FunctionExpression") file.bind(node.id.name);
    readType(file, node.typeParameters);
    readType(file, node.returnType, emitsTypes);
    for (const parameter of node.params) if (syntax.keyOf(parameter) !== "this") readPattern(this, parameter, false);
    this.emitsTypes = undefined;
    own?.startBody();
    file.enterScope(true);
    if (node.body?.type === "BlockStatement") this.all(node.body.body);
    else this.walk(node.body);
    file.leaveScope();
    file.leaveScope();
    this.quiet = quiet;
    this.emitsTypes = emitsTypes;
    this.ownClass = ownClass;
  }
}
