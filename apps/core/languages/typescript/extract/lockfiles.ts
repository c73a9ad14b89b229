import { messageOf } from "../../../errors.ts";
import { Hasher, hashText } from "../../hash.ts";
import type { Extract } from "../../language.ts";
import type { Body, LockedPackage, Outline } from "../facts.ts";
import { at, DEPENDENCY_FIELDS, entriesAt, isFields, type Value } from "../value.ts";
import { parseJson } from "./data.ts";

/** Takes one entry of a lockfile: text that changes when what is installed does, and the names that it depends on. */
type Add = (name: string, identity: string, dependencies?: string[]) => void;

const dependenciesOf = (entry: Value | undefined): string[] =>
  [...DEPENDENCY_FIELDS, "requires"].flatMap((field) => entriesAt(entry, field).map(([name]) => name));

/** `@scope/name` of `@scope/name@1.0.0`, and of pnpm's older `/@scope/name/1.0.0`. */
const nameIn = (key: string): string => /^["'/]*(@?[^@/]+(?:(?<=@[^/]+)\/[^@/]+)?)/.exec(key)?.[1] ?? key;

function readNpm(text: string, add: Add): void {
  const lock: Value = JSON.parse(text);
  const addEntry = (place: string, entry: Value) => {
    if (!isFields(entry)) return;
    const identity = `${place} ${entry.version} ${entry.integrity ?? entry.resolved}`;
    add(place.slice(place.lastIndexOf("node_modules/") + "node_modules/".length), identity, dependenciesOf(entry));
  };
  const addTree = (folder: string, parent: Value) => {
    for (const [name, entry] of entriesAt(parent, "dependencies")) {
      addEntry(`${folder}node_modules/${name}`, entry);
      addTree(`${folder}node_modules/${name}/`, entry);
    }
  };
  if (at(lock, "packages").length === 0) addTree("", lock);
  for (const [place, entry] of entriesAt(lock, "packages")) if (place.includes("node_modules/")) addEntry(place, entry);
}

function readBun(text: string, add: Add): void {
  for (const [place, entry] of entriesAt(parseJson(text), "packages")) {
    const name = /(@[^/]+\/)?[^/]+$/.exec(place)?.[0] ?? place;
    add(name, place + JSON.stringify(entry), dependenciesOf(entry));
  }
}

// Yarn and pnpm write one key a line at a fixed depth. A YAML parser would take a second on a usual lockfile.

/** Splits text at each line that is indented by just `depth`, and leaves out comments. */
const blocks = (text: string, depth: number): string[] =>
  text
    .split(new RegExp(`\\n(?= {${depth}}[^\\s#])`))
    .map((block) => block.trim())
    .filter((block) => block !== "" && !block.startsWith("#"));

const keyOf = (block: string): string => /^["']?([^\s"':]+)/.exec(block)?.[1] ?? "";
const bodyOf = (block: string): string => block.slice(block.indexOf("\n") + 1 || block.length);
const DEPENDENCY_LIST =
  /^ +(?:d|optionalD|peerD)ependencies:\n((?:(?: {4}| {6})(?!\w+ependencies(?:Meta)?:$)\S.*\n?)+)/gm;

function dependenciesIn(block: string, depth: number): string[] {
  const lists = [...block.matchAll(DEPENDENCY_LIST)].flatMap(([, lines = ""]) => lines.split("\n"));
  return lists.filter((line) => line[depth - 1] === " " && line[depth] !== " ").map((line) => keyOf(line.trim()));
}

function readYarn(text: string, add: Add): void {
  for (const block of blocks(text, 0)) {
    if (!/^ {2}version:? /m.test(block)) throw new SyntaxError(`"${keyOf(block)}" has no version`);
    // A workspace's entry repeats its manifest.
    if (!/^ {2}resolution: .*@workspace:/m.test(block)) add(nameIn(block), block, dependenciesIn(block, 4));
  }
}

function readPnpm(text: string, add: Add): void {
  const addDirect = (importer: string, list: string, depth: number) => {
    for (const entry of blocks(bodyOf(list), depth)) add(keyOf(entry), importer + entry);
  };
  for (const section of blocks(text, 0)) {
    const title = keyOf(section);
    if (title === "packages" || title === "snapshots")
      for (const entry of blocks(bodyOf(section), 2)) {
        const aliased = [...entry.matchAll(/^ {6}\S+: '?\/?(@?[a-z][^@\s]*)@/gm)].map(([, name = ""]) => name);
        add(nameIn(entry), entry, [...dependenciesIn(entry, 6), ...aliased]);
      }
    else if (title === "importers")
      for (const importer of blocks(bodyOf(section), 2))
        for (const list of blocks(bodyOf(importer), 4)) addDirect(keyOf(importer), list, 6);
    else if (DEPENDENCY_FIELDS.includes(title) || title === "patchedDependencies") addDirect("", section, 2);
  }
}

const READERS: Record<string, (text: string, add: Add) => void> = {
  "yarn.lock": readYarn,
  "pnpm-lock.yaml": readPnpm,
  "bun.lock": readBun,
};

export function lockfileExtractor(dialect: string): Extract<Outline, Body> {
  return (text) => {
    const found = new Map<string, { hasher: Hasher; dependencies: Set<string> }>();
    try {
      if (/^<{7} /m.test(text)) throw new SyntaxError("it has a merge conflict");
      (READERS[dialect] ?? readNpm)(text || (dialect in READERS ? "" : "{}"), (name, identity, dependencies = []) => {
        const entry = found.get(name) ?? { hasher: new Hasher(), dependencies: new Set() };
        found.set(name, entry);
        entry.hasher.text(identity);
        // Types do not run.
        for (const other of dependencies) if (other && !other.startsWith("@types/")) entry.dependencies.add(other);
      });
    } catch (error) {
      return { outline: {}, body: { hash: hashText(text), error: messageOf(error) } };
    }
    const packages = [...found].map(
      ([name, { hasher, dependencies }]): LockedPackage => [name, hasher.value, [...dependencies]],
    );
    return { outline: {}, body: { packages } };
  };
}
