import { Hasher } from "../hash.ts";
import type { Definition, Path, PathUse, Use, Uses } from "./facts.ts";

/** A definition while it is read. */
export class Draft {
  readonly hasher = new Hasher();
  readonly uses = new Map<Use, Set<string>>();
  yields = false;

  constructor(readonly definition: Omit<Definition, "hash" | "uses">) {}

  add(use: Use, value: string): void {
    const values = this.uses.get(use);
    if (values) values.add(value);
    else this.uses.set(use, new Set([value]));
  }

  finish(): Definition {
    const uses: Uses = {};
    for (const [use, values] of this.uses) uses[use] = [...values];
    return { ...this.definition, hash: this.hasher.code(this.yields ? 1 : 0).value, uses };
  }
}

/** Joins a path and the attributes that follow it. */
export const extendPath = (path: Path, rest: string): Path =>
  rest === "" ? path : path.endsWith(":") ? path + rest : `${path}.${rest}`;

export function splitFirst(path: string): [first: string, rest: string] {
  const dot = path.indexOf(".");
  return dot < 0 ? [path, ""] : [path.slice(0, dot), path.slice(dot + 1)];
}

export class Scope {
  /** Each name that is bound here, with the imports among its bindings. */
  readonly names = new Map<string, Path[]>();
  /** Names declared `global` or `nonlocal`. */
  readonly outer = new Set<string>();
  /** The parameters through which a decorator could get its function. */
  readonly arguments = new Set<string>();
  /** Names that only ever hold a literal, whose methods are built in. */
  readonly literals = new Set<string>();
  /** In a method: the parameter that is its object or class, unless it is assigned to. */
  self?: string;
  /** In a class: the declarations of each method. */
  readonly methods = new Map<string, string[]>();

  constructor(
    readonly kind: "module" | "class" | "function",
    readonly owner: Draft,
    readonly parent?: Scope,
  ) {}

  bind(name: string, imported?: Path, isLiteral = false): void {
    if (isLiteral && !this.names.has(name) && !this.outer.has(name)) this.literals.add(name);
    else if (!isLiteral) (this.outer.has(name) ? this.parent?.functionWith(name) : this)?.literals.delete(name);
    if (this.outer.has(name)) return;
    if (name === this.self) this.self = undefined;
    const imports = this.names.get(name) ?? [];
    if (imported) imports.push(imported);
    this.names.set(name, imports);
  }

  /** The function scope that a name belongs to. Only final once the file is read, as a binding may follow a use. */
  functionWith(name: string): Scope | undefined {
    if (this.kind === "function" && this.names.has(name)) return this;
    return this.outer.has(name) && this.parent?.kind === "module" ? undefined : this.parent?.functionWith(name);
  }

  private binds(name: string): boolean {
    return this.names.has(name) || (this.parent?.binds(name) ?? false);
  }

  /** A dotted name as the imports so far spell it out: `np.array` is `numpy.array`. */
  qualify(dotted: string): string {
    const [first, rest] = splitFirst(dotted);
    const imports = this.names.get(first);
    if (!imports) return this.parent?.qualify(dotted) ?? dotted;
    const [imported] = imports;
    return imported ? extendPath(imported, rest).replace(/:$/, "").replace(":", ".") : `.${dotted}`;
  }

  /** What a dotted name can mean outside the functions around it. A plain local variable means nothing there. */
  pathsOf(dotted: string): Path[] {
    const [first, rest] = splitFirst(dotted);
    const spelled = (scope: Scope | undefined) => scope?.names.get(first)?.map((path) => extendPath(path, rest));
    const outside = spelled(this.functionWith(first)) ?? [dotted];
    return this.kind === "class" ? [...(spelled(this) ?? []), ...outside] : outside;
  }

  /** Records a use of a dotted name, once all bindings are known. */
  settle(draft: Draft, use: PathUse, dotted: string): void {
    const [first, rest] = splitFirst(dotted);
    if (use !== "needs" && use !== "touches")
      for (const method of this.methods.get(first) ?? []) draft.add("siblings", method);
    const isOnlyInClass = this.kind === "class" && this.names.get(first)?.length === 0 && !this.parent?.binds(first);
    for (const path of isOnlyInClass ? [] : this.pathsOf(dotted)) draft.add(use, path);
    const owner = isOnlyInClass ? this : this.functionWith(first);
    if (!owner || owner.literals.has(first)) return;
    if (use === "opens") draft.add("traits", "opensAnything");
    if (rest !== "" && use !== "needs") for (const name of rest.split(".")) draft.add("mentions", name);
  }
}

/** Where an expression stands. */
export interface Place {
  scope: Scope;
  /** The definition that holds its result. */
  holder: Draft;
  /** Set if it is evaluated when the file loads: whether its result is only stored, or goes to code that runs then. */
  atLoad?: "stored" | "run";
  /** Whether the load-time hash has it already, or need not have it. */
  hashed?: boolean;
  inAnnotation?: boolean;
  /** Its strings describe the decorated definition. */
  inDecorator?: boolean;
  /** Its strings are only compared or shown. */
  inert?: boolean;
  /** Variables of the lambdas and comprehensions around it. */
  shadowed?: readonly string[];
}
