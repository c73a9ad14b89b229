import type { AddCommand } from "../terminal.ts";

export const analysisCommands: AddCommand[] = [];
