const SIGNALS = ["SIGTERM", "SIGINT"] as const;

/** Runs `work`, whose `stop` resolves at the first SIGTERM or Ctrl-C. A second one ends the process at once. */
export async function untilStopped(work: (stop: Promise<void>) => Promise<void>): Promise<void> {
  // A log that cannot be written, as on a full disk, must not end a server.
  for (const stream of [process.stdout, process.stderr]) stream.removeAllListeners("error").on("error", () => {});
  let release = () => {};
  const stop = new Promise<void>((resolve) => {
    release = () => {
      for (const signal of SIGNALS) process.off(signal, release);
      resolve();
    };
  });
  for (const signal of SIGNALS) process.on(signal, release);
  await work(stop).finally(release);
}
