import { InvalidArgumentError } from "commander";
import { locate } from "../core/config/locations.ts";
import { untilStopped } from "./stop-signal.ts";
import type { AddCommand } from "./terminal.ts";

function checkPort(text: string): string {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65535) return text;
  throw new InvalidArgumentError("Give a number from 0 to 65535.");
}

export const serveCommand: AddCommand = (program, terminal) => {
  program
    .command("serve")
    .description("serve a team over HTTP: MCP, the JSON API and the dashboard")
    .option("--host <address>", "the address to listen on (default: TIA_HOST, the config file, or 127.0.0.1)")
    .option("--port <number>", "the port to listen on (default: TIA_PORT, the config file, or 3100)", checkPort)
    .action((options: { host?: string; port?: string }) =>
      untilStopped(async (stop) => {
        const { openService } = await import("../server/service.ts");
        const { startServer } = await import("../server/server.ts");
        const { TIA_HOST, TIA_PORT } = terminal.env;
        const env = { ...terminal.env, TIA_HOST: options.host ?? TIA_HOST, TIA_PORT: options.port ?? TIA_PORT };
        const service = openService(locate(env, terminal.cwd), terminal.out, "info");
        try {
          const server = await startServer(service);
          const { host, home, configDir, databaseUrl } = service.settings;
          const database = databaseUrl ? "postgresql" : "sqlite";
          service.log.info({ url: server.url, host, home, configDir, database }, `TIA is listening on ${server.url}`);
          await stop;
          service.log.info("Stopping when the calls in progress have ended");
          await server.close();
        } finally {
          await service.close();
        }
      }),
    );
};
