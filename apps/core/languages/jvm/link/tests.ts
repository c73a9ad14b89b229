import type { LinkedFile } from "../../language.ts";
import { declarationNode, type Node, symbol } from "../../nodes.ts";
import type { Harness } from "../../test.ts";
import { ABSTRACT, INNER, lastName, type Member, PRIVATE, PUBLIC, qualify, STATIC } from "../facts.ts";
import { methodsOfBase, TEST_ANNOTATIONS } from "./libraries.ts";
import type { Names } from "./names.ts";
import { anyUseOf, dispatch, reflected, testing } from "./nodes.ts";
import { isSame, isType, type Scope, type Type } from "./scopes.ts";

/** Annotations with which a runner finds a class's tests in its own way. */
const RUNS_AS_A_WHOLE = /^(RunWith|Suite|Cucumber|AnalyzeClasses|ArchTest|Property|Example|Factory|SuiteClasses)$/;

/** Bases whose subclasses declare tests in code: those of Kotest and Spek. */
const SPEC =
  /^(io\.kotest\.|io\.kotlintest\.|org\.spekframework\.)|^(Fun|String|Should|Describe|Behavior|Word|Free|Feature|Expect|Annotation)Spec$/;

const TEST_CLASS_NAME = /^Test|(Tests?|TestCase|IT|Spec|Suite)$/;

/** How deep annotations that carry `@Test` are followed. */
const DEEPEST_ANNOTATION = 3;

/** Tells which methods and classes JUnit, kotlin.test, TestNG and Kotest run. */
export class TestFinder {
  private readonly names: Names;

  constructor(names: Names) {
    this.names = names;
  }

  isTest(type: Type, member: Member): boolean {
    if (member.kind !== "function" || member.flags & (STATIC | PRIVATE)) return false;
    if (member.annotations?.some((name) => this.marksTest(type, name, 0))) return true;
    if (member.annotations?.some((name) => /^(Before|After|DataProvider|Factory)/.test(lastName(name)))) return false;
    if (!(member.flags & PUBLIC)) return false;
    const { types, external } = this.names.lineage(type);
    if (types.some(({ outline }) => outline.annotations?.some((name) => lastName(name) === "Test"))) return true;
    // JUnit 3 goes by the name, in the subclasses of its own and of Android's test cases.
    return (
      member.name.startsWith("test") &&
      member.parameters?.length === 0 &&
      external.some((name) => /Test(Case|Base)?\d?$/.test(name))
    );
  }

  /** The test methods of a class by name, inherited ones too. */
  methodsOf(type: Type): Map<string, [Type, Member][]> {
    const methods = new Map<string, [Type, Member][]>();
    for (const owner of this.names.lineage(type).types)
      for (const member of owner.outline.members)
        if (this.isTest(owner, member))
          methods.set(member.name, [...(methods.get(member.name) ?? []), [owner, member]]);
    return methods;
  }

  /** Whether a JUnit 4 runner may run each method as cases named `method[0]`, which the plain name does not match. */
  mayNameCases(type: Type): boolean {
    const { types, external } = this.names.lineage(type);
    const hasRunner = types.some(({ outline }) => outline.annotations?.some((name) => lastName(name) === "RunWith"));
    return hasRunner || external.some((name) => methodsOfBase(name) === undefined);
  }

  /** The inner classes that a class inherits, whose `@Nested` tests run again under it. */
  innerClassesOf(type: Type): Type[] {
    const within = (outer: Type): Type[] =>
      [...outer.nested.values()]
        .filter(({ outline }) => outline.flags & INNER)
        .flatMap((inner) => [inner, ...within(inner)]);
    return this.names.lineage(type).types.slice(1).flatMap(within);
  }

  /** Whether the class may have tests that are no methods in the repository. */
  runsAsWhole(type: Type, hasMethods: boolean): boolean {
    const { types, external, unparsed } = this.names.lineage(type);
    if (external.some((name) => SPEC.test(name))) return true;
    const annotations = types.flatMap(({ outline }) =>
      [outline, ...outline.members].flatMap((one) => one.annotations ?? []),
    );
    if (annotations.some((name) => RUNS_AS_A_WHOLE.test(lastName(name)) && !(hasMethods && name.endsWith("RunWith"))))
      return true;
    if (this.innerClassesOf(type).some((inner) => this.methodsOf(inner).size > 0)) return true;
    if (!TEST_CLASS_NAME.test(type.outline.name)) return false;
    const mayInherit =
      !hasMethods &&
      !type.outline.name.startsWith("Test") &&
      external.some((name) => !/^(java\.|junit\.framework\.TestCase)/.test(name));
    return unparsed.length > 0 || mayInherit || type.members.has("suite");
  }

  private marksTest(scope: Scope, annotation: string, depth: number): boolean {
    const name = scope.source.imports.get(annotation)?.[0] ?? annotation;
    if (TEST_ANNOTATIONS.has(lastName(name))) return true;
    if (depth === DEEPEST_ANNOTATION || name === "Override") return false;
    const { types } = this.names.type(scope, annotation);
    if (types.length === 0)
      return /[a-z]Test$/.test(name) && !/(Before|After|Small|Medium|Large|Flaky|For)\w*Test$/.test(name);
    return types.some((type) =>
      [...(type.outline.annotations ?? []), ...type.outline.supers].some((meta) =>
        this.marksTest(type, meta, depth + 1),
      ),
    );
  }
}

export interface TestContext {
  file: LinkedFile;
  packageName: string;
  module: string;
  /** Undefined where no task runs the file's tests. */
  harness(): Harness | undefined;
}

export function addTest(
  context: TestContext,
  classId: string,
  method: string | undefined,
  node: Node,
  hasCases = false,
): void {
  const { file, packageName } = context;
  const harness = context.harness();
  if (!harness) return;
  const suite = qualify(packageName, classId);
  const selector =
    qualify(packageName, classId.replaceAll(".", "$")) +
    (method === undefined ? "" : `#${method}${hasCases ? "[*]" : ""}`);
  file.test(
    { name: method === undefined ? suite : `${suite}.${method}`, file: file.path, suite, selector, harness },
    node,
  );
  file.edge(node, testing(context.module));
}

export function linkTests(context: TestContext, finder: TestFinder, type: Type): void {
  const { edge } = context.file;
  const { kind, flags, members } = type.outline;
  if ((kind !== "class" && kind !== "object") || flags & ABSTRACT) return;
  const methods = finder.methodsOf(type);
  const hasCases = methods.size > 0 && finder.mayNameCases(type);
  const start = (name: string | undefined, own?: Member) => {
    const node = own ? declarationNode(type.path, own.id) : symbol("jvm-test", `${type.path} ${type.id} ${name ?? ""}`);
    addTest(context, type.id, name, node, hasCases);
    for (let level: Scope = type; isType(level); level = level.outer) {
      edge(node, reflected(level));
      if (!(level.outline.flags & INNER)) break;
    }
    return node;
  };
  if (finder.runsAsWhole(type, methods.size > 0)) {
    const node = start(undefined);
    for (const member of members) edge(node, declarationNode(type.path, member.id));
    for (const [owner, member] of [...methods.values()].flat()) edge(node, dispatch(owner, member));
    for (const inner of finder.innerClassesOf(type)) {
      edge(node, reflected(inner));
      for (const [owner, member] of [...finder.methodsOf(inner).values()].flat()) edge(node, dispatch(owner, member));
    }
    return;
  }
  for (const [name, overloads] of methods) {
    const own = overloads.find(([owner]) => isSame(owner, type))?.[1];
    const node = start(name, own);
    for (const [owner, member] of overloads) {
      if (member !== own) edge(node, dispatch(owner, member));
      // With no value, the source is the static method of the same name.
      if (member.annotations?.some((annotation) => /(Method|Field)Source$/.test(annotation)))
        edge(node, anyUseOf(name));
    }
  }
}
