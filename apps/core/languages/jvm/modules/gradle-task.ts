import { capitalize, type GradleOutline } from "../facts.ts";

/** What a project's script says, together with the convention plugins that it applies. */
export type GradleProject = Omit<GradleOutline, "registers" | "calls" | "includes">;

/** It runs every test of a project, and takes no filter. */
const FALLBACK = "check";

const ANDROID_PLUGIN = /(^|\.)android\.(application|library|dynamic.feature|test)$/;

/** The variant that has a source set: `testDemo` is in `DemoDebug`. Where it leaves a choice, the first flavour and debug. */
function variantOf(suffix: string, flavors: string[][] | undefined): string | undefined {
  if (flavors?.length === 0) return undefined;
  let rest = suffix;
  const chosen = (flavors ?? []).map((names) => {
    const longestFirst = names.map(capitalize).sort((one, other) => other.length - one.length);
    const named = longestFirst.find((name) => rest.includes(name));
    rest = rest.replace(named ?? "", "");
    return named ?? capitalize(names[0] ?? "");
  });
  return chosen.join("") + (rest || "Debug");
}

function androidTask(sourceSet: string, { flavors }: GradleProject): string {
  const [, kind, suffix = ""] = /^(test(?!Fixtures)|androidTest)(\w*)$/.exec(sourceSet) ?? [];
  if (kind === undefined) return FALLBACK;
  const variant = variantOf(suffix, flavors);
  if (kind === "test") return variant === undefined ? FALLBACK : `test${variant}UnitTest`;
  return `connected${variant ?? ""}AndroidTest`;
}

/** Common tests run on the JVM if the project has that target. */
function multiplatformTask(sourceSet: string, project: GradleProject): string {
  if (sourceSet === "androidUnitTest") return androidTask("test", project);
  if (sourceSet === "androidInstrumentedTest") return androidTask("androidTest", project);
  if (sourceSet === "androidHostTest") return "testAndroidHostTest";
  if (sourceSet === "androidDeviceTest") return "connectedAndroidTest";
  const name = sourceSet.replace(/Test$/, "");
  const jvm = project.targets.find(([kind]) => kind === "jvm")?.[1];
  if (jvm !== undefined && (name === "common" || /jvm/i.test(name))) return `${jvm}Test`;
  if (name === "jvm" || project.targets.some(([, target]) => target === name)) return sourceSet;
  const hasAndroid = project.targets.some(([kind]) => kind === "androidTarget");
  return name === "common" && hasAndroid ? androidTask("test", project) : "allTests";
}

/** The task that runs a source set's tests, or undefined where none does. */
export function taskOf(sourceSet: string, project: GradleProject, hasManifest: boolean): string | undefined {
  const { plugins, testTasks } = project;
  if (plugins.includes("com.android.test")) return "connectedAndroidTest";
  if (/^(main|testFixtures|\w+Main)$/.test(sourceSet)) return undefined;
  if (plugins.some((plugin) => /multiplatform$/i.test(plugin)) || /^(common|jvm)Test$/.test(sourceSet))
    return multiplatformTask(sourceSet, project);
  if (hasManifest || plugins.some((plugin) => ANDROID_PLUGIN.test(plugin))) return androidTask(sourceSet, project);

  return [sourceSet, `${sourceSet}Test`].find((task) => testTasks.includes(task)) ?? "test";
}
