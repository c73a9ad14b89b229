import { callCommand } from "../call.ts";
import { keysCommand } from "../keys.ts";
import { serveCommand } from "../serve.ts";
import { stdioCommand } from "../stdio.ts";
import type { AddCommand } from "../terminal.ts";

export const serviceCommands: AddCommand[] = [callCommand, serveCommand, stdioCommand, keysCommand];
