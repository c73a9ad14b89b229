import { fileURLToPath } from "node:url";
import { main } from "../../apps/cli/main.ts";

/** The built command, for tests that need a process of its own. */
export const TIA_BIN = fileURLToPath(new URL("../../dist/tia.cjs", import.meta.url));

/** Runs the `tia` command in this process. */
export async function tia(args: string[], { cwd = process.cwd(), env = {} } = {}) {
  const result = { stdout: "", stderr: "", exitCode: 0 };
  result.exitCode = await main(args, {
    cwd,
    env: { ...process.env, ...env },
    out: (text) => {
      result.stdout += text;
    },
    err: (text) => {
      result.stderr += text;
    },
    interactive: false,
    exitCode: 0,
  });
  return result;
}
