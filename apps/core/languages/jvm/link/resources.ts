import { nameOf } from "../../../paths.ts";
import { fileNode } from "../../nodes.ts";
import { sourceSetOf } from "../modules/layout.ts";
import { ANDROID, anyUseOf, classesLike, classNamed, classpath, LIBRARY, reflected } from "./nodes.ts";
import type { File, Workspace } from "./source.ts";

/** A file in `META-INF/services` is named for a service, and lists the classes that provide it. */
export function linkServices({ names, builds }: Workspace, file: File): void {
  const node = file.declare({ name: "<providers>", kind: "config", hash: file.body.hash });
  const { types } = names.qualified(nameOf(file.path).replaceAll("$", "."));
  // `ServiceLoader.load` takes the service's class. Nothing tells when a library loads one of its own services.
  for (const service of types) file.edge(reflected(service), node);
  if (types.length === 0) file.edge(classpath(builds.moduleOf(file.path)), node);
  for (const name of file.body.classNames ?? []) file.edge(node, classNamed(name));
}

/** Settings, templates, Android's XML and `module-info.java`. Nothing is declared, so a change to one counts as that of a resource. */
export function linkClassList({ builds }: Workspace, file: File): void {
  const content = sourceSetOf(file.path)?.content;
  const onClasspath = classpath(builds.moduleOf(file.path));
  for (const name of file.body.methodNames ?? [])
    file.edge(content === "res" ? ANDROID : LIBRARY, anyUseOf(name), onClasspath);
  for (const name of file.body.classNames ?? []) {
    const node = name.startsWith(".") ? classesLike("", name) : classNamed(name);
    if (content === "res" || content === "AndroidManifest.xml") file.edge(ANDROID, node, onClasspath);
    else if (name.startsWith(".")) continue;
    else if (content === "resources" && !/\/(logback|log4j|junit-platform|kotest|robolectric)[^/]*$/.test(file.path)) {
      file.edge(LIBRARY, node, onClasspath);
      file.edge(fileNode(file.path), node);
    } else file.edge(onClasspath, node);
  }
}
