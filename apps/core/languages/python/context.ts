import { declarationNode, type Node } from "../nodes.ts";
import type { PythonFile, PythonProject } from "./facts.ts";
import type { Modules } from "./modules.ts";
import type { Names } from "./names.ts";
import type { Settings } from "./settings.ts";

/** What linking one file works with. */
export interface Context {
  project: PythonProject;
  settings: Settings;
  modules: Modules;
  names: Names;
  file: PythonFile;
  path: string;
  /** What using a name from outside the repository reaches. */
  effectsOf(qualifiedName: string): readonly Node[];
  edge(from: Node, to: Node, when?: Node): void;
}

export const nodeOf = ({ file, name }: { file: string; name: string }): Node => declarationNode(file, name);
