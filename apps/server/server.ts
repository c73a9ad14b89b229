import { codeOf, messageOf, TiaError } from "../core/errors.ts";
import { startBackground } from "../core/jobs/background.ts";
import { endsWithin } from "../core/jobs/jobs.ts";
import { readMonitors } from "../core/monitoring/monitors.ts";
import type { Service } from "../core/tools/tool.ts";
import { serveCalls } from "./calls.ts";
import { createApp } from "./http.ts";
import { createMetrics } from "./metrics.ts";
import { allSchedules } from "./schedules.ts";

export interface RunningServer {
  url: string;
  /** Takes no new request, and lets calls and jobs finish. What is left after `graceMs` is ended. */
  close(graceMs?: number): Promise<void>;
}

/** Longer than a call waits before it answers `running`. The files in `deploy` allow for it. */
const GRACE_MS = 60_000;
/** For aborted work to end its child processes. */
const ABORT_MS = 5000;

export async function startServer(service: Service): Promise<RunningServer> {
  const { host, port } = service.settings;
  // A bad file stops the start. From here on there is a last good config to fall back on.
  readMonitors(service);
  await service.store();
  const metrics = createMetrics();
  const { call, jobs } = serveCalls(service, metrics.observeCall);
  const app = createApp(service, call, metrics);
  const stopBackground = await startBackground(service, jobs, () => allSchedules(service));

  async function close(graceMs = GRACE_MS): Promise<void> {
    // A kept-alive connection falls idle when its call ends, and would hold the server open.
    const timer = setInterval(() => app.server.closeIdleConnections(), 50);
    const finished = Promise.all([stopBackground(), app.close()]).then(() => jobs.idle());
    if (!(await endsWithin(finished, graceMs))) {
      jobs.abort();
      app.server.closeAllConnections();
      await endsWithin(finished, ABORT_MS);
    }
    clearInterval(timer);
  }

  try {
    return { url: await app.listen({ host, port }), close };
  } catch (error) {
    await close();
    const cause = codeOf(error) === "EADDRINUSE" ? "the port is in use" : messageOf(error);
    throw new TiaError("cannot_listen", `Cannot listen on ${host}:${port}: ${cause}. Set TIA_HOST or TIA_PORT.`);
  }
}
