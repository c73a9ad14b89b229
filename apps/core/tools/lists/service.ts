export const serviceTools = [];
