import { availableParallelism } from "node:os";
import { setFlagsFromString } from "node:v8";
import { Worker } from "node:worker_threads";
import { groupBy } from "../../collections.ts";
import type { Limits } from "../../config/limits.ts";
import type { Snapshot } from "../../git/snapshot.ts";
import { installedFile } from "../../installation.ts";
import { nextTurn } from "../../pace.ts";
import { extractFacts, isSource, readingOf, type Source, type StoredFacts } from "./extract.ts";

export interface ExtractOptions {
  limits: Limits;
  /** The process ends with this selection, so its main thread may parse as long as it likes. */
  oneShot?: boolean;
  signal?: AbortSignal;
  progress?(message: string, done: number, total: number): void;
}

/** A thread costs about as much to start and warm up as this many files take to parse. */
const FILES_PER_THREAD = 120;
/** A server's main thread parses no more than this, so that its other calls go on. */
const MOST_FILES_INLINE = 40;
const MOST_THREADS = 8;
/** Files asked of git at once, which bounds the memory in use. */
const FILES_PER_READ = 1000;
const BYTES_PER_JOB = 64 * 1024;
/** A thread has its next jobs at hand while the main thread is busy. */
const JOBS_IN_FLIGHT = 3;
/** Lockfiles are often larger than any source file, and quick to read. */
const MANIFEST_SIZE_FACTOR = 10;

/** At V8's own threshold, optimising the analysers takes a third of a cold run, on cores that could parse. */
const WORK_BEFORE_OPTIMISING = 1_500_000;

/** The files in small jobs. Git reads the next batch while one is parsed. */
async function* jobsOf(snapshot: Snapshot, paths: string[], maxSourceBytes: number): AsyncGenerator<Source[]> {
  const read = (start: number) =>
    snapshot.read(paths.slice(start, start + FILES_PER_READ), maxSourceBytes * MANIFEST_SIZE_FACTOR);
  let next = read(0);
  for (let start = 0; start < paths.length; start += FILES_PER_READ) {
    const contents = await next;
    next = read(start + FILES_PER_READ);
    next.catch(() => {});
    let job: Source[] = [];
    let size = 0;
    for (const [index, path] of paths.slice(start, start + FILES_PER_READ).entries()) {
      const bytes = contents[index];
      const fits = bytes && (bytes.length <= maxSourceBytes || !isSource(readingOf(path)));
      // Copied, since a view would send git's whole output to the thread.
      job.push({ path, bytes: fits ? new Uint8Array(bytes) : undefined });
      size += bytes?.length ?? 0;
      if (size < BYTES_PER_JOB) continue;
      yield job;
      job = [];
      size = 0;
    }
    if (job.length > 0) yield job;
  }
}

function startThread() {
  const worker = new Worker(installedFile("dist/extract.cjs"), { execArgv: [] });
  const waiting = new Map<number, (facts: StoredFacts[]) => void>();
  const failure = new Promise<never>((_, reject) => worker.once("error", reject));
  failure.catch(() => {});
  worker.on("message", ({ job, facts }: { job: number; facts: StoredFacts[] }) => {
    waiting.get(job)?.(facts);
    waiting.delete(job);
  });
  let jobs = 0;
  return {
    extract(sources: Source[]) {
      const job = jobs++;
      worker.postMessage({ job, sources });
      return Promise.race([failure, new Promise<StoredFacts[]>((resolve) => waiting.set(job, resolve))]);
    },
    stop: () => void worker.terminate(),
  };
}

async function extractHere(sources: Source[]) {
  const facts = await Promise.all(sources.map(extractFacts));
  await nextTurn();
  return facts;
}

/** Parses the files, on all cores when there are many, and hands over each one's facts. */
export async function extractAll(
  snapshot: Snapshot,
  paths: string[],
  options: ExtractOptions,
  receive: (path: string, facts: StoredFacts) => void,
): Promise<void> {
  const inline = options.oneShot || paths.length <= MOST_FILES_INLINE;
  const parsers = Math.min(availableParallelism(), MOST_THREADS, Math.ceil(paths.length / FILES_PER_THREAD));
  const threads = Array.from({ length: inline ? parsers - 1 : parsers }, startThread);
  if (paths.length > MOST_FILES_INLINE) setFlagsFromString(`--interrupt-budget=${WORK_BEFORE_OPTIMISING}`);
  // One language after another, so that a thread loads a parser only if there is much for it to do.
  const ordered = [...groupBy(paths, (path) => readingOf(path)?.language).values()].flat();
  const jobs = jobsOf(snapshot, ordered, options.limits.sourceFileBytes);
  // The parser loads while git reads. A failure shows when it is used.
  if (inline) extractFacts({ path: ordered[0] ?? "", bytes: undefined }).catch(() => {});
  let done = 0;
  const work = async (extract: typeof extractHere) => {
    for await (const sources of jobs) {
      options.signal?.throwIfAborted();
      (await extract(sources)).forEach((facts, index) => void receive(sources[index]?.path ?? "", facts));
      done += sources.length;
      options.progress?.("Parsing", done, paths.length);
    }
  };
  try {
    const lanes = threads.flatMap((thread) => Array.from({ length: JOBS_IN_FLIGHT }, () => thread.extract));
    await Promise.all([...(inline ? [extractHere] : []), ...lanes].map(work));
  } finally {
    for (const thread of threads) thread.stop();
  }
}
