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

/** "4.2 s", "3 min 20 s", "2 h 5 min". */
export function duration(seconds: number): string {
  const whole = Math.round(seconds);
  if (whole < 60) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor((whole % 3600) / 60)} min`;
}
