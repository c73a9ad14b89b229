// biome-ignore-all lint/correctness/noVoidTypeReturn: a case reads its node and is done.
import type { Node, Span, VariableDeclaration } from "oxc-parser";
import { ITSELF, type Reference, SELF, WHOLE_EXPORT } from "../facts.ts";
import { readClass, readObject } from "./classes.ts";
import type { Draft, FileDraft } from "./draft.ts";
import { isInert } from "./inert.ts";
import { readStore } from "./stores.ts";
import { boundNames, dottedName, type FunctionNode, isFunction, keyOf, plainBindings, unwrapped } from "./syntax.ts";
import { readType } from "./types.ts";
import { Walker } from "./walker.ts";

/** Globals that every runtime has, so that reading them cannot throw. */
const GLOBALS =
  /^(undefined|NaN|Infinity|globalThis|Object|Function|Array|String|Number|Boolean|BigInt|Symbol|Math|JSON|Date|RegExp|Promise|Reflect|(Weak)?(Map|Set)|\w*Error)$/;

function declaredNames(statement: Node | null): string[] {
  if (!statement) return [];
  if ("declaration" in statement) return declaredNames(statement.declaration);
  if (statement.type === "VariableDeclaration") return statement.declarations.flatMap(({ id }) => boundNames(id));
  return "id" in statement && statement.id?.type === "Identifier" ? [statement.id.name] : [];
}

/** Splits a module's statements into units, which run when they are used, and load-time code, which always runs. */
export class TopLevel {
  /** Exports with the top-level names that they start with. */
  readonly exports: [exported: string, name: string][] = [];

  readonly classes: string[] = [];
  readonly objects: string[] = [];
  /** The references that `import` statements need to exist. */
  readonly imported: Reference[] = [];
  readonly typeImports = new Map<string, Reference>();
  hasModuleSyntax = false;
  readonly walker: Walker;
  /** Functions, classes and objects that this file makes, so that no other name stands for them yet. */
  readonly owned = new Map<string, Draft>();
  private readonly hoisted = new Set<string>();
  /** How many statements that run code came so far. A value that moves past one may no longer be there for it. */
  effects = 0;

  constructor(readonly file: FileDraft) {
    this.walker = new Walker(file);
  }

  read(statements: readonly Node[]): void {
    for (const statement of statements) {
      const names = declaredNames(statement);
      const declared = "declaration" in statement ? statement.declaration : statement;
      for (const name of names) this.file.taken.add(name);
      if (declared?.type === "FunctionDeclaration") for (const name of names) this.hoisted.add(name);
      if (statement.type === "ImportDeclaration") this.import(statement);
    }
    for (const statement of statements) this.statement(statement);
    if (!this.file.bindings.has("exports") && !statements.some(({ type }) => type.startsWith("Export")))
      this.file.bindings.set("exports", `#${this.file.module(SELF)}`);
  }

  /** A declaration file holds types alone, and may declare any name. */
  readDeclarations(statements: readonly Node[]): void {
    for (const statement of statements) {
      readType(this.file, statement);
      if ("source" in statement && statement.source?.type === "Literal")
        this.loadModule(String(statement.source.value), true);
      if (/^(Import|Export)/.test(statement.type)) this.hasModuleSyntax = true;
      if (/^TS(Global|Module)/.test(statement.type)) this.file.traits.add("declares globals");
    }
    this.file.bindings.set("exports", "");
  }

  private loadModule(specifier: string, typeOnly: boolean): number {
    const { load, types } = this.file;
    const module = this.file.module(specifier);
    types.load(module);
    if (!typeOnly && !load.unit.loads?.includes(module)) {
      load.load(module);
      load.hasher.text(specifier);
    }
    return module;
  }

  private bind(name: string, reference: Reference): void {
    // To declare a name twice is a syntax error, or replaces the first.
    if (this.file.bindings.has(name)) this.file.load.hasher.text(name);
    else this.file.bindings.set(name, reference);
  }

  private import(node: Extract<Node, { type: "ImportDeclaration" }>): void {
    this.hasModuleSyntax = true;
    const module = this.loadModule(node.source.value, node.importKind === "type");
    for (const attribute of node.attributes) this.file.load.hasher.text(attribute.value.value);
    for (const specifier of node.specifiers) {
      let reference = `#${module}`;
      if (specifier.type === "ImportDefaultSpecifier") reference += " default";
      else if (specifier.type === "ImportSpecifier") reference += ` ${keyOf(specifier.imported)}`;
      if (node.importKind === "type" || (specifier.type === "ImportSpecifier" && specifier.importKind === "type")) {
        this.typeImports.set(specifier.local.name, reference);
        this.file.types.hasher.text(specifier.local.name).text(reference.slice(`#${module}`.length));
      } else {
        this.bind(specifier.local.name, reference);
        this.imported.push(reference);
      }
    }
  }

  private statement(node: Node): void {
    const { file } = this;
    if (("declare" in node && node.declare) || node.type === "TSNamespaceExportDeclaration") {
      if (/^TS(Global|Module)/.test(node.type)) file.traits.add("declares globals");
      return readType(file, node);
    }
    switch (node.type) {
      case "ImportDeclaration":
      case "EmptyStatement":
        return;
      case "ExportAllDeclaration":
      case "ExportNamedDeclaration":
      case "ExportDefaultDeclaration":
        return this.export(node);
      case "TSExportAssignment":
        return this.exportValue(WHOLE_EXPORT, node.expression);
      case "TSImportEqualsDeclaration":
        if (node.moduleReference.type !== "TSExternalModuleReference") return this.effect(node);
        return this.bind(
          node.id.name,
          `#${this.loadModule(node.moduleReference.expression.value, node.importKind === "type")}`,
        );
      case "TSTypeAliasDeclaration":
      case "TSInterfaceDeclaration":
      case "TSDeclareFunction":
        return readType(file, node);
      case "FunctionDeclaration":
      case "ClassDeclaration":
      case "TSEnumDeclaration":
        return node.id && !this.file.bindings.has(node.id.name)
          ? this.define(node.id.name, node, node)
          : this.effect(node);
      case "VariableDeclaration":
        return this.variables(node);
      case "ExpressionStatement":
        if (this.commonJs(node.expression) || readStore(this, node.expression)) return;
        if (
          node.expression.type === "CallExpression" &&
          /^(before|after)(Each)?$/.test(dottedName(node.expression.callee))
        )
          file.traits.add("has root hooks");
    }
    this.effect(node);
  }

  private effect(node: Node): void {
    this.effects++;
    for (const name of declaredNames(node)) this.bind(name, "");
    this.walker.walk(node);
  }

  private export(node: Extract<Node, { type: `Export${string}Declaration` }>): void {
    this.hasModuleSyntax = true;
    if (node.type === "ExportDefaultDeclaration") {
      const [name] = /Declaration|TSDeclare/.test(node.declaration.type) ? declaredNames(node) : [];
      if (name === undefined) return this.exportValue("default", node.declaration);
      this.exports.push(["default", name]);
      return this.statement(node.declaration);
    }
    const typeOnly = node.exportKind === "type";
    const module = node.source ? this.loadModule(node.source.value, typeOnly) : undefined;
    if (node.type === "ExportAllDeclaration") {
      if (node.exported) this.exportReference(keyOf(node.exported) ?? "", typeOnly ? "" : `#${module}`);
      else if (module !== undefined) this.file.stars.push(module);
    } else if (node.declaration) {
      for (const name of declaredNames(node)) this.exports.push([name, name]);
      this.statement(node.declaration);
    } else
      for (const specifier of node.specifiers) {
        const [exported = "", local = ""] = [keyOf(specifier.exported), keyOf(specifier.local)];
        if (typeOnly || specifier.exportKind === "type") {
          this.file.types.hasher.text(exported).text(local);
          this.exportReference(exported, "");
        } else if (module !== undefined) {
          this.imported.push(`#${module} ${local}`);
          this.exportReference(exported, `#${module} ${local}`);
        } else {
          this.exports.push([exported, local]);
          if (!this.file.taken.has(local) && !this.file.bindings.has(local)) this.file.load.hasher.text(local);
        }
      }
  }

  private exportReference(exported: string, reference: Reference): void {
    const name = `export ${this.exports.length}`;
    this.file.bindings.set(name, reference);
    this.exports.push([exported, name]);
  }

  private exportValue(exported: string, value: Node): void {
    const node = unwrapped(value);
    if (node.type === "Identifier" && (this.file.bindings.has(node.name) || this.hoisted.has(node.name))) {
      this.exports.push([exported, node.name]);
      return;
    }
    const module = this.walker.loadModule(node);
    if (module) return this.exportReference(exported, module);
    const label = exported === WHOLE_EXPORT ? "module.exports" : `exports.${exported}`;
    const name = this.file.unique(exported === "default" ? exported : label);
    this.exports.push([exported, name]);
    this.define(name, value, value);
    // A class or a function refers to itself by its own name.
    if (node.type === "ClassExpression" && node.id && !this.file.taken.has(node.id.name)) this.bind(node.id.name, name);
  }

  /** Reads an assignment to `module.exports` or to one of its members, if the node is one. */
  private commonJs(node: Node): boolean {
    if (node.type !== "AssignmentExpression" || node.operator !== "=" || this.file.taken.has("exports")) return false;
    const target = /^(?:module\.)?exports(?:\.([^.]+))?$/.exec(dottedName(node.left));
    if (!target) return false;
    const [, name] = target;
    if (
      name === undefined &&
      /^(module\.)?exports$/.test(node.right.type === "AssignmentExpression" ? dottedName(node.right.left) : "")
    )
      return this.commonJs(node.right);
    const value = unwrapped(node.right);
    // This drops what was exported before, so its place counts.
    if (name === undefined) this.file.load.hasher.text(dottedName(node.left)).code(this.exports.length);
    const properties = name === undefined && value.type === "ObjectExpression" ? value.properties : undefined;
    const named = properties?.flatMap((property): [string, Node][] => {
      const key = property.type === "Property" && property.kind === "init" && keyOf(property.key, property.computed);
      return key ? [[key, property.value]] : [];
    });
    if (named && named.length === properties?.length) for (const [key, part] of named) this.exportValue(key, part);
    else this.exportValue(name ?? WHOLE_EXPORT, node.right);
    return true;
  }

  private variables(node: VariableDeclaration): void {
    for (const declarator of node.declarations) {
      const { id, init } = declarator;
      const bindings = plainBindings(id);
      const isNew = bindings?.every(([name]) => !this.file.bindings.has(name)) && !node.kind.includes("using");
      if (isNew && bindings && init && this.alias(bindings, init)) continue;
      if (!isNew || id.type !== "Identifier") this.effect({ ...node, declarations: [declarator] });
      else {
        readType(this.file, id.typeAnnotation);
        if (init && node.kind === "const") this.file.noteConstant(id.name, init);
        this.define(id.name, init, declarator, node.kind);
      }
    }
  }

  /** Reads names that only stand for a module or for its members, if that is what the value is. */
  private alias(bindings: [name: string, members: string][], value: Node): boolean {
    const { file, walker } = this;
    const [root = "", ...path] = dottedName(value).split(".");
    const source = [file.bindings.get(root), ...path].join(" ");
    const required = walker.loadModule(value);
    if (!required && !source.startsWith("#")) return false;
    file.load.hasher.code(this.effects);
    for (const [name, members] of bindings) {
      this.bind(name, (required ?? source) + members);
      if (required) this.imported.push(required + members);
      else walker.use(root, ["", ...path].join(" ") + members, "read");
    }
    return true;
  }

  private isReady(name: string): boolean {
    return this.file.bindings.has(name) || this.hoisted.has(name) || (GLOBALS.test(name) && !this.file.taken.has(name));
  }

  /** Whether a value can be made without running code. If so, what it reads is noted. */
  isInert(value: Node | null): boolean {
    const reads: string[] = [];
    if (!isInert(value, reads)) return false;
    const chains = reads.map((read) => read.split("."));
    if (!chains.every(([name = ""]) => this.isReady(name))) return false;
    for (const [name = "", ...members] of chains)
      this.walker.use(name, members.map((member) => ` ${member}`).join(""), "read");
    return true;
  }

  asFunction(draft: Draft, node: FunctionNode): void {
    draft.unit.kind = "function";
    this.walker.functionUnit(draft, node);
  }

  private define(name: string, value: Node | null, span: Span, keyword = ""): void {
    const { walker, file } = this;
    const node = value && unwrapped(value);
    const draft = file.declare(name, "value", span);
    if (node?.type !== "FunctionDeclaration") draft.head.text(keyword).code(this.effects);
    if (!this.isInert(value)) {
      this.effects++;
      file.load.hasher.text(name);
      file.load.add("references", `${name} ${ITSELF}`);
    }
    this.bind(name, name);
    const isClass = node?.type === "ClassDeclaration" || node?.type === "ClassExpression";
    const isObject = node?.type === "ObjectExpression";
    if (node && (isClass || isObject || isFunction(node))) this.owned.set(name, draft);
    const method = walker.functionIn(value);
    if (method) return this.asFunction(draft, method);
    if (value && value !== node && (isClass || isObject) && "typeAnnotation" in value)
      readType(file, value.typeAnnotation);
    if (node?.type === "NewExpression") draft.unit.instanceOf = file.bindings.get(dottedName(node.callee));
    if (isClass) this.classes.push(name);
    if (isObject) this.objects.push(name);
    walker.within(draft, () => {
      if (isClass) readClass(walker, node, true);
      else if (isObject) readObject(walker, node);
      else walker.walk(value);
    });
  }
}
