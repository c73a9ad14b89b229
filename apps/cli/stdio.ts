import { delimiter, resolve } from "node:path";
import { locate } from "../core/config/locations.ts";
import { askGit } from "../core/git/git.ts";
import { untilStopped } from "./stop-signal.ts";
import type { AddCommand } from "./terminal.ts";

export const stdioCommand: AddCommand = (program, terminal) => {
  program
    .command("stdio")
    .description("serve one agent on this machine, as an MCP server on standard input and output")
    .option("--allow <dir...>", "also allow this folder (default: TIA_ALLOWED_PATHS, or this git work tree)")
    .action(({ allow = [] }: { allow?: string[] }) =>
      untilStopped(async (stop) => {
        const { cwd } = terminal;
        const locations = locate(terminal.env);
        const allowed = locations.env.TIA_ALLOWED_PATHS?.split(delimiter).filter(Boolean) ?? [];
        const [workTree, { openService }, { serveOverStdio }] = await Promise.all([
          allowed.length === 0 && askGit(cwd, ["rev-parse", "--show-toplevel"]),
          import("../server/service.ts"),
          import("../server/stdio.ts"),
        ]);
        const allowedPaths = [...(workTree ? [workTree] : allowed), ...allow].map((path) => resolve(cwd, path));
        const service = openService(locations, terminal.err, "info");
        const streams = { input: process.stdin, output: process.stdout, stop };
        await serveOverStdio(service, { kind: "local", cwd, allowedPaths }, streams).finally(service.close);
      }),
    );
};
