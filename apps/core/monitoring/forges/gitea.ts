import type { Monitor } from "../../config/monitors.ts";
import { type Forge, projectPath, webOrigin } from "./forge.ts";
import { pullsApi } from "./github.ts";

const defaultApiBase = (monitor: Monitor) =>
  [webOrigin(monitor), ...projectPath(monitor).slice(0, -2), "api/v1"].join("/");

export const gitea = (monitor: Monitor): Forge => ({
  headers: (token): Record<string, string> => (token ? { Authorization: `token ${token}` } : {}),
  ...pullsApi(monitor.apiBase ?? defaultApiBase(monitor), monitor, {
    list: "sort=recentupdate&limit=50",
    commits: "limit=50&verification=false&files=false",
  }),
});
