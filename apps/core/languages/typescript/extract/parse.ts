import { type Comment, type Program, parseSync, rawTransferSupported } from "oxc-parser";

import { mayBeTooDeep } from "./depth.ts";

export type Lang = "ts" | "tsx" | "jsx" | "dts";

/** Raw transfer is quicker than JSON by a third, but its reader takes 20 ms to load: about this much text repays that. */
const RAW_TRANSFER_AFTER = 200_000;
let parsedSoFar = 0;

/** The syntax tree, or why there is none. Semantic errors, such as a name declared twice, stop a whole file too. */
export function parse(
  text: string,
  lang: Lang,
  showSemanticErrors: boolean,
): { program: Program; comments: Comment[] } | string {
  if (mayBeTooDeep(text)) return "it is nested too deeply to parse";
  parsedSoFar += text.length;
  const rawTransfer = parsedSoFar > RAW_TRANSFER_AFTER && rawTransferSupported();
  const attempt = (sourceType: "module" | "commonjs") =>
    parseSync("file", text, { lang, sourceType, rawTransfer, showSemanticErrors, preserveParens: false });
  const module = attempt("module");
  const [error] = module.errors;
  if (!error) return module;
  const script = attempt("commonjs");
  return script.errors.length === 0 ? script : `it has a syntax error (${error.message})`;
}
