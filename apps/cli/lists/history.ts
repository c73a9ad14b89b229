import type { AddCommand } from "../terminal.ts";

export const historyCommands: AddCommand[] = [];
