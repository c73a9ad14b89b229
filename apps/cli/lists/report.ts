import type { AddCommand } from "../terminal.ts";

export const reportCommands: AddCommand[] = [];
