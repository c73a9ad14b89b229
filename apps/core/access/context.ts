import type { Log } from "../config/log.ts";
import type { Settings } from "../config/settings.ts";
import type { Store } from "../store/store.ts";
import type { Caller } from "./caller.ts";

/** What lives as long as the process. `settings` is the same object in every call, so it can key a `WeakMap`. */
export interface Service {
  settings: Settings;
  /** Opens and migrates the database when it is first needed. */
  store(): Promise<Store>;
  log: Log;
}

/** The same in each attempt at a call, so that a tool can find what an attempt that was cut short had stored. */
export interface Origin {
  id: string;
  at: Date;
  isRepeat: boolean;
}

/** One call of a tool. */
export interface Call extends Service {
  caller: Caller;
  /** Aborted when nobody waits for the result any more. */
  signal: AbortSignal;
  progress(message: string, done?: number, total?: number): void;
  /** Lists come whole unless the call sets `limit`, as in the CLI. */
  unlimited: boolean;
  /** Missing where the call cannot become a job. */
  origin?: Origin;
}
