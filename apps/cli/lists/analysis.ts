import { addAffected } from "../affected.ts";

export const analysisCommands = [addAffected];
