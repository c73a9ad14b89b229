import { readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { TiaError } from "../errors.ts";
import type { Caller } from "./caller.ts";

/** As in Linux, so that a loop of links ends. */
const MOST_LINKS = 40;

function linkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}

/** With links followed. A path that does not exist yet, such as a clone's, resolves through the part that does. */
function realPath(path: string, linksLeft = MOST_LINKS): string {
  try {
    return realpathSync.native(path);
  } catch {
    const parent = dirname(path);
    if (parent === path) return path;
    const real = join(realPath(parent, linksLeft), basename(path));
    // A link to nothing still decides where a write would land.
    const target = linksLeft > 0 ? linkTarget(real) : undefined;
    return target === undefined ? real : realPath(resolve(dirname(real), target), linksLeft - 1);
  }
}

function holds(folder: string, path: string): boolean {
  const way = relative(realPath(folder), path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** The real, absolute form of a path that a caller names, if the caller may use it. It need not exist. */
export function allowedPath(caller: Caller, path: string): string {
  if (caller.kind === "remote") {
    throw new TiaError("path_not_allowed", "A server reads no path that a client names. Give name or remote_url.");
  }
  const real = realPath(resolve(caller.cwd, path));
  const { allowedPaths } = caller;
  if (allowedPaths === "any" || allowedPaths.some((folder) => holds(folder, real))) return real;
  throw new TiaError(
    "path_not_allowed",
    `${path} is outside the allowed folders (${allowedPaths.join(", ") || "none"}). ` +
      `Start the server as "tia stdio --allow DIR", or add the folder to TIA_ALLOWED_PATHS.`,
  );
}
