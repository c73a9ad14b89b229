import { extensionOf, nameOf } from "../../paths.ts";

const SOURCE_DIALECTS = new Map([
  [".ts", "ts"],
  [".mts", "ts"],
  [".cts", "ts"],
  [".tsx", "tsx"],
  [".js", "jsx"],
  [".jsx", "jsx"],
  [".mjs", "jsx"],
  [".cjs", "jsx"],
  [".vue", "component"],
  [".svelte", "component"],
]);

/** In the order in which they count, should a folder hold several. */
export const LOCKFILES = ["pnpm-lock.yaml", "yarn.lock", "bun.lock", "npm-shrinkwrap.json", "package-lock.json"];

/** Code whose exported value is worth reading: a runner's config, or a part that configs share. */
const CONFIG_CODE = /^(vite|vitest|jest|playwright|\.mocharc)[.-]|^\.babelrc\.|\.config\./;
const TSCONFIG = /(^|[/.])[tj]sconfig[^/]*\.json$|(tsconfigs?|typescript-config|config-typescript)\/[^/]+\.json$/;
const JSON_CONFIG =
  /^(jest[.-].*\.json|vitest\.(workspace|projects)\.json|\.mocharc\.jsonc?|\.swcrc|\.babelrc(\.json)?|babel\.config\.json)$/;

export const isDeclarationFile = (path: string): boolean => /\.d\.[cm]?ts$/.test(path);

export function dialectOf(path: string): string | undefined {
  if (path.includes("node_modules/") || path.includes(".yarn/") || path.startsWith(".pnp.")) return undefined;
  const name = nameOf(path);
  const source = SOURCE_DIALECTS.get(extensionOf(name));
  if (source === "ts" && isDeclarationFile(name)) return "dts";
  if ((source === "ts" || source === "jsx") && CONFIG_CODE.test(name)) return `${source} config`;
  if (source) return source;
  if (name === "package.json" || LOCKFILES.includes(name)) return name;
  if (TSCONFIG.test(path)) return "tsconfig";
  if (JSON_CONFIG.test(name)) return "json config";
  if (/^\.mocharc\.ya?ml$/.test(name)) return "yaml config";
  // Only its first line tells whether a file with no extension is a Node script.
  return /^[a-z_][\w-]*$/.test(name) ? "script" : undefined;
}
