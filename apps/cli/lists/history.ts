import { addRecord, addRun } from "../run.ts";

export const historyCommands = [addRun, addRecord];
