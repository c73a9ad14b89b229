export const analysisTools = [];
