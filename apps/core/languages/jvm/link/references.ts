import { append } from "../../../collections.ts";
import { declarationNode, type Node } from "../../nodes.ts";
import { UNPARSED } from "../extract/unparsed.ts";
import {
  ANY_CONTROLLER,
  ANY_RESOURCE,
  CLASS,
  EXTENSION,
  IMPLICIT,
  lastName,
  NEW,
  PRIVATE,
  QUOTED,
  qualify,
  STATIC,
  SUPER,
  THEN,
  THIS,
  TYPE,
  UNKNOWN,
} from "../facts.ts";
import { EFFECTS_OF_CALLS, JAVA_LANG, sourcesOfGenerated } from "./libraries.ts";
import { type Found, type FoundMember, isFound, type Names, nothing } from "./names.ts";
import {
  accessOf,
  anyUseOf,
  CONTROLLERS,
  callOf,
  dispatch,
  header,
  instance,
  loaded,
  named,
  reflected,
  testNamed,
} from "./nodes.ts";
import {
  ANY,
  accepts,
  accessorsFor,
  constructorsFor,
  isCallable,
  overrides,
  parseStep,
  type Step,
} from "./overloads.ts";
import { isSame, isType, type Scope, type Source, type Type } from "./scopes.ts";

/** What one declaration's references lead to. */
export interface Reach {
  nodes: Set<Node>;
  /** The names that it uses from outside the repository. */
  external: Set<string>;
  /** It uses a name that only a star import can explain. */
  usesStarImport: boolean;
}

const emptyReach = (): Reach => ({ nodes: new Set(), external: new Set(), usesStarImport: false });

/** What is known of an expression: an instance of these types, or with `isClass` the types' own name. */
type Value = { types: Type[]; isClass?: true } | "unknown" | "platform";

const isObject = ({ outline }: Scope) => outline?.kind === "object" || outline?.kind === "companion";

/** Follows the references of one file. */
export class References {
  private readonly names: Names;
  private readonly source: Source;
  private readonly kotlin: boolean;
  private readonly scopes = new Map<string, Found>();
  /** No other file can use these, so they do not answer to a mention of their name. */
  private readonly privateMembers = new Map<string, FoundMember[]>();
  private reach = emptyReach();
  private depth = 0;

  constructor(names: Names, source: Source, types: Iterable<Type>) {
    this.names = names;
    this.source = source;
    this.kotlin = source.outline.kotlin || source.outline.unparsed === true;
    for (const owner of types)
      for (const member of owner.outline.members)
        if (member.flags & PRIVATE) append(this.privateMembers, member.name, { member, owner, holder: owner });
  }

  follow(scope: Scope, references: readonly string[]): Reach {
    this.reach = emptyReach();
    for (const reference of references) this.evaluate(scope, reference);
    // Any call may be one of an `invoke` extension.
    if (this.kotlin && references.length > 0) this.extensions(scope, { name: "invoke", arity: ANY });
    return this.reach;
  }

  private add(node: Node): void {
    this.reach.nodes.add(node);
  }

  private evaluate(scope: Scope, reference: string): Value {
    const [head = "", ...steps] = reference.split(THEN);
    let value: Value;
    if (head === ANY_CONTROLLER) this.add(CONTROLLERS);
    if (head === UNKNOWN || head === ANY_CONTROLLER || head === ANY_RESOURCE) value = "unknown";
    else if (head === QUOTED) value = this.quoted(steps.splice(0).join());
    else if (head.startsWith(TYPE)) value = this.typeMention(scope, head.slice(1));
    else if (head.startsWith(NEW)) value = this.creation(scope, parseStep(head.slice(1)));
    else if (head.startsWith(THIS) || head.startsWith(SUPER)) value = this.self(scope, parseStep(head));
    else value = this.bare(scope, head === IMPLICIT ? (steps.shift() ?? "") : head, steps, head === IMPLICIT);
    for (const step of steps)
      value = step === CLASS ? this.classLiteral(value) : this.select(scope, value, parseStep(step));
    this.use(value);
    return value;
  }

  private quoted(name: string): Value {
    this.add(anyUseOf(name));
    this.add(testNamed(name));
    return "unknown";
  }

  /** Naming a class in an expression loads it, and gives its object or companion. */
  private use(value: Value): void {
    if (typeof value !== "string" && value.isClass) for (const type of value.types) this.add(loaded(type));
  }

  private note(found: Found): void {
    for (const path of found.unparsed) this.add(declarationNode(path, UNPARSED));
    for (const name of found.external) this.reach.external.add(name);
  }

  private resolveType(scope: Scope, name: string): Value {
    const found = this.names.type(scope, name);
    this.note(found);
    if (found.types.length > 0) return found.unparsed.length > 0 ? this.reflectOn(found.types) : { types: found.types };
    return this.outside(scope, name, found);
  }

  /** A class that the repository does not declare may still be generated from one that it does. */
  private outside(scope: Scope, name: string, { external: [qualified], unparsed }: Found): Value {
    if (unparsed.length > 0) return "unknown";
    if (qualified === undefined ? JAVA_LANG.has(name) : qualified.startsWith("java."))
      return scope.source.outline.kotlin ? "unknown" : "platform";
    if (qualified === undefined) this.reach.usesStarImport = true;
    const prefix = qualified?.slice(0, -lastName(qualified).length) ?? "";
    for (const stem of sourcesOfGenerated(lastName(qualified ?? name)))
      this.reflectOn(this.names.type(scope, prefix + stem).types);
    return "unknown";
  }

  private typeMention(scope: Scope, name: string): Value {
    const value = this.resolveType(scope, name);
    if (typeof value !== "string") for (const type of value.types) this.add(named(type));
    return value;
  }

  private creation(scope: Scope, { name, arity }: Step): Value {
    const value = this.resolveType(scope, name);
    if (typeof value !== "string") for (const type of value.types) this.construct(type, arity);
    return value;
  }

  private construct(type: Type, arity: number | undefined): void {
    this.add(instance(type));
    for (const { id } of constructorsFor(type, arity)) this.add(declarationNode(type.path, id));
    if (type.outline.kind !== "alias") return;
    for (const target of this.names.lineage(type).types) if (target !== type) this.add(reflected(target));
  }

  private self(scope: Scope, { name, arity }: Step): Value {
    if (!isType(scope)) return "unknown";
    const types = name === THIS ? [scope] : this.names.lineage(scope).supers;
    if (arity !== undefined) for (const type of types) this.construct(type, arity);
    return { types };
  }

  private classLiteral(value: Value): Value {
    return typeof value === "string" ? "unknown" : this.reflectOn(value.types);
  }

  private reflectOn(types: readonly Type[]): Value {
    for (const type of types) this.add(reflected(type));
    return "unknown";
  }

  private lookUp(scope: Scope, name: string): Found {
    const key = `${scope.path}\0${scope.id}\0${name}`;
    const found = this.scopes.get(key) ?? this.names.inScope(scope, name);
    this.scopes.set(key, found);
    return found;
  }

  /** A name with no receiver. If it starts a qualified name, the steps that belong to that are taken from `steps`. */
  private bare(scope: Scope, text: string, steps: string[], isImplicit: boolean): Value {
    const step = parseStep(text);
    const found = this.lookUp(scope, step.name);
    const members = [...found.members, ...(this.kotlin ? accessorsFor(step, (name) => this.lookUp(scope, name)) : [])];
    this.note(found);
    const isKnown = isFound(found) || members.length > 0;
    // Kotlin's smart casts can give `this` members that its class does not have.
    if (isImplicit || (!isKnown && (this.kotlin || step.arity !== undefined))) this.mention(step);
    if (isKnown) {
      const value = this.meaning({ ...found, members }, step);
      if (this.kotlin && value === undefined) this.mention(step);
      return value === undefined || (isImplicit && members.length > 0) ? "unknown" : value;
    }
    for (const effect of EFFECTS_OF_CALLS.get(step.name) ?? []) this.add(effect);
    const isPackage = found.external.length === 0 && step.arity === undefined && /^[a-z]/.test(step.name);
    if (isPackage) return this.qualifiedName(step.name, steps);
    const facade = this.kotlin
      ? undefined
      : this.names.facadePackage(found.external[0] ?? qualify(this.source.outline.package, step.name));
    if (facade !== undefined) return this.facadeCall(facade, found, steps);
    const value = this.outside(scope, step.name, found);
    return step.arity === undefined ? value : "unknown";
  }

  /** Java's call of a top-level Kotlin function. The class may also come from a star import. */
  private facadeCall(packageName: string, { external }: Found, steps: string[]): Value {
    const step = parseStep(steps.shift() ?? "");
    for (const name of external) this.reach.external.delete(name);
    for (const prefix of external.length > 0 ? [packageName] : [packageName, ...this.source.outline.starImports]) {
      const found = this.names.qualified(qualify(prefix, step.name));
      this.note(found);
      this.meaning(found, step);
    }
    return "unknown";
  }

  private qualifiedName(head: string, steps: string[]): Value {
    let name = head;
    for (const [index, text] of steps.entries()) {
      const step = parseStep(text);
      name += `.${step.name}`;
      const found = text === CLASS ? nothing() : this.names.qualified(name);
      if (isFound(found)) {
        steps.splice(0, index + 1);
        this.note(found);
        return this.meaning(found, step) ?? "unknown";
      }
      if (/^([a-z]\w*\.){2,}[A-Z]\w*$/.test(name)) this.reach.external.add(name);
      if (step.arity !== undefined) break;
    }
    this.reach.usesStarImport ||= steps.length === 0;
    return "unknown";
  }

  private select(scope: Scope, receiver: Value, step: Step): Value {
    for (const effect of EFFECTS_OF_CALLS.get(step.name) ?? []) this.add(effect);
    // A class that extends one of the platform's keeps the methods that override it anyway.
    if (receiver === "platform") return "unknown";
    const extended = this.kotlin && this.extensions(scope, step);
    const found = nothing();
    for (const type of receiver === "unknown" ? [] : receiver.types) {
      const inType = (name: string) =>
        this.names.inType(type, name, receiver !== "unknown" && receiver.isClass === true);
      const { types, members, unparsed } = inType(step.name);
      found.types.push(...types);
      found.members.push(...members, ...(this.kotlin ? accessorsFor(step, inType) : []));
      found.unparsed.push(...unparsed);
    }
    this.note(found);
    const value = this.meaning(found, step);
    if (found.types.length === 0 && !found.members.some(({ member }) => member.kind === "constant")) this.use(receiver);
    if (value !== undefined && found.unparsed.length === 0) return extended ? "unknown" : value;
    this.mention(step);
    // A static member that the source does not show is generated: `builder()`, `serializer()`, `values()`.
    return receiver !== "unknown" && receiver.isClass && !extended ? this.reflectOn(receiver.types) : "unknown";
  }

  /** Reaches the extensions in scope that a step may call, and tells whether there are any. */
  private extensions(scope: Scope, step: Step): boolean {
    const found = this.lookUp(scope, step.name);
    this.note(found);
    // A property whose type is a function with a receiver is called like an extension.
    const isExtension = ({ member }: FoundMember) =>
      member.flags & EXTENSION || (member.kind === "property" && step.arity !== undefined);
    return this.meaning({ ...nothing(), members: found.members.filter(isExtension) }, step) !== undefined;
  }

  /** A use of the name on a receiver whose type is not known. */
  private mention({ name, arity }: Step): void {
    if (arity === undefined) this.add(accessOf(name));
    else this.add(arity === ANY ? anyUseOf(name) : callOf(name, arity));
    if (arity === ANY) this.add(accessOf(name));
    for (const { owner, member } of this.privateMembers.get(name) ?? [])
      if (accepts(member, owner, arity, this.kotlin)) this.add(dispatch(owner, member));
  }

  /** Reaches what a step means among the candidates, and gives its value. Undefined if none of them fits. */
  private meaning(found: Found, { arity }: Step): Value | undefined {
    const fitting = found.members.filter(
      ({ member, owner }) => member.kind !== "constructor" && accepts(member, owner, arity, this.kotlin),
    );
    const members = fitting.filter((one) => !fitting.some((other) => overrides(this.names, other, one)));
    for (const one of members) this.reachMember(one);
    const types = arity === undefined || this.kotlin || members.length === 0 ? found.types : [];
    if (arity !== undefined) for (const type of types) this.construct(type, arity);
    if (members.length === 0) {
      if (types.length === 0) return undefined;
      if (arity === undefined) return { types, isClass: true };
      return types.some((type) => type.companion?.members.has("invoke") || isObject(type)) ? "unknown" : { types };
    }
    if (types.length > 0 && arity === undefined) this.use({ types, isClass: true });
    return types.length > 0 ? "unknown" : this.typeOf(members, arity);
  }

  private reachMember({ member, owner, holder }: FoundMember): void {
    if (member.flags & STATIC || member.kind === "constant") this.add(declarationNode(owner.path, member.id));
    else {
      this.add(dispatch(owner, member));
      if (isObject(holder)) this.add(loaded(holder));
      else this.add(header(owner));
    }
  }

  /** The value that all of these members give, if they agree. */
  private typeOf(members: FoundMember[], arity: number | undefined): Value {
    const [first] = members;
    const type = first?.member.type;
    if (!first || type === undefined || this.depth > 0) return "unknown";
    if (members.some(({ member, owner }) => member.type !== type || !isSame(owner, first.owner))) return "unknown";
    if (arity !== undefined && !isCallable(first.member) && first.owner.source.outline.kotlin) return "unknown";
    const { reach } = this;
    this.reach = emptyReach();
    this.depth++;
    const value = this.evaluate(first.owner, type);
    this.depth--;
    this.reach = reach;
    return value === "platform" && this.kotlin ? "unknown" : value;
  }
}
