import type { Monitor } from "../../config/monitors.ts";
import type { Forge } from "./forge.ts";
import { generic } from "./generic.ts";
import { gitea } from "./gitea.ts";
import { github } from "./github.ts";
import { gitlab } from "./gitlab.ts";

const FORGES = { github, gitlab, gitea, generic, local: () => undefined };

/** The API that lists a repository's merge requests, if it has one. */
export const forgeOf = (monitor: Monitor): Forge | undefined => FORGES[monitor.platform](monitor);
