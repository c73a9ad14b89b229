import { capitalize, EXTENSION, type Member, SUSPENDS, VARIADIC } from "../facts.ts";
import type { Found, FoundMember, Names } from "./names.ts";
import { isSame, isType, type Scope, type Type } from "./scopes.ts";

// Which of the members with a name a step of a reference can mean.

/** `arity` is undefined for a variable, and `ANY` for a reference to a function. */
export interface Step {
  name: string;
  arity: number | undefined;
}

export const ANY = -1;

export function parseStep(text: string): Step {
  const slash = text.lastIndexOf("/");
  if (slash < 0) return { name: text, arity: undefined };
  return { name: text.slice(0, slash), arity: text.endsWith("*") ? ANY : Number(text.slice(slash + 1)) };
}

/** The fewest and the most arguments that a call of the member can have. */
export function arityOf({ parameters = [], optional = 0, flags }: Member): [number, number] {
  const most = parameters.length;
  return flags & VARIADIC ? [Math.max(most - optional - 1, 0), Number.POSITIVE_INFINITY] : [most - optional, most];
}

export const isCallable = ({ kind }: Member): boolean => kind === "function" || kind === "constructor";

export function accepts(member: Member, owner: Scope, arity: number | undefined, fromKotlin: boolean): boolean {
  if (arity === ANY || member.kind === "property") return true;
  if (!isCallable(member)) return arity === undefined || fromKotlin;
  if (arity === undefined) return false;
  // Java passes a receiver and a continuation as arguments.
  if (!fromKotlin && owner.source.outline.kotlin && member.flags & (EXTENSION | SUSPENDS)) return true;
  const [fewest, most] = arityOf(member);
  return arity >= fewest && arity <= most;
}

export function constructorsFor(type: Type, arity: number | undefined): Member[] {
  const declared = type.outline.members.filter(({ kind }) => kind === "constructor");
  const fitting = declared.filter((member) => accepts(member, type, arity, true));
  return fitting.length > 0 ? fitting : declared;
}

/** Whether `one` is sure to override `other`. */
export function overrides(names: Names, one: FoundMember, other: FoundMember): boolean {
  if (!isType(one.owner) || isSame(one.owner, other.owner) || !isSame(one.holder, other.holder)) return false;
  const shape = ({ member }: FoundMember) => `${member.kind} ${member.name} ${member.parameters}`;
  return shape(one) === shape(other) && names.lineage(one.owner).types.some((type) => isSame(type, other.owner));
}

/** The Java getter and setter that Kotlin uses for a property's name. */
export function accessorsFor({ name, arity }: Step, find: (name: string) => Found): FoundMember[] {
  if (arity !== undefined && arity !== ANY) return [];
  const accessors = /^is[^a-z]/.test(name)
    ? [name, `set${name.slice(2)}`]
    : [`get${capitalize(name)}`, `set${capitalize(name)}`];
  return accessors
    .flatMap((accessor) => find(accessor).members)
    .filter(({ member, owner }) => member.kind === "function" && !owner.source.outline.kotlin)
    .map((found) => ({ ...found, member: { ...found.member, kind: "property" } }));
}
