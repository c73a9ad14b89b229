import { existsSync, lstatSync, mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { readOptional } from "../config/locations.ts";
import { messageOf, TiaError } from "../errors.ts";
import type { Agent } from "./agents/agent.ts";
import { taskPrompt, tasks } from "./tasks.ts";

export interface CommandFile {
  /** From the top of the project. */
  path: string;
  content: string;
}

const MARK = "# tia setup replaces this file. Remove this line to keep edits.";

/** They name no server and hold no key, so a team can commit them. */
export function commandFiles(agent: Agent): CommandFile[] {
  return tasks.map((task) => {
    const frontMatter = Object.entries(agent.frontMatter(task)).map(
      ([name, text]) => `${name}: ${JSON.stringify(text)}`,
    );
    const lines = ["---", MARK, ...frontMatter, "---", "", taskPrompt(task, agent.argumentsPlaceholder), ""];
    return { path: agent.commandPath(task), content: lines.join("\n") };
  });
}

/** `own` is a user's file of the same name, which TIA leaves alone. */
export function stateOf(project: string, file: CommandFile): "current" | "missing" | "outdated" | "own" {
  const text = readOptional(join(project, file.path));
  if (text === undefined) return "missing";
  if (text === file.content) return "current";
  return text.includes(MARK) ? "outdated" : "own";
}

/** Returns the paths of the user's own files, which it did not write. */
export function writeCommandFiles(agent: Agent, project: string): string[] {
  const own: string[] = [];
  for (const file of commandFiles(agent)) {
    const state = stateOf(project, file);
    if (state === "own") own.push(file.path);
    else if (state !== "current") writeInside(project, file);
  }
  return own;
}

/** A cloned project's links must not choose where a file goes. */
function writeInside(project: string, file: CommandFile): void {
  const path = join(project, file.path);
  let existing = path;
  try {
    while (!lstatSync(existing, { throwIfNoEntry: false })) existing = dirname(existing);
    const place = existsSync(existing) ? relative(realpathSync(project), realpathSync(existing)) : "..";
    if (place.split(sep)[0] === ".." || isAbsolute(place)) throw new Error(`${existing} is a link out of the project`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, file.content);
  } catch (error) {
    throw new TiaError(
      "not_writable",
      `Cannot write ${path}: ${messageOf(error)}. Make it a writable place, and run tia setup outside an agent's sandbox.`,
    );
  }
}
