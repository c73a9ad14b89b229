import type { LinkedFile } from "../../language.ts";
import { declarationNode, type Node } from "../../nodes.ts";
import { UNPARSED } from "../extract/unparsed.ts";
import {
  EXTENSION,
  INNER,
  lastName,
  type Member,
  namesOf,
  OVERRIDE,
  PRIVATE,
  qualify,
  runsWithClass,
  SEALED,
  STATIC,
  SUSPENDS,
} from "../facts.ts";
import { isAccessor, isActive, isCalledOnAnyObject, methodsOfBase } from "./libraries.ts";
import type { Lineage, Names } from "./names.ts";
import {
  accessOf,
  anyUseOf,
  BUILDS_OBJECTS,
  CALLS_ACCESSORS,
  CONTAINER,
  CONTROLLERS,
  callOf,
  classCalled,
  classNamed,
  classpath,
  dispatch,
  HILT,
  header,
  inspected,
  instance,
  LIBRARY,
  loaded,
  MOST_ARGUMENTS,
  named,
  reflected,
  scanned,
  testNamed,
  WHOLE_CONTAINER,
} from "./nodes.ts";
import { arityOf, constructorsFor, isCallable } from "./overloads.ts";
import type { Scope, Type } from "./scopes.ts";

type Edge = LinkedFile["edge"];

export interface ClassContext {
  edge: Edge;
  names: Names;
  module: string;
  isTest(type: Type, member: Member): boolean;
}

/** The methods that bases outside the repository may call, or "all" if one of them is not known. */
function calledByBases({ external }: Lineage): Set<string> | "all" {
  const lists = external.map(methodsOfBase);
  return lists.includes(undefined) ? "all" : new Set(lists.flatMap((list) => list ?? []));
}

function canOverride(member: Member, owner: Scope, base: Member, baseOwner: Scope): boolean {
  if (
    (member.flags | base.flags) & (STATIC | PRIVATE) ||
    [member.kind, base.kind].some((kind) => kind !== "function" && kind !== "property")
  )
    return false;
  if (owner.source.outline.kotlin !== baseOwner.source.outline.kotlin || member.kind !== base.kind) return true;
  return member.parameters?.length === base.parameters?.length;
}

function callsOf(name: string, fewest: number, most: number): Node[] {
  const calls: Node[] = [];
  for (let arity = Math.min(fewest, MOST_ARGUMENTS); arity <= Math.min(most, MOST_ARGUMENTS); arity++)
    calls.push(callOf(name, arity));
  return calls;
}

/** The ways to use a member on a receiver whose type is not known. */
function mentionsOf(member: Member, owner: Scope, fewestOfBases: number): Node[] {
  const names = namesOf(member);
  const mentions = names.map(anyUseOf);
  if (member.flags & PRIVATE) return mentions;
  if (isCallable(member)) {
    const [fewest, most] = arityOf(member);
    const hidden = Number((member.flags & EXTENSION) !== 0) + Number((member.flags & SUSPENDS) !== 0);
    for (const name of names) mentions.push(...callsOf(name, Math.min(fewest, fewestOfBases), most + hidden));
    const property = owner.source.outline.kotlin ? undefined : /^(?:get|set|(?=is))(\w+)$/.exec(member.name)?.[1];
    if (property) for (const name of propertyNames(property)) mentions.push(accessOf(name));
    return mentions;
  }
  mentions.push(accessOf(member.name));
  // One that runs with its class is reached anyway.
  if (member.kind !== "property" || runsWithClass(member)) return mentions;
  return [...mentions, ...names.flatMap((name) => callsOf(name, 0, name === member.name ? MOST_ARGUMENTS : 2))];
}

/** Kotlin lowers the leading capitals of an accessor's name: `getURLPath` is `urlPath`, and `setOpen` may be `isOpen`. */
const propertyNames = (rest: string) => [
  rest.replace(/^[A-Z](?:[A-Z]*(?![a-z]))?/, (capitals) => capitals.toLowerCase()),
  ...(rest.startsWith("is") ? [] : [`is${rest}`]),
];

/** Links what the members of a type or file wait for: a call, or their class. */
export function linkMembers({ edge }: ClassContext, owner: Scope, members: readonly Member[]): void {
  // Spring builds its application and configuration classes in tests too, but does not start them.
  const isApplication = owner.outline?.annotations?.some((name) => /(SpringBootApplication|Configuration)$/.test(name));
  for (const member of members) {
    const node = declarationNode(owner.path, member.id);
    const isStatic = (member.flags & STATIC) !== 0;
    if (runsWithClass(member)) edge(isStatic ? loaded(owner) : instance(owner), node);
    if (member.kind === "constant") edge(node, header(owner));
    else if (isStatic) edge(node, loaded(owner));
    if (member.kind === "constructor" || (isStatic && member.name === "main" && !isApplication))
      edge(reflected(owner), node);
  }
}

export function linkClass(context: ClassContext, type: Type): void {
  const { edge, names } = context;
  const { outline, source } = type;
  const lineage = names.lineage(type);
  edge(instance(type), loaded(type));
  edge(loaded(type), header(type));
  edge(reflected(type), instance(type));
  if (outline.members.some(isAccessor)) edge(instance(type), inspected(type), CALLS_ACCESSORS);
  edge(header(type), header(source.top));
  const hasConstructor = outline.members.some(({ kind }) => kind === "constructor");
  for (const base of lineage.supers) {
    if (!hasConstructor && outline.name !== "")
      for (const { id } of constructorsFor(base, 0)) edge(instance(type), declarationNode(base.path, id));
    edge(instance(type), instance(base));
    edge(loaded(type), loaded(base));
    if (outline.kind === "alias") edge(reflected(type), reflected(base));
    // Serialisers choose among the subclasses of a sealed class.
    if (base.outline.flags & SEALED) edge(reflected(base), reflected(type));
  }
  for (const path of lineage.unparsed) edge(header(type), declarationNode(path, UNPARSED));
  // A lambda, a proxy or a mock can stand for an interface.
  if (outline.kind === "interface" || outline.kind === "annotation") edge(header(type), instance(type));
  if (outline.kind === "object" || outline.kind === "companion") edge(loaded(type), instance(type));
  if (outline.kind === "companion") {
    edge(loaded(type.outer), loaded(type));
    edge(loaded(type), loaded(type.outer));
  }
  if (!type.isLocal) linkName(context, type, lineage);
  linkMembers(context, type, outline.members);
  for (const member of outline.members)
    if (member.kind !== "constructor" && member.kind !== "initializer") linkCalls(context, type, member, lineage);
  if (outline.supers.length > 1) linkInheritedImplementations(context, type, lineage);
}

/** A slice of a Spring application leaves out services and controllers, unless a library's interface brings them in. */
function scannerOf(annotations: string[], { external }: Lineage): Node {
  if (external.length > 0) return CONTAINER;
  if (annotations.includes("Service")) return WHOLE_CONTAINER;
  return annotations.some((name) => /^(Rest)?Controller$/.test(name)) ? CONTROLLERS : CONTAINER;
}

/** The ways in which reflection and containers find a class. */
function linkName({ edge, module, isTest }: ClassContext, type: Type, lineage: Lineage): void {
  const { outline, source } = type;
  edge(named(type), header(type));
  edge(named(type), reflected(type), BUILDS_OBJECTS);
  edge(classNamed(qualify(source.outline.package, type.id)), reflected(type));
  edge(classCalled(outline.name), reflected(type));
  // An inner class is built like a method is called: `outer.Inner()`.
  if (outline.flags & INNER)
    for (const mention of [anyUseOf(outline.name), ...callsOf(outline.name, 0, MOST_ARGUMENTS)])
      edge(mention, reflected(type), instance(type.outer));
  if (outline.kind === "annotation" || outline.members.some((member) => isTest(type, member))) return;
  const annotations = [outline, ...outline.members]
    .flatMap((one) => one.annotations ?? [])
    .filter(isActive)
    .map(lastName);
  // Spring Data finds repositories by their base, and their fragments by name.
  const mayBeRepository = outline.supers.length > 0 && (outline.kind === "interface" || outline.name.endsWith("Impl"));
  if (annotations.length === 0 && !mayBeRepository) return;
  edge(scannerOf(annotations, lineage), scanned(type), classpath(module));
  if (annotations.some((name) => /^(Test)?InstallIn$/.test(name))) edge(HILT, scanned(type), classpath(module));
  edge(scanned(type), header(type));
  edge(header(type), reflected(type), scanned(type));
}

function linkCalls({ edge, isTest }: ClassContext, type: Type, member: Member, lineage: Lineage): void {
  const node = declarationNode(type.path, member.id);
  const isStatic = (member.flags & STATIC) !== 0;
  const live = isStatic || member.kind === "constant" ? loaded(type) : instance(type);
  let fewestOfBases = Number.POSITIVE_INFINITY;
  if (!isStatic) edge(dispatch(type, member), node, live);
  for (const base of isStatic ? [] : lineage.types.slice(1))
    for (const inherited of new Set(namesOf(member).flatMap((name) => base.members.get(name) ?? []))) {
      if (!canOverride(member, type, inherited, base)) continue;
      edge(dispatch(base, inherited), node, live);
      fewestOfBases = Math.min(fewestOfBases, arityOf(inherited)[0]);
    }
  if (isTest(type, member)) {
    edge(testNamed(member.name), node, live);
    return;
  }
  for (const mention of mentionsOf(member, type, fewestOfBases)) edge(mention, node, live);
  if (runsWithClass(member) && !member.annotations) return;
  // These go by way of the header, so that no explanation says that the test names them.
  if (member.annotations?.some(isActive) || isCalledOnAnyObject(member))
    edge(header(type), isStatic ? node : dispatch(type, member), instance(type));
  else if (!(member.flags & PRIVATE)) linkOutsideCalls(edge, type, member, node, lineage);
}

function linkOutsideCalls(edge: Edge, type: Type, member: Member, node: Node, lineage: Lineage): void {
  if (isAccessor(member)) edge(header(type), node, inspected(type));
  const called = calledByBases(lineage);
  const mayOverride = type.source.outline.kotlin ? member.flags & OVERRIDE : !(member.flags & STATIC);
  // MapStruct's generated code picks a mapper's methods by their types.
  const isMapper =
    type.outline.annotations?.some((name) => lastName(name) === "Mapper") && member.parameters?.length === 1;
  if (isMapper) edge(header(type), node, instance(type));
  else if (called === "all" ? mayOverride : namesOf(member).some((name) => called.has(name)))
    edge(header(type), node, instance(type));
  else if (called === "all" && member.kind !== "constant") edge(instance(type), node, LIBRARY);
}

/** In `class C extends Base implements Job`, a method of `Base` may be what implements one of `Job`. */
function linkInheritedImplementations({ edge, names }: ClassContext, type: Type, lineage: Lineage): void {
  const called = calledByBases(lineage);
  const ancestors = lineage.types.slice(1);
  for (const owner of ancestors) {
    const own = names.lineage(owner);
    const unrelated = ancestors.filter((other) => other.outline.kind === "interface" && !own.types.includes(other));
    for (const member of owner.outline.members) {
      if (member.flags & (STATIC | PRIVATE) || member.kind === "constructor") continue;
      const node = declarationNode(owner.path, member.id);
      if (
        own.external.length < lineage.external.length &&
        (called === "all" || namesOf(member).some((name) => called.has(name)))
      )
        edge(instance(type), node);
      for (const other of unrelated)
        for (const declared of other.members.get(member.name) ?? [])
          if (canOverride(member, owner, declared, other)) edge(dispatch(other, declared), node, instance(type));
    }
  }
}
