import { applyEdits, modify } from "jsonc-parser";
import { parseConfig } from "../../config/config-file.ts";
import { type ConfigFormat, changedFields, ENTRY_NAME, fields } from "./format.ts";

export const jsonc: ConfigFormat = {
  parse: (text, path) => parseConfig(text, path, fields),
  replaceEntry(text, table, old, entry) {
    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
    const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length, insertFinalNewline: true };
    const set = (text: string, path: string[], value: unknown) =>
      applyEdits(text, modify(text, [table, ENTRY_NAME, ...path], value, { formattingOptions }));
    if (!old) return set(text, [], entry);
    return changedFields(old, entry).reduce((text, name) => set(text, [name], entry[name]), text);
  },
};
