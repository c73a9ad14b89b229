export const onboardingTools = [];
