import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { TIA_BIN } from "./cli.ts";
import { atEnd } from "./store.ts";

/** The built `tia serve` in a process of its own. `env` comes from `createEnvironment`. */
export async function startServerProcess(env: Record<string, string | undefined>, bin = TIA_BIN) {
  const child = spawn(process.execPath, [bin, "serve"], { env: { ...process.env, TIA_PORT: "0", ...env } });
  const exited = once(child, "exit").then(([code, signal]) => code ?? signal);
  atEnd(() => child.kill("SIGKILL") && exited);
  const logs: string[] = [];
  const url = await new Promise<string>((resolve, reject) => {
    child.stderr.on("data", (text) => logs.push(String(text)));
    createInterface(child.stdout).on("line", (line) => {
      logs.push(line);
      if (line.includes("TIA is listening")) resolve(JSON.parse(line).url);
    });
    child.on("close", () => reject(new Error(`tia serve has ended:\n${logs.join("\n")}`)));
  });
  return { url, child, exited, logs };
}
