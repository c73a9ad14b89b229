import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Harness } from "../languages/test.ts";
import { foldersAbove, joinPath } from "../paths.ts";
import type { Site } from "./runner.ts";
import { fromRoot } from "./scopes.ts";

/** The first of `paths` that exists in the harness's root or in a folder above it. */
function installed({ root }: Harness, { checkout }: Site, paths: string[]): string | undefined {
  if (checkout === undefined) return undefined;
  return [root, ...foldersAbove(root)]
    .flatMap((folder) => paths.map((path) => join(checkout, folder, path)))
    .find((path) => existsSync(path));
}

const PACKAGE_RUNNERS: Record<string, string[]> = {
  pnpm: ["pnpm", "exec"],
  yarn: ["yarn", "run"],
  bun: ["bun", "run"],
};

/** A program of the project's own packages. It is never downloaded. */
export const packageProgram = (name: string, harness: Harness): string[] => [
  ...(PACKAGE_RUNNERS[harness.launcher ?? ""] ?? ["npx", "--no-install"]),
  name,
];

/** The same with no package manager where possible: that is quicker, and the manager may not be installed. */
export function directProgram(name: string, harness: Harness, site: Site): string[] {
  const path = installed(harness, site, [`node_modules/.bin/${name}${site.windows ? ".cmd" : ""}`]);
  return path ? [path] : packageProgram(name, harness);
}

const PYTHON_MANAGERS = ["uv", "poetry", "pdm", "pipenv", "hatch"];

export function python(harness: Harness, site: Site): string[] {
  const program = site.windows ? "Scripts/python.exe" : "bin/python";
  const own = installed(
    harness,
    site,
    [".venv", "venv", "env"].map((folder) => joinPath(folder, program)),
  );
  if (own) return [own];
  const { launcher = "" } = harness;
  return PYTHON_MANAGERS.includes(launcher) ? [launcher, "run", "python"] : [site.windows ? "python" : "python3"];
}

export const configOption = (harness: Harness): string[] =>
  harness.config === undefined || harness.config.endsWith("package.json")
    ? []
    : [`--config=${fromRoot(harness, harness.config)}`];
