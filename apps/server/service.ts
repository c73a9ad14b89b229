import { type Logger, pino } from "pino";
import type { Service } from "../core/access/context.ts";
import type { Locations } from "../core/config/locations.ts";
import { loadSettings } from "../core/config/settings.ts";
import { openStore } from "../core/store/open.ts";
import type { OpenStore } from "../core/store/store.ts";

export interface OpenService extends Service {
  log: Logger;
  close(): Promise<void>;
}

/** Reads the settings. Log lines go to `write`, from `defaultLevel` up unless `TIA_LOG_LEVEL` is set. */
export function openService(locations: Locations, write: (line: string) => void, defaultLevel: string): OpenService {
  const settings = loadSettings(locations, (message) => log.error(message));
  const log: Logger = pino({ level: settings.logLevel ?? defaultLevel }, { write });
  let opening: Promise<OpenStore> | undefined;
  return {
    settings,
    log,
    store() {
      opening ??= openStore(settings, log).catch((error) => {
        // The database may be back for the next call.
        opening = undefined;
        throw error;
      });
      return opening;
    },
    async close() {
      const store = await opening?.catch(() => undefined);
      await store?.close();
    },
  };
}
