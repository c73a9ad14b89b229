import { valueFor } from "../../collections.ts";
import type { Extract, LanguageEntry } from "../../languages/language.ts";
import { languages } from "../../languages/languages.ts";
import { decodeText } from "../../text.ts";

/** How a file is read. */
export interface Reading {
  language: LanguageEntry;
  dialect: string;
}

/** A cold index asks for each path several times. */
const readings = new Map<string, Reading | null>();
const MOST_READINGS = 100_000;

export function readingOf(path: string): Reading | undefined {
  if (readings.size > MOST_READINGS) readings.clear();
  const reading = valueFor(readings, path, () => {
    for (const language of languages) {
      const dialect = language.dialectOf(path);
      if (dialect !== undefined) return { language, dialect };
    }
    return null;
  });
  return reading ?? undefined;
}

export const isSource = (reading: Reading | undefined): boolean =>
  reading?.language.sourceDialects.includes(reading.dialect) ?? false;

/** A file's facts as they are cached. The JSON is parsed only when a linker asks for it. */
export interface StoredFacts {
  outline: string;
  body: string;
  provides: string[];
  unread: boolean;
}

/** A file to parse. `bytes` is missing if it is too large. */
export interface Source {
  path: string;
  bytes: Uint8Array | undefined;
}

const extractors = new Map<string, Promise<Extract<unknown, unknown>>>();

const extractorFor = ({ language, dialect }: Reading) =>
  valueFor(extractors, `${language.name} ${dialect}`, async () => (await language.load()).extractor(dialect));

export async function extractFacts({ path, bytes }: Source): Promise<StoredFacts> {
  const reading = readingOf(path);
  if (!reading) throw new Error(`No language reads ${path}.`);
  const extract = await extractorFor(reading);
  const store = (text: string, unread: boolean) => {
    const { outline = null, body = null, provides = [] } = extract(text);
    return { outline: JSON.stringify(outline), body: JSON.stringify(body), provides, unread };
  };
  try {
    if (bytes) return store(decodeText(bytes), false);
  } catch {
    // Such as code nested deeper than the stack. An unread file widens, which is safe.
  }
  return store("", true);
}
