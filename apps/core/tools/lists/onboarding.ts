import { tiaInit } from "../tia-init.ts";

export const onboardingTools = [tiaInit];
