const SIGNALS = ["SIGTERM", "SIGINT"] as const;

/** Runs `work`, whose `stop` resolves at the first SIGTERM or Ctrl-C. A second one ends the process at once. */
export async function untilStopped(work: (stop: Promise<void>) => Promise<void>): Promise<void> {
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
