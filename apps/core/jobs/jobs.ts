import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Caller } from "../access/caller.ts";
import type { Call, Origin, Service } from "../access/context.ts";
import { activeKey } from "../access/keys.ts";
import { messageOf } from "../errors.ts";
import { storableText } from "../store/bulk.ts";
import { claimJob, createJob, HEARTBEAT_MS, jobRequest, runningResult } from "./job-records.ts";

/** The client that waits for a call. */
export interface Waiter {
  caller: Caller;
  /** Aborted when it leaves. */
  signal: AbortSignal;
  progress?(message: string): void;
}

interface Work<Result> {
  result: Promise<Result>;
  controller: AbortController;
  progress: string | null;
}

/** Runs calls. One that outlasts its client's patience goes on as a job. `execute` never throws. */
export class Jobs<Result> {
  readonly #unfinished = new Map<Promise<unknown>, AbortController>();
  readonly #ids = new Set<string>();

  constructor(
    private readonly service: Service,
    private readonly execute: (tool: string, args: unknown, call: Call) => Promise<Result>,
  ) {}

  /** Makes a call, however long it takes. */
  wait(tool: string, args: unknown, waiter: Waiter): Promise<Result> {
    const work = this.#start(tool, args, { caller: waiter.caller }, waiter.progress);
    const release = follow(waiter.signal, work.controller);
    return work.result.finally(release);
  }

  /** Makes a call, and answers `running` if it has not ended in time. */
  async call(tool: string, args: unknown, waiter: Waiter): Promise<Result | ReturnType<typeof runningResult>> {
    let { progress } = waiter;
    const { caller } = waiter;
    const [id, at] = [randomUUID(), new Date()];
    const work = this.#start(tool, args, { caller, origin: { id, at, isRepeat: false } }, (message) =>
      progress?.(message),
    );
    const release = follow(waiter.signal, work.controller);
    try {
      const patience = this.service.settings.server().jobAfterSeconds * 1000;
      if ((await endsWithin(work.result, patience)) || waiter.signal.aborted) return await work.result;
      try {
        await createJob(await this.service.store(), { id, at, tool, args, caller, progress: work.progress });
      } catch (error) {
        this.service.log.warn(`A long call of ${tool} cannot become a job: ${messageOf(error)}`);
        return await work.result;
      }
      this.#keep(id, 1, work);
      return runningResult(id, work.progress);
    } finally {
      progress = undefined;
      release();
    }
  }

  /** Takes over a job whose process died in `attempt`, and makes its call again. */
  async resume(id: string, attempt: number): Promise<void> {
    if (this.#ids.has(id)) return;
    const store = await this.service.store();
    const job = await claimJob(store, id, attempt);
    const key = job?.keyId && (await activeKey(store, job.keyId));
    if (!job || !key) return;
    const { at, tool, args, caller } = jobRequest.parse(JSON.parse(job.request));
    this.service.log.info({ job: id, tool }, "Resuming a job");
    const origin: Origin = { id, at, isRepeat: true };
    this.#keep(id, job.attempt, this.#start(tool, args, { caller: { kind: "remote", key, ...caller }, origin }));
  }

  /** Resolves when no call or job is left. */
  async idle(): Promise<void> {
    while (this.#unfinished.size > 0) await Promise.all(this.#unfinished.keys());
  }

  /** Ends all work. Jobs stay unfinished in the store, for the next process. */
  abort(): void {
    for (const controller of this.#unfinished.values()) controller.abort();
  }

  #start(
    tool: string,
    args: unknown,
    from: Pick<Call, "caller" | "origin">,
    report?: (message: string) => void,
  ): Work<Result> {
    const controller = new AbortController();
    const state: Omit<Work<Result>, "result"> = { controller, progress: null };
    const progress: Call["progress"] = (message, done, total) => {
      state.progress = storableText(total ? `${message} (${done}/${total})` : message);
      report?.(state.progress);
    };
    const { settings, store, log } = this.service;
    const call = { settings, store, log, ...from, signal: controller.signal, progress, unlimited: false };
    return Object.assign(state, { result: this.#track(this.execute(tool, args, call), controller) });
  }

  #track<Value>(promise: Promise<Value>, controller: AbortController): Promise<Value> {
    const tracked = promise.finally(() => this.#unfinished.delete(tracked));
    this.#unfinished.set(tracked, controller);
    return tracked;
  }

  #keep(id: string, attempt: number, work: Work<Result>): void {
    this.#ids.add(id);
    void this.#track(this.#beat(id, attempt, work), work.controller).finally(() => this.#ids.delete(id));
  }

  /** Shows that the job is alive until its result is stored, through any time that the database is away. */
  async #beat(id: string, attempt: number, work: Work<Result>): Promise<void> {
    const { controller } = work;
    for (;;) {
      const ended = await endsWithin(work.result, HEARTBEAT_MS);
      if (controller.signal.aborted) return;
      try {
        const result = ended ? JSON.stringify(await work.result) : undefined;
        const { db } = await this.service.store();
        const data = { heartbeatAt: new Date(), progress: work.progress, result };
        const { count } = await db.job.updateMany({ where: { id, attempt }, data });
        if (ended) return;
        // Another replica has taken it over.
        if (count === 0) return controller.abort();
      } catch (error) {
        this.service.log.warn({ job: id }, `A job's state cannot be stored yet: ${messageOf(error)}`);
        if (ended) await sleep(HEARTBEAT_MS);
      }
    }
  }
}

/** Aborts `controller` with `signal`, until the returned function is called. */
function follow(signal: AbortSignal, controller: AbortController): () => void {
  const abort = () => controller.abort();
  if (signal.aborted) abort();
  signal.addEventListener("abort", abort);
  return () => signal.removeEventListener("abort", abort);
}

export function endsWithin(promise: Promise<unknown>, ms: number): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms, false);
    promise.then(() => resolve(true), reject).finally(() => clearTimeout(timer));
  });
}
