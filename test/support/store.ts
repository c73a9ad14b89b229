import { randomUUID } from "node:crypto";
import { join } from "node:path";
import pg from "pg";
import { afterAll } from "vitest";
import { locate } from "../../apps/core/config/locations.ts";
import { openService } from "../../apps/server/service.ts";
import { type Files, temporaryFolder, writeFiles } from "./repository.ts";

export interface ServiceOptions {
  /** Written to the config folder, such as "monitors.conf.json". */
  files?: Files;
  env?: Record<string, string | undefined>;
}

const cleanUps: (() => unknown)[] = [];
/** Runs when the test file ends, the last one first. */
export const atEnd = (cleanUp: () => unknown) => void cleanUps.unshift(cleanUp);
afterAll(async () => {
  for (const cleanUp of cleanUps.splice(0)) await cleanUp();
});

export async function queryPostgres(sql: string, connectionString = process.env.TIA_TEST_POSTGRES_URL) {
  if (!connectionString) throw new Error("Set TIA_TEST_POSTGRES_URL to a PostgreSQL server that tests may use.");
  const client = new pg.Client({ connectionString });
  await client.connect();
  return client.query(sql).finally(() => client.end());
}

/** The URL of a new, empty PostgreSQL database. */
export async function createPostgresDatabase() {
  const name = `tia_test_${randomUUID().replaceAll("-", "")}`;
  await queryPostgres(`CREATE DATABASE ${name}`);
  atEnd(() => queryPostgres(`DROP DATABASE ${name} WITH (FORCE)`));
  return Object.assign(new URL(process.env.TIA_TEST_POSTGRES_URL), { pathname: name }).href;
}

/** The variables of a new installation. With TIA_TEST_DATABASE=postgresql its store is PostgreSQL. */
export async function createEnvironment({ files = {}, env = {} }: ServiceOptions = {}) {
  const folder = temporaryFolder("service");
  const onPostgres = process.env.TIA_TEST_DATABASE === "postgresql" && !("TIA_DATABASE_URL" in env);
  const variables = {
    TIA_HOME: join(folder, "home"),
    TIA_CONFIG_DIR: folder,
    ...(onPostgres && { TIA_DATABASE_URL: await createPostgresDatabase() }),
    ...env,
  };
  writeFiles(variables.TIA_CONFIG_DIR, files);
  return variables;
}

/** A service with a store of its own. `env` points the `tia` command at the same one, and `logs` holds its log. */
export async function createService(options: ServiceOptions = {}) {
  const env = await createEnvironment(options);
  const logs: string[] = [];
  const service = openService(locate({ ...process.env, ...env }), (line) => logs.push(line), "debug");
  atEnd(service.close);
  return { ...service, env, logs };
}
