import { type LineHits, linesOf, markLine } from "./report.ts";
import { numberIn, type XmlReader } from "./xml.ts";

export function coberturaReader(): XmlReader {
  const files = new Map<string, LineHits>();
  const roots: string[] = [];
  let lines: LineHits | undefined;
  return {
    open(name, attributes, parents) {
      // Clover's root is also <coverage>.
      if (name === "project" && parents.length === 1) throw new Error("it is Clover XML. Write Cobertura or lcov");
      if (name === "source") return (text) => void (text.trim() && roots.push(text.trim()));
      if (name === "class") lines = linesOf(files, attributes.filename ?? "");
      // The lines under <methods> repeat the class's own.
      else if (name === "line" && lines && parents.at(-2) === "class") {
        markLine(lines, numberIn(attributes, "number"), numberIn(attributes, "hits") > 0);
      }
    },
    end: () => ({ format: "cobertura", files, roots }),
  };
}
