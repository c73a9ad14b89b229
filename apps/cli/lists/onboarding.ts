import type { AddCommand } from "../terminal.ts";

export const onboardingCommands: AddCommand[] = [];
