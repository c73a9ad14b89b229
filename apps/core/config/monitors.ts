import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { Cron } from "croner";
import { z } from "zod";
import { isFolderUrl, isWebUrl, withoutCredentials } from "../git/remote-url.ts";
import { configReader } from "./config-file.ts";

export const MONITORS_FILE = "monitors.conf.json";

/** It becomes a folder on any system, beside `NAME.mrs`. */
const name = z
  .string()
  .max(100)
  .regex(
    /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_. -]*(?<![. ]|\.mrs|\.git)$/iu,
    'use letters, digits, spaces, "_", "." and "-"; start with a letter or digit, and do not end in ".", ".git" or ".mrs"',
  );

/** The rules of `git check-ref-format --branch`. */
const BAD_BRANCH = /^[-/]|[/.]$|(^|\/)\.|\.lock(\/|$)|\.\.|\/\/|@\{|[\p{Cc} ~^:?*[\\]|^(HEAD|@|)$/u;
const branch = z.string().refine((text) => !BAD_BRANCH.test(text), 'write the name of a branch, such as "main"');

/** Other variables may hold secrets that were never meant for a forge. */
const variable = z.string().regex(/^TIA_\w+$/, "write the name of an environment variable that starts with TIA_");

const path = z.string().regex(/^\P{Cc}+$/u, "write a path, with / or with each backslash twice");
const hasPassword = (url: string) => /^[^/]*\/\/[^/]*:[^/]*@/.test(url);
const NO_PASSWORD = "remove the password, and name the variable that holds it in auth.tokenEnv";

const gitUrl = path
  .refine((url) => !hasPassword(url), NO_PASSWORD)
  .refine(
    (url) => (url.includes("://") ? /^(https?|ssh|git|file):/i.test(url) && URL.canParse(url) : !/^-|^\w+::/.test(url)),
    'write a git URL, such as "https://example.com/team/shop.git" or "git@example.com:team/shop.git"',
  )
  .transform(withoutCredentials);

const apiBase = z
  .url({ protocol: /^https?$/, error: 'write a URL, such as "https://git.example.com/api/v4"' })
  .refine((url) => !hasPassword(url), NO_PASSWORD)
  .transform((url) => withoutCredentials(url).replace(/\/+$/, ""));

const oneOf = <const Values extends [string, ...string[]]>(values: Values) =>
  z.string().toLowerCase().pipe(z.enum(values));

function isCron(pattern: string): boolean {
  try {
    return new Cron(pattern).nextRun() !== null;
  } catch {
    return false;
  }
}

const field = z.string().min(1).optional();
const genericConfig = z.strictObject({
  apiBase: apiBase.optional(),
  projectId: z.union([z.string(), z.int()]).optional(),
  mrApiTemplate: z
    .string()
    .refine(
      (template) => !/[{}]/.test(template.replace(/\{(apiBase|owner|repo|branch|projectId)\}/g, "")),
      "use only {apiBase}, {owner}, {repo}, {branch} and {projectId}",
    )
    .optional(),
  fields: z
    .strictObject({
      list: field,
      next: field,
      id: field,
      title: field,
      author: field,
      mergedAt: field,
      mergeSha: field,
      baseSha: field,
      targetBranch: field,
    })
    .default({}),
});

const auth = z.strictObject({
  type: oneOf(["none", "token", "ssh"]),
  tokenEnv: variable.optional(),
  username: z
    .string()
    .regex(/^\P{Cc}+$/u, "write a user name")
    .optional(),
  keyPath: path.optional(),
});

const seconds = z.number().positive().max(86_400);

const fields = z.strictObject({
  name,
  module: z.string().trim().min(1).optional(),
  repoType: oneOf(["frontend", "backend"]).optional(),
  branch: branch.default("main"),
  platform: oneOf(["github", "gitlab", "gitea", "generic", "local"]),
  url: gitUrl.optional(),
  localPath: path.optional(),
  apiBase: apiBase.optional(),
  genericConfig: genericConfig.optional(),
  auth: auth.default({ type: "none" }),
  schedule: z.string().refine(isCron, 'write a cron pattern, such as "*/15 * * * *"').optional(),
  webhookSecretEnv: variable.optional(),
  silenceSeconds: seconds.default(30),
  fetchSeconds: seconds.default(1800),
});

const repository = fields.superRefine((entry, context) => {
  const complain = (place: string, message: string) =>
    context.addIssue({ code: "custom", path: place.split("."), message });
  const { platform, url, auth, genericConfig } = entry;
  if (platform === "local" && !entry.localPath) complain("localPath", "missing; add the repository's folder");
  if (platform !== "local" && !url) complain("url", "missing; add the URL that git clones");
  if (auth.type === "token" && !auth.tokenEnv) complain("auth.tokenEnv", "missing; name the token's variable");
  if (auth.type === "none" && auth.tokenEnv) complain("auth.type", 'write "token" to use tokenEnv');
  if (auth.type !== "ssh" && auth.keyPath) complain("auth.type", 'write "ssh" to use keyPath');
  if (auth.type === "ssh" && url && isWebUrl(url)) complain("url", 'for ssh, write it as "git@host:owner/repo.git"');
  const template = genericConfig?.mrApiTemplate;
  if (template && !isWebUrl(template) && !genericConfig.apiBase && !entry.apiBase) {
    complain("genericConfig.apiBase", "missing; add the URL that mrApiTemplate is relative to");
  }
  if (template?.includes("{projectId}") && genericConfig?.projectId === undefined) {
    complain("genericConfig.projectId", "missing; mrApiTemplate uses it");
  }
});

const file = z.strictObject({
  baseDir: path.default("."),
  repositories: z
    .array(repository)
    .superRefine((entries, context) => {
      const names = entries.map((entry) => entry.name.toLowerCase());
      for (const [index, name] of names.entries()) {
        if (names.indexOf(name) === index) continue;
        context.addIssue({ code: "custom", path: [index, "name"], message: "used twice; choose another name" });
      }
    })
    .default([]),
});

/** One monitored repository. Its paths are absolute, and `url` of a `local` one is its folder. */
export type Monitor = Omit<z.output<typeof fields>, "url" | "localPath"> & { url: string };

export interface Monitors {
  baseDir: string;
  repositories: Monitor[];
}

export function monitorsReader(configDir: string, report?: (message: string) => void): () => Monitors {
  const absolute = (path: string) => resolve(configDir, path.replaceAll("\\", "/").replace(/^~(?=\/|$)/, homedir));
  const schema = file.transform(({ baseDir, repositories }) => ({
    baseDir: absolute(baseDir),
    repositories: repositories.map(({ url = "", localPath = "", auth, ...entry }) => ({
      ...entry,
      url: entry.platform === "local" ? absolute(localPath) : isFolderUrl(url) ? absolute(url) : url,
      auth: { ...auth, keyPath: auth.keyPath && absolute(auth.keyPath) },
    })),
  }));
  return configReader(join(configDir, MONITORS_FILE), schema, report);
}
