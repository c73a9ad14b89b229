import { getJob } from "../get-job.ts";

export const serviceTools = [getJob];
