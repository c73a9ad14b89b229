import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { temporaryFolder, writeFiles } from "../../../test/support/repository.ts";
import { configReader, parseConfig } from "./config-file.ts";
import { DEFAULT_LIMITS, loadLimits } from "./limits.ts";
import { locate, SERVER_CONFIG_FILE } from "./locations.ts";
import { loadSettings } from "./settings.ts";

const schema = z.strictObject({ items: z.array(z.strictObject({ name: z.string() })).default([]) });
const parse = (text) => parseConfig(text, "a.json", schema);

function folderWith(files) {
  const folder = temporaryFolder();
  writeFiles(folder, files);
  return folder;
}
const settingsWith = (config, env = {}) => loadSettings(locate(env, folderWith({ [SERVER_CONFIG_FILE]: config })));

describe("a config file", () => {
  test("may have comments, a byte-order mark, CRLF and a last comma, or be empty", () => {
    expect(parse('\uFEFF{\r\n// Ours\r\n"items": [{ "name": "a" },],\r\n}')).toEqual({ items: [{ name: "a" }] });
    expect(parse("// Nothing yet\n")).toEqual({ items: [] });
  });

  test.each([
    ['{\n"items": []\n"more": 1 }', "a.json, line 3: not valid JSON; add a comma before this."],
    ['{ "items": [{ "name": "C:\\work" }] }', "a.json, line 1: not valid JSON; write each backslash twice, or use /."],
    ['{ "items": [\n{ "name": "a" },\n{}\n] }', "a.json, line 3: items[1].name: missing; add it (string)"],
    ['{\n\n"Items": [] }', 'a.json, line 3: unknown name "Items"; use one of items'],
    ['{ "items": [{ "name": "a",\n"name": "b" }] }', 'a.json, line 2: "name" is set twice; join the two.'],
    ['{ "items": "a" }', "a.json, line 1: items: write a list, in [ ]"],
    ["{\0}\0", "a.json is not UTF-8 text. Save it as UTF-8."],
    ["[".repeat(100_000), "a.json is nested too deeply. Remove the extra brackets."],
  ])("with a mistake gets the place and the fix: %#", (text, message) => {
    expect(() => parse(text)).toThrow(expect.objectContaining({ code: "invalid_config", message }));
  });

  test("that was good stays in use until its next good edit", () => {
    const folder = folderWith({ "a.json": "{" });
    const reports = [];
    const read = configReader(join(folder, "a.json"), schema, (message) => reports.push(message));
    const after = (text) => {
      writeFiles(folder, { "a.json": text });
      return read().items.length;
    };

    expect(read).toThrow("add the missing }");
    expect(['{ "items": [{ "name": "a" }] }', "", "{", "{", null].map(after)).toEqual([1, 1, 1, 1, 0]);
    expect(reports).toEqual([expect.stringContaining("The last good config stays in use.")]);
  });
});

describe("the server's settings", () => {
  test("are the defaults in the shipped files", () => {
    const shipped = { [SERVER_CONFIG_FILE]: readFileSync(SERVER_CONFIG_FILE), ".env": readFileSync(".env.example") };
    const [settings, defaults] = [shipped, {}].map((files) => loadSettings(locate({}, folderWith(files))));

    expect(settings).toMatchObject({ host: "127.0.0.1", port: 3100, limits: DEFAULT_LIMITS, env: {} });
    expect(settings.server()).toEqual(defaults.server());
  });

  test("come from the process, then .env, then the config file", async () => {
    const folder = folderWith({
      ".env": '\uFEFFTIA_HOME=data\r\nTIA_PORT=1\r\nexport TIA_HOST="::1" # Ours\r\nNODE_OPTIONS=--bad\r\n',
      [SERVER_CONFIG_FILE]: '{ "host": "0.0.0.0", "port": 2, "limits": { "flakyRuns": 7 } }',
    });
    const locations = locate({ TIA_CONFIG_DIR: folder, TIA_PORT: "3", TIA_LOG_LEVEL: "WARN", TIA_DATABASE_URL: "" });

    expect(loadSettings(locations)).toMatchObject({
      home: join(folder, "data"),
      host: "::1",
      port: 3,
      logLevel: "warn",
    });
    expect(locations.env.NODE_OPTIONS).toBeUndefined();
    expect(await loadLimits(locations)).toEqual({ ...DEFAULT_LIMITS, flakyRuns: 7 });
    expect(await loadLimits(locate({}, temporaryFolder()))).toEqual(DEFAULT_LIMITS);
  });

  test("take each variable of .env whatever surrounds it, and the last of two", () => {
    const text = "TIA_A=0\n   \nTIA_B=2\n  # TIA_X=1\n\tTIA_C = '3 # 4'\nstray\nTIA_D=a=b\rTIA_A=1";
    const envOf = (content) => locate({}, folderWith({ ".env": content })).env;

    expect(envOf(text)).toEqual({ TIA_A: "1", TIA_B: "2", TIA_C: "3 # 4", TIA_D: "a=b" });
    expect(() => envOf(Buffer.from(text, "utf16le"))).toThrow(".env is not UTF-8 text");
  });

  test("are looked for in TIA_HOME unless a command names a folder", () => {
    const home = temporaryFolder();
    expect(locate({ TIA_HOME: home }).configDir).toBe(home);
  });

  test("are not disturbed by a Python environment named .env", () => {
    const folder = temporaryFolder();
    mkdirSync(join(folder, ".env"));
    expect(locate({}, folder).env).toEqual({});
  });

  test.each([
    ["{}", { TIA_PORT: "http" }, "TIA_PORT: write a number from 0 to 65535"],
    ["{}", { TIA_DATABASE_URL: "mysql://u:secret@host/db" }, /^TIA_DATABASE_URL: write postgresql:(?!.*secret)/],
    ["{}", { TIA_DATABASE_URL: "postgresql://u:a/secret@host/db" }, /^TIA_DATABASE_URL: .*escape(?!.*secret)/],
    ['{ "allowedIps": ["10.0.0.0/33"] }', {}, 'allowedIps[0]: write an address or a range, such as "10.0.0.0/8"'],
    ['{ "trustedProxies": ["localhost"] }', {}, "trustedProxies[0]: write an address or a range"],
    ['{ "publicUrl": "tia.example.com" }', {}, "publicUrl: write a URL"],
    ['{ "limits": { "uploadBytes": "200 MB" } }', {}, "limits.uploadBytes: write a number, with no quotes"],
  ])("refuse %s with %o", (config, env, message) => {
    expect(() => settingsWith(config, env)).toThrow(message);
  });

  test("give a result or a clear error for any file", () => {
    const folder = temporaryFolder();
    const names = ["host", "port", "publicUrl", "allowedIps", "allowedOrigins", "allowedHosts", "limits", "__proto__"];
    const value = fc.oneof(fc.jsonValue(), fc.array(fc.oneof(fc.string(), fc.webUrl(), fc.ipV6())));
    const config = fc
      .dictionary(fc.constantFrom(...names), value, { maxKeys: 2 })
      .map((value) => JSON.stringify(value));
    const cutShort = fc.tuple(config, fc.nat(40)).map(([text, length]) => text.slice(0, length));
    const property = fc.property(fc.oneof(config, cutShort, fc.uint8Array()), fc.string(), (file, dotEnv) => {
      writeFiles(folder, { [SERVER_CONFIG_FILE]: file, ".env": dotEnv });
      try {
        loadSettings(locate({}, folder));
      } catch (error) {
        expect(error).toMatchObject({ code: "invalid_config", message: expect.stringContaining(SERVER_CONFIG_FILE) });
      }
    });
    fc.assert(property, { seed: 1, numRuns: 400 });
  });
});
