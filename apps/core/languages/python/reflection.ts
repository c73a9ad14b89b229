import { type SyntaxNode, textOf } from "../syntax-tree.ts";
import type { PathUse, Trait, Use } from "./facts.ts";
import type { Place } from "./scope.ts";
import { builtText, IDENTIFIER, isString } from "./strings.ts";

interface Reader {
  text: string;
  dotted(node: SyntaxNode | undefined): string | undefined;
  add(place: Place, use: Use, value: string): void;
  trait(place: Place, trait: Trait): void;
  usePath(place: Place, use: PathUse, dotted: string): void;
}

/** Notes what a call reaches without naming it. */
export function readReflection(reader: Reader, name: string, parameters: SyntaxNode[], place: Place): void {
  const [first, second] = parameters;
  switch (name) {
    case "getattr":
    case "setattr": {
      const built = builtText(reader.text, second);
      if (!built.includes("*")) return;
      const pattern = built.replace(/\*.*\*/, "*");
      const object = reader.dotted(first);
      if (pattern !== "*") reader.add(place, "mentions", pattern);
      else if (name === "getattr" && (object === "self" || object === "cls")) reader.trait(place, "opensSelf");
      else {
        reader.trait(place, "dynamic");
        if (name === "getattr" && object && place.scope.pathsOf(object).length > 0)
          reader.usePath(place, "opens", object);
      }
      return;
    }
    case "dir":
    case "vars":
    case "inspect.getmembers": {
      if (name !== "dir") reader.trait(place, "dynamic");
      const object = reader.dotted(first);
      if (object === "self" || object === "cls") reader.trait(place, "opensSelf");
      else if (object && (name !== "vars" || place.scope.pathsOf(object).length > 0))
        reader.usePath(place, "opens", object);
      else if (first && name !== "vars") reader.trait(place, "opensAnything");
      return;
    }
    case "globals":
      reader.trait(place, "opensModule");
      return;
    case "eval":
    case "exec":
      reader.trait(place, "dynamic");
      if (!second) reader.trait(place, "evaluates");
      return;
    case "operator.attrgetter":
    case "operator.methodcaller":
      if (!isString(first)) reader.trait(place, "dynamic");
      for (const path of parameters)
        for (const part of builtText(reader.text, path).match(IDENTIFIER) ?? []) reader.add(place, "mentions", part);
      return;
    case "__import__":
    case "pytest.importorskip":
    case "importlib.import_module": {
      const isOwn = /__(name|package)__/.test(textOf(reader.text, first));
      const built = builtText(reader.text, first);
      const anchor =
        name === "importlib.import_module" && second ? builtText(reader.text, second).replace(/.*\*.*/, "") : undefined;
      const isRelative = anchor !== undefined && /^[.*]/.test(built);
      reader.add(place, "computedImports", isOwn ? ".*" : isRelative ? anchor + built.replace(/^\*/, ".*") : built);
      return;
    }
    case "pkgutil.iter_modules":
    case "pkgutil.walk_packages": {
      const path = reader.dotted(first)?.match(/^(.+)\.__path__$/)?.[1];
      const module = path ? place.scope.qualify(path) : ".";
      reader.add(place, "computedImports", module.startsWith(".") ? ".*" : `${module}.*`);
    }
  }
}
