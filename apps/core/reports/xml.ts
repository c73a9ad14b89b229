import { SaxesParser } from "saxes";
import { messageOf } from "../errors.ts";
import { Malformed, type Report, type ReportParser } from "./report.ts";

export type Attributes = Record<string, string | undefined>;

/** One XML format. A plain `Error` that it throws is reported with the line. */
export interface XmlReader {
  /** Returns a function to get the element's text, which is otherwise not kept. */
  open(name: string, attributes: Attributes, parents: readonly string[]): ((text: string) => void) | undefined;
  close?(name: string): void;
  end(): Report;
}

/** Runners copy a test's output into their XML with its colour codes and other control characters. */
const TOLERATED = /(disallowed character|malformed character entity)\.$/;

/** Reads XML with the reader of its root element. Entities of a DOCTYPE are never defined, so none is expanded. */
export function xmlParser(readers: ReadonlyMap<string, () => XmlReader>, maxDepth: number): ReportParser {
  const parser = new SaxesParser({ xmlns: false, position: false });
  const parents: string[] = [];
  let reader: XmlReader | undefined;
  let textDepth: number | undefined;

  parser.on("error", (error) => {
    if (!TOLERATED.test(error.message)) throw error;
  });
  parser.on("opentag", ({ name, attributes }) => {
    reader ??= readers.get(name)?.();
    if (!reader) throw new Error(`its root is <${name}>, which is not JUnit, Cobertura or JaCoCo XML`);
    if (parents.length >= maxDepth) throw new Error(`elements nest deeper than the limit of ${maxDepth}`);
    const onText = reader.open(name, attributes, parents);
    if (onText) {
      textDepth = parents.length;
      parser.on("text", onText);
      parser.on("cdata", onText);
    }
    parents.push(name);
  });
  parser.on("closetag", ({ name }) => {
    parents.pop();
    if (parents.length === textDepth) {
      textDepth = undefined;
      parser.off("text");
      parser.off("cdata");
    }
    reader?.close?.(name);
  });

  const located = <T>(step: () => T): T => {
    try {
      return step();
    } catch (error) {
      throw new Malformed(messageOf(error).replace(/\.$/, ""), parser.line);
    }
  };
  return {
    write: (text) => void located(() => parser.write(text)),
    end: () =>
      located(() => {
        if (parents.length > 0) throw new Error(`it ends inside <${parents.at(-1)}>, so it was cut short`);
        parser.close();
        if (!reader) throw new Error("it has no elements");
        return reader.end();
      }),
  };
}

/** An attribute that must be a number. */
export function numberIn(attributes: Attributes, name: string): number {
  const value = Number(attributes[name] || Number.NaN);
  if (!Number.isFinite(value)) throw new Error(`the attribute ${name} is missing or is not a number`);
  return value;
}
