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
import type { Body, Definition, Outline, SourceBody } from "./facts.ts";
import { Uses } from "./uses.ts";

/** What `go test` runs. An example runs only if it states its output. */
const TEST_NAME = /^(Test(?!Main$)|Fuzz|Example)(?!\p{Ll})/u;
const EXAMPLE_OUTPUT = /(\/\/|\/\*)\s*(unordered )?output:/i;
const DIRECTIVE = /^\/\/(go:(?!generate)|export |line | *\+build )/;

const descendants = (node: SyntaxNode | undefined, type: string): SyntaxNode[] =>
  node?.type === type ? [node] : (node?.children.flatMap((part) => descendants(part, type)) ?? []);

class SourceReader {
  private readonly lineAt: (offset: number) => number;
  private readonly taken = new Map<string, number>();
  readonly definitions: Definition[] = [];
  readonly tests = new Set<string>();

  constructor(private readonly text: string) {
    this.lineAt = lineFinder(text);
  }

  define(wanted: string, kind: Definition["kind"], node: SyntaxNode, hasher: Hasher, uses: Uses): Definition {
    const ordinal = (this.taken.get(wanted) ?? 0) + 1;
    this.taken.set(wanted, ordinal);
    const definition: Definition = {
      name: ordinal > 1 ? `${wanted}#${ordinal}` : wanted,
      kind,
      hash: hasher.value,
      lines: kind === "load" ? undefined : [this.lineAt(node.start), this.lineAt(node.end - 1)],
      refs: [...uses.refs],
      keys: [...uses.keys],
      mentions: [...uses.mentions],
      required: [...uses.required],
      strings: [...uses.strings],
    };
    this.definitions.push(definition);
    return definition;
  }

  function(node: SyntaxNode, directives: string[]): void {
    const { text } = this;
    const name = textOf(text, child(node, "name"));
    const body = child(node, "body");
    const uses = new Uses(text);
    const [receiver, ...typeParameters] = descendants(child(node, "receiver"), "type_identifier");
    uses.bind(typeParameters);
    uses.signature(node);
    uses.read(body);
    const signature = hashSyntax(new Hasher().text(directives.join()), text, node, (part) => part === body);
    const qualified = receiver ? `${textOf(text, receiver)}.${name}` : name;
    const definition = this.define(qualified, receiver ? "method" : "function", node, signature, uses);
    const output = name.startsWith("Example") ? textOf(text, body).search(EXAMPLE_OUTPUT) : undefined;
    const expected = output === undefined || output < 0 ? "" : textOf(text, body).slice(output);
    definition.bodyHash = hashSyntax(new Hasher().text(expected), text, body).value;
    if (directives.some((directive) => /^\/\/(export|go:linkname|go:wasmexport)/.test(directive)))
      definition.isExported = true;
    if (!receiver && TEST_NAME.test(name) && output !== -1) this.tests.add(name);
  }

  /** Reads a `type`, `var` or `const` declaration, which may be a group. */
  group(node: SyntaxNode, outerDirectives: string[]): void {
    const { text } = this;
    let directives = outerDirectives;
    let repeated: SyntaxNode | undefined;
    let iota = 0;
    for (const spec of (childOfType(node, "var_spec_list") ?? node).children) {
      if (spec.type === "comment" && DIRECTIVE.test(textOf(text, spec)))
        directives = [...directives, textOf(text, spec)];
      const names = childrenAt(spec, "name").filter(({ type }) => type !== ",");
      if (names.length === 0) continue;
      // A constant with no value repeats the last one, with the next `iota`.
      if (spec.type !== "const_spec" || child(spec, "value")) repeated = spec;
      const uses = new Uses(text);
      uses.read(repeated);
      const hasher = hashSyntax(new Hasher().text(directives.join()), text, spec);
      if (repeated !== spec) hashSyntax(hasher, text, repeated, ({ field }) => field === "name");
      if (uses.refs.has("iota")) hasher.code(iota);
      iota++;
      const kind = spec.type === "var_spec" ? "variable" : spec.type === "const_spec" ? "constant" : "type";
      const embeds = directives.flatMap(
        (directive) => directive.match(/^\/\/go:embed (.*)/)?.[1]?.match(/"[^"]*"|`[^`]*`|\S+/g) ?? [],
      );
      for (const name of names) {
        const definition = this.define(textOf(text, name), kind, spec, hasher, uses);
        if (kind === "variable" && uses.calls.size > 0) definition.calls = [...uses.calls];
        if (embeds.length > 0) definition.embeds = embeds.map((pattern) => pattern.replace(/^["`]?(all:)?|["`]$/g, ""));
      }
      directives = [];
    }
  }
}

export function extractSource(text: string, { root, hasError }: SyntaxTree): Facts<Outline, Body> {
  const reader = new SourceReader(text);
  const load = new Hasher();
  const imports: SourceBody["imports"] = [];
  let packageName = "";
  let broken = hasError;
  let comments: string[] = [];
  for (const node of root.children) {
    if (node.type === "comment") {
      comments.push(textOf(text, node));
      continue;
    }
    const directives = comments.filter((comment) => DIRECTIVE.test(comment));
    if (node.type === "package_clause") {
      packageName = textOf(text, childOfType(node, "package_identifier"));
      load.text(packageName).text(directives.join());
    } else if (node.type === "import_declaration") {
      for (const spec of descendants(node, "import_spec")) {
        const path = textOf(text, child(spec, "path")).slice(1, -1);
        const name = textOf(text, child(spec, "name"));
        imports.push(name ? [path, name] : [path]);
        // The comment above this import is C code.
        if (path === "C") load.text(comments.join() + textOf(text, node));
      }
    } else if (node.type === "function_declaration" || node.type === "method_declaration")
      reader.function(node, directives);
    else if (/^(type|var|const)_declaration$/.test(node.type)) reader.group(node, directives);
    // The parser takes statements at the top level, which Go does not.
    else if (node.children.length > 0) broken = true;
    comments = [];
  }
  const uses = new Uses(text);
  if (broken || packageName === "") {
    broken = true;
    load.text(text);
    for (const [, name = "", selected] of text.matchAll(/([\p{L}_][\p{L}\p{N}_]*)(?=\.(\w+)|)/gu)) {
      uses.refs.add(selected ? `${name}.${selected}` : name);
      uses.mentions.add(name);
    }
    for (const [, name = ""] of text.matchAll(/^func (\w+)/gm)) if (TEST_NAME.test(name)) reader.tests.add(name);
  }
  const names = reader.definitions.flatMap(
    ({ name, kind }): NonNullable<Outline["names"]> =>
      kind === "method" || /^(_|init)$|#/.test(name) ? [] : [[name, kind]],
  );
  const others = [...reader.definitions];
  const constraint = text.match(/^\/\/go:build (.*)/m)?.[1] ?? "";
  const definitions = [reader.define("", "load", root, load, uses), ...others];
  return {
    outline: { package: packageName, names },
    body: { source: { definitions, imports, tests: [...reader.tests], constraint, broken } },
  };
}
