import { Option } from "commander";
import { TiaError } from "../core/errors.ts";

export const serverOption = () => new Option("--server <url>", "use the team's server (default: TIA_URL)");

/** The server that a command is to use, if any. It reads no file and loads no client. */
export function chosenServer(options: { server?: string }, env: NodeJS.ProcessEnv): string | undefined {
  const text = options.server ?? env.TIA_URL;
  return text ? serverUrl(text) : undefined;
}

/** A server's address in one spelling, with no `/mcp` or `/` at its end. */
export function serverUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new TiaError(
      "invalid_input",
      "The server's URL must look like https://tia.example.com, with no user or password. Check --server and TIA_URL.",
    );
  }
  return url.origin + url.pathname.replace(/(\/+mcp)?\/*$/, "");
}
