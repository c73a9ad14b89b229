import { textsAt } from "../value.ts";
import { globsIn, readWords, type Start, type Suite, suiteOf, withFlags } from "./suite.ts";

const VALUED =
  /^(-[rtuRgfsjnO]|--(require|import|loader|file|timeout|ui|reporter|reporter-options?|grep|fgrep|slow|jobs|node-option|extension|ignore|exclude|spec|config|package|retries|globals?|watch-files))$/;

export function mochaSuites(start: Start): Suite[] {
  const words = readWords(start.words, VALUED);
  const setting = (...names: string[]) =>
    names.flatMap((name) => [...textsAt(start.value, name), ...words.values(new RegExp(`^--?${name}$`))]);
  const extensions = setting("extension")
    .flatMap((list) => list.split(","))
    .map((text) => text.replace(/^\./, ""));
  const recursive = words.has(/^--recursive$/) || JSON.stringify(start.value).includes('"recursive":true');
  const specs = [...setting("spec"), ...words.operands];
  const globs = (specs.length > 0 ? specs : ["test"]).flatMap((spec) => [
    spec,
    ...(extensions.length > 0 ? extensions : ["js", "cjs", "mjs"]).flatMap((extension) => [
      `${spec}.${extension}`,
      `${spec.replace(/\/$/, "")}/${recursive ? "**/" : ""}*.${extension}`,
    ]),
  ]);
  const leftOut = [...setting("ignore", "exclude"), ...setting("file")].map((glob) => `!${glob}`);
  const flags = words.flags(
    /^(-[rtun]|--(require|import|loader|file|timeout|ui|node-option|exit|retries|experimental-.*))$/,
  );
  return [
    suiteOf(withFlags(start, flags), {
      matches: globsIn(start.harness.root, [...globs, ...leftOut]),
      setUp: setting("require", "r", "import", "loader", "file"),
      checksTypes: setting("require", "r").includes("ts-node/register"),
    }),
  ];
}
