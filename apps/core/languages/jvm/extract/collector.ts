import { Hasher } from "../../hash.ts";
import type { Facts } from "../../language.ts";
import { lineFinder } from "../../lines.ts";
import { mayBePath } from "../../named-files.ts";
import {
  ANY_CONTROLLER,
  ANY_RESOURCE,
  type Body,
  CLASS,
  type Code,
  keys,
  lastName,
  type Member,
  namesOf,
  type Outline,
  QUOTED,
  qualify,
  runsWithClass,
  type SourceOutline,
  STATIC,
  THEN,
  TYPE,
  type TypeOutline,
  UNKNOWN,
} from "../facts.ts";

/** Where a declaration lies, and its hashes. */
export interface Extent {
  start: number;
  end: number;
  hash: number;
  bodyHash?: number;
}

interface OpenCode {
  id: string;
  references: Set<string>;
  strings: Set<string>;
  nested: string[];
}

interface Local {
  name: string;
  /** The reference that gives its type. Undefined where the name may as well mean something else. */
  value: string | undefined;
  owner: TypeOutline | undefined;
}

/** Each use of a variable repeats its chain, so long ones are dropped. */
const LONGEST_VALUE = 160;

/** Their strings are for people. */
const PROSE_ANNOTATION = /^(DisplayName|Suppress\w*|Deprecated|Disabled|Ignore|Tag|Preview|JvmName)$/;

const RESOURCE_READER = /^(getResource|getResourceAsStream|getSystemResource(AsStream)?|ClassPathResource)$/;

/** A plain string, a variable that callers fill with one, or a string that starts with a folder. */
const NAMES_A_RESOURCE = /^("[^"$]*"$|\w+$|"[^"$]*\w\/)/;

const openCode = (id: string): OpenCode => ({ id, references: new Set(), strings: new Set(), nested: [] });

/** Gathers one source file's facts while a parser walks it. */
export class Collector {
  readonly outline: SourceOutline;
  readonly header = new Hasher();
  private readonly text: string;
  private readonly provides = new Set<string>();
  private readonly localTypes: TypeOutline[] = [];
  private readonly code: Code[] = [];
  private readonly ids = new Set([""]);
  private readonly lineAt: (offset: number) => number;
  private readonly locals: Local[] = [];
  private readonly localTypeNames: string[] = [];
  private open = openCode("");
  private owner: TypeOutline | undefined;
  private inMember = false;
  private annotation: string | undefined;

  constructor(text: string, kotlin: boolean) {
    this.outline = { kotlin, package: "", imports: [], starImports: [], types: [], members: [] };
    this.text = text;
    this.lineAt = lineFinder(text);
  }

  facade(name: string): void {
    this.provides.add(keys.facade(qualify(this.outline.package, name)));
  }

  /** `walk` adds the header's references and the members. An anonymous class has no name. */
  type(shape: Pick<TypeOutline, "name" | "kind" | "flags">, walk: (type: TypeOutline) => Extent): void {
    const id = this.claim(qualify(this.open.id, shape.name || "<anonymous>"));
    const type: TypeOutline = { id, ...shape, outer: this.owner?.id, supers: [], members: [] };
    if (this.inMember) {
      this.localTypes.push(type);
      this.open.nested.push(id);
      this.hideType(shape.name);
      this.maybeLocal(shape.name);
    } else {
      this.outline.types.push(type);
      if (!this.owner) this.provides.add(qualify(this.outline.package, shape.name));
    }
    const { owner } = this;
    this.owner = type;
    this.record(id, () => walk(type));
    this.owner = owner;
  }

  /** `walk` completes the member, and adds its references. */
  member(shape: Omit<Member, "id">, walk: (member: Member) => Extent): void {
    const plain = qualify(this.owner?.id ?? "", shape.name);
    const id = this.claim(this.ids.has(plain) && shape.parameters ? `${plain}(${shape.parameters.join(", ")})` : plain);
    const member: Member = { id, ...shape };
    const siblings = (this.owner ?? this.outline).members;
    const { inMember } = this;
    this.inMember = true;
    this.record(id, () => {
      const extent = walk(member);
      if (!runsWithClass(member)) return extent;
      // Initialisers run in order, and reflection lists fields in order.
      const before = siblings.findLast((other) => runsWithClass(other) && !((other.flags ^ member.flags) & STATIC));
      return { ...extent, hash: new Hasher().hash(extent.hash).text(before?.id ?? "").value };
    });
    this.inMember = inMember;
    siblings.push(member);
    if (!this.owner) for (const name of namesOf(member)) this.provides.add(qualify(this.outline.package, name));
  }

  localFunction(name: string, walk: () => Extent): void {
    const id = this.claim(qualify(this.open.id, name));
    this.open.nested.push(id);
    this.maybeLocal(name);
    this.record(id, walk);
  }

  refer(reference: string): void {
    if (reference !== UNKNOWN) this.open.references.add(reference);
  }

  /** The reference to a type by its name, unless a type parameter or a local class hides it. */
  typeReference(name: string): string {
    return this.hidesType(name) ? UNKNOWN : TYPE + name;
  }

  hidesType(name: string): boolean {
    const dot = name.indexOf(".");
    return this.localTypeNames.includes(dot < 0 ? name : name.slice(0, dot));
  }

  hideType(name: string): void {
    this.localTypeNames.push(name);
  }

  string(text: string): void {
    if (this.annotation !== undefined) {
      if (PROSE_ANNOTATION.test(this.annotation)) return;
      // A method's name, as in `Class#method`, or a call in an expression language.
      for (const [name] of text.matchAll(/(?<=^|#)[\w$ ]+(?=$|\()|(?<![\w$])[\w$]+(?=\()/g))
        this.refer(QUOTED + THEN + name);
    }
    if (mayBePath(text) && !/^\W+$|\s.*\s/.test(text)) this.open.strings.add(text);
  }

  /** Notes a call that reads a resource whose name no string gives. */
  call(name: string, argument: { start: number; end: number } | undefined): void {
    if (!argument || !RESOURCE_READER.test(name)) return;
    if (!NAMES_A_RESOURCE.test(this.text.slice(argument.start, argument.end))) this.refer(ANY_RESOURCE);
  }

  inAnnotation(name: string, walk: () => void): void {
    const { annotation } = this;
    this.refer(this.typeReference(name));
    this.annotation = lastName(name);
    const known = this.open.references.size;
    walk();
    const namesClass = () => [...this.open.references].slice(known).some((reference) => reference.includes(CLASS));
    if (/^(WebMvc|WebFlux|GraphQl)Test$/.test(this.annotation) && !namesClass()) this.refer(ANY_CONTROLLER);
    this.annotation = annotation;
  }

  /** The variables and type names that `walk` declares end with it. */
  block<Result>(walk: () => Result): Result {
    const [locals, types] = [this.locals.length, this.localTypeNames.length];
    const result = walk();
    this.locals.length = locals;
    this.localTypeNames.length = types;
    return result;
  }

  local(name: string, value = UNKNOWN): void {
    this.locals.push({ name, value: value.length > LONGEST_VALUE ? UNKNOWN : value, owner: this.owner });
  }

  /** A local name whose scope is not followed exactly, so that it hides nothing and has no type. */
  maybeLocal(name: string): void {
    this.locals.push({ name, value: undefined, owner: this.owner });
  }

  /** The value of a name. `reference` is what the name means if it is no local. */
  valueOf(name: string, reference: string, isCall = false): string {
    const local = this.locals.findLast((candidate) => candidate.name === name);
    if (!local) return reference;
    // Seen from a local class, the name may be an inherited member instead.
    if (local.value !== undefined && local.owner === this.owner && !isCall) return local.value;
    this.refer(reference);
    return UNKNOWN;
  }

  facts(): Facts<Outline, Body> {
    const { localTypes, code, outline } = this;
    const headerHash = this.header.text(outline.package).value;
    const hash = code.reduce((all, one) => all.hash(one.hash).hash(one.bodyHash ?? 0), new Hasher());
    hash.text(JSON.stringify([headerHash, outline.imports, outline.starImports]));
    return {
      outline: { source: outline },
      body: { hash: hash.value, source: { headerHash, localTypes, code } },
      provides:
        code.length === 0 && outline.package === "" ? [keys.empty] : [keys.package(outline.package), ...this.provides],
    };
  }

  private claim(wanted: string): string {
    let id = wanted;
    for (let ordinal = 2; this.ids.has(id); ordinal++) id = `${wanted} ${ordinal}`;
    this.ids.add(id);
    return id;
  }

  private record(id: string, walk: () => Extent): void {
    const { open } = this;
    this.open = openCode(id);
    const { start, end, hash, bodyHash } = this.block(walk);
    const { references, strings, nested } = this.open;
    this.code.push({
      id,
      scope: this.owner?.id,
      hash,
      bodyHash,
      lines: [this.lineAt(start), this.lineAt(end - 1)],
      references: [...references],
      strings: strings.size > 0 ? [...strings] : undefined,
      nested: nested.length > 0 ? nested : undefined,
    });
    this.open = open;
  }
}
