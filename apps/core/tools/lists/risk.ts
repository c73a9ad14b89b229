export const riskTools = [];
