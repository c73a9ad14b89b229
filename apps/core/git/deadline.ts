/**
 * Gives `work` a signal that aborts with `signal`, or after `ms`. On Node 20, a timeout that only `AbortSignal.any`
 * holds can be collected, and then never fires.
 */
export async function withDeadline<Result>(
  signal: AbortSignal,
  ms: number,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  signal.throwIfAborted();
  const stop = new AbortController();
  const abort = () => stop.abort(signal.reason);
  const timer = setTimeout(() => stop.abort(new Error(`no answer in ${ms / 1000} s`)), ms);
  signal.addEventListener("abort", abort);
  try {
    return await work(stop.signal);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
  }
}
