import { lazy } from "../../collections.ts";
import type { Files } from "../../git/snapshot.ts";
import { Hasher } from "../../languages/hash.ts";
import type { LanguageEntry, Project } from "../../languages/language.ts";
import { folderOf, foldersAbove, nameOf } from "../../paths.ts";
import { readingOf } from "../facts/extract.ts";
import { listingOf } from "./listing.ts";

const KINDS = { exists: 1, filesIn: 2, filesUnder: 3, named: 4, outline: 5, providers: 6, memo: 7 } as const;

/** A question is known by a short hash. When two collide, a file is linked again for nothing, which does no harm. */
export const question = (kind: keyof typeof KINDS, subject: string, memo = 0): number =>
  new Hasher().code(KINDS[kind]).code(memo).text(subject).short;

/** The questions whose answers change when the path comes or goes. */
export function questionsAboutPath(path: string, before: Files, after: Files): number[] {
  const changed = [question("exists", path), question("filesIn", folderOf(path)), question("named", nameOf(path))];
  for (const folder of foldersAbove(path)) {
    changed.push(question("filesUnder", folder));
    if (listingOf(before).hasFolder(folder) === listingOf(after).hasFolder(folder)) continue;
    changed.push(question("exists", folder), question("named", nameOf(folder)));
  }
  return changed;
}

export interface Answers {
  files: Files;
  outline(path: string): string | undefined;
  providers(key: string): readonly string[];
}

/** Gives linkers their `Project`, and notes what they ask of it. */
export class Questioner {
  private asked = new Set<number>();

  constructor(
    private readonly answers: Answers,
    /** Gains the questions behind each memo that is computed. */
    private readonly memos: Map<number, Int32Array>,
  ) {}

  record<Value>(work: () => Value): { value: Value; questions: Int32Array } {
    const outer = this.asked;
    this.asked = new Set();
    try {
      return { value: work(), questions: new Int32Array([...this.asked]) };
    } finally {
      this.asked = outer;
    }
  }

  /** Answers each subject once, and notes the question every time. */
  private noted<Value>(ask: (subject: string) => number, answer: (subject: string, asked: number) => Value) {
    const known = new Map<string, { asked: number; value: Value }>();
    return (subject: string): Value => {
      let entry = known.get(subject);
      if (!entry) {
        const asked = ask(subject);
        entry = { asked, value: answer(subject, asked) };
        known.set(subject, entry);
      }
      this.asked.add(entry.asked);
      return entry.value;
    };
  }

  project(language: LanguageEntry): Project {
    const { files, outline, providers } = this.answers;
    const listing = lazy(() => listingOf(files));
    const isOwn = (path: string) => readingOf(path)?.language === language;
    const about = <Value>(kind: keyof typeof KINDS, answer: (subject: string) => Value) =>
      this.noted((subject) => question(kind, subject), answer);
    return {
      has: about("exists", (path) => files.has(path)),
      hasFolder: about("exists", (folder) => listing().hasFolder(folder)),
      filesIn: about("filesIn", (folder) => listing().filesIn(folder)),
      filesUnder: about("filesUnder", (folder) => listing().filesUnder(folder)),
      named: about("named", (name) => listing().named(name)),
      providers: about("providers", (key) => providers(key).filter(isOwn)),
      outline: about("outline", (path) => {
        const json = files.has(path) && isOwn(path) ? outline(path) : undefined;
        return json === undefined ? undefined : JSON.parse(json);
      }),
      memo: (name, compute) => {
        const memo = question("memo", `${language.name} ${name}`);
        return this.noted(
          (key) => question("memo", key, memo),
          (key, asked) => {
            const { value, questions } = this.record(() => compute(key));
            const earlier = this.memos.get(asked);
            this.memos.set(asked, earlier ? Int32Array.from(new Set([...earlier, ...questions])) : questions);
            return value;
          },
        );
      },
    };
  }
}
