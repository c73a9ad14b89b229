import { joinPath } from "../paths.ts";
import { type LineHits, linesOf, markLine } from "./report.ts";
import { numberIn, type XmlReader } from "./xml.ts";

const CHILDREN_OF_REPORT = new Set(["sessioninfo", "group", "package", "counter"]);

export function jacocoReader(): XmlReader {
  const files = new Map<string, LineHits>();
  let folder = "";
  let lines: LineHits | undefined;
  return {
    open(name, attributes, parents) {
      if (parents.length === 1 && !CHILDREN_OF_REPORT.has(name)) throw new Error(`JaCoCo XML has no <${name}>`);
      if (name === "package") folder = attributes.name ?? "";
      else if (name === "sourcefile") lines = linesOf(files, joinPath(folder, attributes.name ?? ""));
      else if (name === "line" && lines) markLine(lines, numberIn(attributes, "nr"), Number(attributes.ci) > 0);
      return undefined;
    },
    end: () => ({ format: "jacoco", files, roots: [] }),
  };
}
