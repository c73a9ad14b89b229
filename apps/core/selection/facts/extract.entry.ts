import { parentPort } from "node:worker_threads";
import { extractFacts, type Source } from "./extract.ts";

parentPort?.on("message", async ({ job, sources }: { job: number; sources: Source[] }) => {
  parentPort?.postMessage({ job, facts: await Promise.all(sources.map(extractFacts)) });
});
