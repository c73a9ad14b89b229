import { setImmediate } from "node:timers/promises";

/** How long a server's other calls may wait for a loop of ours. */
const LONGEST_TURN_MS = 10;

let turnStarted = 0;

export const turnIsOver = (): boolean => performance.now() - turnStarted > LONGEST_TURN_MS;

/** For long loops: `if (turnIsOver()) await nextTurn()`. */
export async function nextTurn(): Promise<void> {
  await setImmediate();
  turnStarted = performance.now();
}

let lastInLine: Promise<unknown> = Promise.resolve();

/** Callers go on one in each turn of the event loop, so that a burst of calls does not hold up a health check. */
export function ownTurn(): Promise<unknown> {
  lastInLine = lastInLine.then(() => setImmediate());
  return lastInLine;
}
