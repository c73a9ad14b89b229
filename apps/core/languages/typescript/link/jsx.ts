import { folderOf, joinPath } from "../../../paths.ts";
import type { Node } from "../../nodes.ts";
import type { Code } from "../facts.ts";
import { textsAt } from "../value.ts";
import { nodesOf } from "./references.ts";
import type { Scope } from "./scope.ts";
import { isRelative } from "./specifiers.ts";

const RUNTIMES = ["jsx-runtime", "jsx-dev-runtime"];
/** React's and Preact's, which a compiler's preset may choose with no setting that shows it. */
const USUAL_FACTORIES = ["React.createElement", "React.Fragment", "h", "Fragment"];

/** What a file's JSX may be compiled to call: the automatic runtime of any import source, or a classic factory. */
export function jsxRuntime(scope: Scope, path: string, code: Code): Node[] {
  const folder = folderOf(path);
  const suites = scope.suites.around(folder);
  const pragma = (tag: string) => code.pragmas.filter(([name]) => name === tag).map(([, value]) => value);
  const option = (name: string) => textsAt(scope.tsconfigs.option(folder, name));

  const own = pragma("jsxImportSource");
  const sources =
    own.length > 0 ? own : [...option("jsxImportSource"), "react", ...suites.flatMap((suite) => suite.jsxSources)];
  // A bundler tries a relative import source from the file, and then from the project's root.
  const bases = [...new Set([folder, ...suites.map((suite) => suite.root)])];
  const reached = [...new Set(sources)].flatMap((source) => {
    const runtimes = RUNTIMES.map((runtime) => `${source}/${runtime}`);
    if (isRelative(source))
      return bases
        .flatMap((base) => runtimes.flatMap((runtime) => scope.files.at(joinPath(base, runtime))))
        .flatMap(scope.wholeNodes);
    const loaded = runtimes.map((runtime) => scope.load(path, runtime));
    const found = loaded.filter(({ files }) => files.length > 0);
    return (found.length > 0 ? found : loaded).flatMap(scope.useNodes);
  });

  const configured = [
    ...option("jsxFactory"),
    ...option("jsxFragmentFactory"),
    ...suites.flatMap((suite) => suite.jsxFactories),
  ];
  const bindings = new Map(code.bindings);
  for (const factory of [...pragma("jsx"), ...pragma("jsxFrag"), ...configured, ...USUAL_FACTORIES]) {
    const [name = "", ...members] = factory.split(".");
    const reference = bindings.get(name);
    if (reference) reached.push(...scope.targetsOf(path, [reference, ...members].join(" ")).flatMap(nodesOf));
  }
  return reached;
}
