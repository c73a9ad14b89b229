import type { Terminal } from "./terminal.ts";

const CLEAR_LINE = "\r\x1b[K";

/** One line on standard error that each report replaces. It shows only where a person watches. */
export function progressLine(terminal: Terminal) {
  let shown = false;
  return {
    show(message: string, done?: number, total?: number): void {
      if (!terminal.interactive) return;
      shown = true;
      terminal.err(`${CLEAR_LINE}${message}${total ? ` (${done}/${total})` : ""}`);
    },
    clear(): void {
      if (shown) terminal.err(CLEAR_LINE);
      shown = false;
    },
  };
}
