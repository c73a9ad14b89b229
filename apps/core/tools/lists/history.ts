export const historyTools = [];
