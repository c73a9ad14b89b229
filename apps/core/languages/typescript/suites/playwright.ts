import { folderOf, isInside, joinPath } from "../../../paths.ts";
import { at, itemsOf, textsAt, type Value } from "../value.ts";
import {
  anyOf,
  excluded,
  globsIn,
  included,
  objectsIn,
  regexOf,
  SOURCE,
  type Start,
  type Suite,
  suiteOf,
} from "./suite.ts";

const DEFAULT_MATCH = [`**/*.{test,spec}.${SOURCE}`];

const fitting = (patterns: readonly Value[]) =>
  anyOf(
    patterns.map((pattern) => {
      if (typeof pattern === "string") return globsIn("", [`**/${pattern.replace(/^(\*\*|\.)\//, "")}`]);
      const regex = regexOf(pattern);
      return (path) => regex.test(`/${path}`);
    }),
  );

export function playwrightSuites(start: Start): Suite[] {
  const { value, harness } = start;
  const root = harness.config ? folderOf(harness.config) : harness.root;
  const projects = objectsIn(at(value, "projects"));
  if (projects.length === 0 || itemsOf(at(value, "projects")).includes(null)) projects.push(null);
  const matchers = projects.map((project) => {
    const owner = (name: string) => (at(project, name).length > 0 ? project : value);
    const folder = joinPath(root, textsAt(owner("testDir"), "testDir").at(-1) ?? "");
    const isTest = fitting(included(at(owner("testMatch"), "testMatch"), DEFAULT_MATCH));
    const isIgnored = fitting(excluded(owner("testIgnore"), "testIgnore"));
    return (path: string) => isInside(path, folder) && isTest(path) && !isIgnored(path);
  });
  const setUp = [...textsAt(value, "globalSetup"), ...textsAt(value, "globalTeardown")];
  return [suiteOf(start, { root, matches: anyOf(matchers), setUp, browser: true })];
}
