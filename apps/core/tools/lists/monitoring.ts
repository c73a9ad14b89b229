import { repoClone } from "../repo-clone.ts";
import { repoMonitor } from "../repo-monitor.ts";

export const monitoringTools = [repoMonitor, repoClone];
