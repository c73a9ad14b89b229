import type { AddCommand } from "../terminal.ts";

export const serviceCommands: AddCommand[] = [];
