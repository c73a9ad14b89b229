export const monitoringTools = [];
