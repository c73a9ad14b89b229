import { SaxesParser } from "saxes";
import { Hasher, hashText } from "../../hash.ts";
import type { Facts } from "../../language.ts";
import { type Body, keys, type MavenOutline, type Outline } from "../facts.ts";

export function readPom(text: string): Facts<Outline, Body> {
  const maven: MavenOutline = { modules: [], dependencies: [], testDependencies: [] };
  const provides: string[] = [];
  const hasher = new Hasher();
  const open: string[] = [];
  let content = "";
  let dependency = { artifact: "", scope: "" };
  let isMalformed = false;
  const parser = new SaxesParser();
  parser.on("error", () => {
    isMalformed = true;
  });
  parser.on("opentag", ({ name, attributes }) => {
    open.push(name);
    content = "";
    hasher.text(name).text(JSON.stringify(attributes));
  });
  for (const event of ["text", "cdata"] as const)
    parser.on(event, (part) => {
      content += part;
    });
  parser.on("closetag", () => {
    const place = open.slice(-4).join("/");
    const value = content.trim();
    hasher.text(value);
    if (place === "project/artifactId") provides.push(keys.artifact(value));
    else if (place === "project/parent/artifactId") maven.dependencies.push(value);
    else if (place === "project/modules/module") maven.modules.push(value);
    else if (place.endsWith("/dependency/artifactId")) dependency.artifact = value;
    else if (place.endsWith("/dependency/scope")) dependency.scope = value;
    else if (place.endsWith("/dependency")) {
      const isUsed = !open.includes("dependencyManagement") || dependency.scope === "import";
      if (isUsed) (dependency.scope === "test" ? maven.testDependencies : maven.dependencies).push(dependency.artifact);
      dependency = { artifact: "", scope: "" };
    }
    open.pop();
    content = "";
  });
  parser.write(text).close();
  return { outline: { maven }, body: { hash: isMalformed ? hashText(text) : hasher.value }, provides };
}
