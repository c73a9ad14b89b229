import { constants } from "node:os";

const SIGNALS = ["SIGTERM", "SIGINT"] as const;

/** Runs `work`, whose `stop` resolves at the first SIGTERM or Ctrl-C. A second one ends the process at once. */
export async function untilStopped(work: (stop: Promise<void>) => Promise<void>): Promise<void> {
  // A log that cannot be written, as on a full disk, must not end a server.
  for (const stream of [process.stdout, process.stderr]) stream.removeAllListeners("error").on("error", () => {});

  let react: (signal: NodeJS.Signals) => void;
  const stop = new Promise<void>((resolve) => {
    react = () => {
      react = (signal) => process.exit(128 + constants.signals[signal]);
      resolve();
    };
  });
  // It stays to the end: libraries that clean up on a signal end the process if theirs is the only listener.
  const listener = (signal: NodeJS.Signals) => react(signal);
  for (const signal of SIGNALS) process.on(signal, listener);
  try {
    await work(stop);
  } finally {
    for (const signal of SIGNALS) process.off(signal, listener);
  }
}
