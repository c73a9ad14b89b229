const decoder = new TextDecoder();

/** UTF-8 bytes as text, with no byte-order mark and with LF line ends. */
export const decodeText = (bytes: Uint8Array): string => decoder.decode(bytes).replaceAll("\r\n", "\n");

/** "1 test", "2 tests". */
export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${count} ${count === 1 ? noun : plural}`;

/** "a, b, c and 4 more". */
export function listed(items: readonly string[], most = 3): string {
  const rest = items.length - most;
  return items.slice(0, most).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}
