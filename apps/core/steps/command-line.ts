const quoted = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** A line for a POSIX shell at the repository's root. */
export function commandLine({ argv, cwd }: { argv: string[]; cwd: string }): string {
  const line = argv.map(quoted).join(" ");
  return cwd === "." ? line : `(cd ${quoted(`./${cwd}`)} && ${line})`;
}
