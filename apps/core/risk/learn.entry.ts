import { parentPort, workerData } from "node:worker_threads";
import { learnAndEvaluate } from "./evaluation.ts";

parentPort?.postMessage(learnAndEvaluate(workerData));
