import { addReport } from "../report.ts";

export const reportCommands = [addReport];
