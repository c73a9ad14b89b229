import { Counter, collectDefaultMetrics, Histogram, Registry } from "prom-client";
import type { CallObserver } from "./calls.ts";

/** The process's own metrics hold timers that cannot be stopped, so its servers share them. */
const processMetrics = new Registry();
collectDefaultMetrics({ register: processMetrics });

export function createMetrics() {
  const registry = Registry.merge([processMetrics]);
  const calls = new Histogram({
    name: "tia_tool_call_seconds",
    help: "Tool calls and their duration, to the end of the job if there was one.",
    labelNames: ["tool", "status"],
    buckets: [0.01, 0.05, 0.25, 1, 5, 30, 120],
    registers: [registry],
  });
  const responses = new Counter({
    name: "tia_http_responses_total",
    help: "HTTP responses, by route and status.",
    labelNames: ["route", "status"],
    registers: [registry],
  });
  const observeCall: CallObserver = (tool, status, seconds) => calls.observe({ tool, status }, seconds);
  return {
    registry,
    observeCall,
    observeResponse: (route: string, status: number) => responses.inc({ route, status }),
  };
}
