/** The part of pino's logger that the core uses. Fields must hold no key, token or signed URL. */
export type Log = Record<"debug" | "info" | "warn" | "error", (fields: object | string, message?: string) => void>;
