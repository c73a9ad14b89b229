import type { LanguageEntry } from "../language.ts";
import { isGradleScript, SETTINGS_SCRIPTS, sourceSetOf } from "./modules/layout.ts";

const SETTINGS = /(^|\/)(gradle\.properties|gradle-wrapper\.properties|[\w-]*gradle\.lockfile|\.mvn\/.*)$/;

/** Resources that may name classes and methods. */
const CLASS_LIST =
  /\/META-INF\/(spring\/|spring\.factories$)|\/templates\/.+\.(html|ftlh?|vm|peb)$|\.(xml|properties|ya?ml|conf)$/;

function dialectOf(path: string): string | undefined {
  const content = path.includes("src/") ? sourceSetOf(path)?.content : undefined;
  if (content === "resources" || content === "AndroidManifest.xml") {
    if (path.includes("/META-INF/services/")) return "services";
    if (path.includes("/META-INF/native-image/")) return undefined;
    return CLASS_LIST.test(path) ? "class list" : undefined;
  }
  if (content === "res")
    return /\/res\/(layout|navigation|xml|menu)[^/]*\/[^/]+\.xml$/.test(path) ? "class list" : undefined;
  if (content === "assets") return undefined;
  if (SETTINGS.test(path)) return "settings";
  if (content === "groovy" && path.endsWith(".groovy")) return "groovy";
  if (path.endsWith("/package-info.java")) return "package info";
  if (path.endsWith(".kt")) return "kotlin";
  if (path.endsWith(".java")) return /(^|\/)module-info\.java$/.test(path) ? "class list" : "java";
  if (isGradleScript(path)) return "gradle";
  if (path.endsWith(".versions.toml")) return "version catalog";
  return path === "pom.xml" || path.endsWith("/pom.xml") ? "maven" : undefined;
}

export const jvm: LanguageEntry = {
  name: "jvm",
  dialectOf,
  sourceDialects: ["java", "kotlin", "groovy"],
  manifests: ["pom.xml", "build.gradle", "build.gradle.kts", ...SETTINGS_SCRIPTS],
  load: async () => (await import("./language.ts")).language,
};
