import { go } from "./go/entry.ts";
import { jvm } from "./jvm/entry.ts";
import type { LanguageEntry } from "./language.ts";
import { python } from "./python/entry.ts";
import { typescript } from "./typescript/entry.ts";

/** The first that has a dialect for a file reads it. */
export const languages: readonly LanguageEntry[] = [python, jvm, go, typescript];
