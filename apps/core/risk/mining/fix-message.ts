const FIX = /\b(fix(es|ed|ing)?|bugs?|bug-?fix|hot-?fix|revert(s|ed)?|regression|crash(es)?)\b/i;
/** A conventional commit's own word that it is something else. */
const OTHER_TYPE = /^(build|chore|ci|docs?|feat|perf|refactor|style|tests?)(\(.*?\))?!?:/i;
const COSMETIC = /\b(typos?|spelling|grammar|lint(er|ing)?|whitespace|indentation|formatting|readme|docs)\b/i;

/** Whether a commit's message says that it repairs a fault. */
export function isFix(message: string): boolean {
  const [subject = "", firstOfBody = ""] = message.split("\n").filter((line) => line.trim() !== "");
  // A forge puts the request's title under its own "Merge …" line.
  const isMerge = subject.startsWith("Merge ");
  const title = isMerge ? firstOfBody : subject;
  if (OTHER_TYPE.test(title) || COSMETIC.test(title)) return false;
  return FIX.test(title) || (isMerge && FIX.test(subject.replace(/ into .*/, "")));
}
