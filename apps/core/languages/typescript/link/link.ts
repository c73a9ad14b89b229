import type { Link, Project } from "../../language.ts";
import type { Body, Outline } from "../facts.ts";
import { linkCode } from "./code.ts";
import { createScope } from "./scope.ts";
import { linkSettings } from "./settings.ts";

export function createLinker(project: Project<Outline>): Link<Outline, Body> {
  const scope = createScope(project);
  return (file) => {
    if (file.body.code) linkCode(scope, file, file.body.code);
    linkSettings(scope, file);
  };
}
