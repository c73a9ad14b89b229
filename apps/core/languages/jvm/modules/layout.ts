/** Where a file lies in the layout that Gradle and Maven share: `MODULE/src/NAME/kotlin/…`. */
export interface SourceSet {
  module: string;
  name: string;
  /** `java`, `kotlin`, `resources` and so on. */
  content: string;
}

const LAYOUT = /^(?:(.*?)\/)??src\/([^/]+)\/(java|kotlin|groovy|resources|res|assets|AndroidManifest\.xml)(?:\/|$)/;

export function sourceSetOf(path: string): SourceSet | undefined {
  const match = LAYOUT.exec(path);
  return match ? { module: match[1] ?? "", name: match[2] ?? "", content: match[3] ?? "" } : undefined;
}

export const isGradleScript = (path: string): boolean => /\.gradle(\.kts)?$/.test(path);

export const SETTINGS_SCRIPTS = ["settings.gradle.kts", "settings.gradle"];
