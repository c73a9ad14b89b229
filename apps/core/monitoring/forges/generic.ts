import { z } from "zod";
import type { Monitor } from "../../config/monitors.ts";
import { isWebUrl } from "../../git/remote-url.ts";
import { parseTime } from "../time.ts";
import { bearer, type Forge, projectPath, requestId, sha } from "./forge.ts";

/** Where the config names no field, the first of these that a reply has: most forges copy GitHub or GitLab. */
const USUAL_FIELDS = {
  id: ["number", "iid", "id"],
  title: ["title"],
  author: ["user.login", "author.username", "author.name", "author"],
  mergedAt: ["merged_at"],
  mergeSha: ["merge_commit_sha", "squash_commit_sha", "sha"],
  baseSha: [],
  targetBranch: ["base.ref", "target_branch"],
};

const valueAt = (value: unknown, path: string): unknown =>
  path.split(".").reduce((outer, key) => (outer instanceof Object ? Reflect.get(outer, key) : undefined), value);

/** As seconds, this is the year 5138; as milliseconds, 1973. */
const MILLISECONDS_FROM = 1e11;

const anyTime = z
  .union([
    z.number().transform((count) => new Date(count < MILLISECONDS_FROM ? count * 1000 : count)),
    z.string().transform(parseTime),
  ])
  .pipe(z.date());

const request = z.object({
  id: requestId,
  title: z.string().catch(""),
  author: z.string().catch(""),
  mergedAt: anyTime.nullish(),
  mergeSha: sha,
  baseSha: sha,
  targetBranch: z
    .string()
    .transform((name) => name.replace(/^refs\/heads\//, ""))
    .nullish(),
});

/** Without `mrApiTemplate` there is no API to ask. */
export function generic(monitor: Monitor): Forge | undefined {
  const { mrApiTemplate, apiBase = monitor.apiBase ?? "", projectId = "", fields } = monitor.genericConfig ?? {};
  if (!mrApiTemplate || !fields) return undefined;

  const path = projectPath(monitor);
  const values = { owner: path.at(-2), repo: path.at(-1), branch: monitor.branch, projectId };
  const filled = mrApiTemplate.replace(/\{(\w+)\}/g, (_, name) =>
    name === "apiBase" ? apiBase : encodeURIComponent(String(valueAt(values, name) ?? "")),
  );
  const url = isWebUrl(filled) ? filled : `${apiBase}/${filled.replace(/^\//, "")}`;

  const named: Record<string, string | undefined> = fields;
  const pickFields = (entry: unknown) =>
    Object.fromEntries(
      Object.entries(USUAL_FIELDS).map(([name, usual]) => {
        const paths = named[name] ? [named[name]] : usual;
        const values = paths.map((path) => valueAt(entry, path)).filter((value) => value !== undefined);
        return [name, values.find((value) => value !== null) ?? values[0]];
      }),
    );
  const page = z.preprocess(
    (reply) => ({
      items: fields.list ? valueAt(reply, fields.list) : reply,
      next: fields.next && valueAt(reply, fields.next),
    }),
    z
      .object({ items: z.array(z.preprocess(pickFields, request)), next: z.string().nullish() })
      // Else a misnamed field would read as "nothing was merged".
      .refine(({ items }) => items.length === 0 || items.some(({ mergedAt }) => mergedAt !== undefined), {
        message: "no entry has a time of merging; name that field in genericConfig.fields.mergedAt",
      }),
  );
  return { headers: bearer, list: { url: () => url, page } };
}
